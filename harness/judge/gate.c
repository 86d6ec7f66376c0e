// The gate: gathers what is wrong with a result, worst first, into a verdict.
#include "gate.h"

#include "results/query.h"
#include "rules.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static finding_kind failure_kind(row_status status) {
    if (status == ROW_WRONG)
        return FINDING_WRONG;
    return status == ROW_CRASHED ? FINDING_CRASHED : FINDING_TIMEOUT;
}

static void judge_statuses(const result *run, verdict *to) {
    size_t ran = 0, plans = 0, plans_ran = 0;
    FOR_EACH_ROW(row, run) {
        const outcome *got = &row->outcome;
        ran += got->status != ROW_SKIPPED;
        plans += row->plan;
        plans_ran += row->plan && got->status != ROW_SKIPPED;
        if (row_failed(row))
            add_finding(to, failure_kind(got->status), row, 0, got->reason);
        else if (got->status == ROW_SKIPPED && row->required)
            add_finding(to, FINDING_REQUIRED, row, 0, format("skipped: %s", got->reason));
    }
    if (!run->complete)
        add_finding(to, FINDING_INCOMPLETE, NULL, 0, "the run stopped before its last case");
    else if (!ran)
        add_finding(to, FINDING_NOTHING_RAN, NULL, 0,
                    run->row_count ? "every row was skipped" : "there are no rows");
    else if (plans && !plans_ran)
        add_finding(to, FINDING_NOTHING_RAN, NULL, 0, "every plan that --plan names was skipped");
}

static void judge_damage(const result *file, verdict *to) {
    if (file->damage)
        add_finding(to, FINDING_DAMAGED, NULL, 0, format("%s: %s", file->path, file->damage));
}

static int worst_first(const void *left, const void *right) {
    const finding *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->excess != b->excess)
        return a->excess > b->excess ? -1 : 1;
    if (!a->row || !b->row)
        return a->row || b->row ? !b->row - !a->row : strcmp(a->detail, b->detail);
    int order = strverscmp(a->row->test->id, b->row->test->id);
    return order ? order : strcmp(a->row->variant, b->row->variant);
}

verdict judge(const result *run, const criteria *by) {
    verdict found = {0};
    judge_statuses(run, &found);
    judge_thresholds(run, &found);
    if (by->baseline_count)
        judge_against_baselines(run, by, &found);
    judge_damage(run, &found);
    for (size_t i = 0; i < by->baseline_count; i++)
        judge_damage(&by->baselines[i], &found);
    if (found.findings.count)
        qsort(found.findings.items, found.findings.count, sizeof(finding), worst_first);
    return found;
}
