// The gate for a folder, whose results are of different suites.
#include "suites.h"

#include "names.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/text.h"

#include <string.h>

static const char *suite_of(const result *of) {
    return format("\"%s\" with %s timing", of->name, timing_method(of));
}

verdict *judge_by_suite(const result *results, size_t count, const criteria *by) {
    verdict *verdicts = allocate(count, sizeof *verdicts);
    bool *answered = allocate(by->baseline_count, sizeof *answered);
    for (size_t i = 0; i < count; i++) {
        const char *suite = suite_of(&results[i]);
        struct {
            result *items;
            size_t count;
        } own = {0};
        for (size_t j = 0; j < by->baseline_count; j++)
            if (strcmp(suite_of(&by->baselines[j]), suite) == 0) {
                APPEND(own, by->baselines[j]);
                answered[j] = true;
            }
        criteria narrowed = *by;
        narrowed.baselines = own.items;
        narrowed.baseline_count = own.count;
        verdicts[i] = judge(&results[i], &narrowed);
        if (by->baseline_count && !own.count)
            add_finding(&verdicts[i], FINDING_INCOMPARABLE, NULL, 0, format("no baseline is of %s", suite));
    }
    for (size_t j = 0; j < by->baseline_count; j++)
        if (!answered[j])
            add_finding(&verdicts[count - 1], FINDING_MISSING, NULL, 0,
                        format("no result is of %s, as the baseline %s is", suite_of(&by->baselines[j]),
                               by->baselines[j].path));
    return verdicts;
}

verdict joint_verdict(const result *results, const verdict *verdicts, size_t count) {
    if (count == 1)
        return *verdicts;
    verdict all = {0};
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        for (size_t i = 0; i < count; i++)
            FOR_EACH_ITEM (const finding, next, verdicts[i].findings)
                if (next->kind == kind)
                    add_finding(&all, kind, next->row, next->excess,
                                format("%s: %s", path_tail(results[i].path, 1), next->detail));
    for (size_t i = 0; i < count; i++) {
        all.rows_compared += verdicts[i].rows_compared;
        all.rows_paired += verdicts[i].rows_paired;
        FOR_EACH_ITEM (const char *, text, verdicts[i].notices)
            APPEND(all.notices, format("%s: %s", path_tail(results[i].path, 1), *text));
    }
    return all;
}
