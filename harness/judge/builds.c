// The gate on two builds in one run: the ratios that were measured, and the pairs that were not.
#include "builds.h"

#include "config/thresholds.h"
#include "results/query.h"
#include "rules.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

double limit_against_namesake(const result *run, const result_row *row) {
    double general = 0;
    if (!parse_percentage(json_text(run->method, "max_slowdown"), &general))
        general = DEFAULT_MAX_SLOWDOWN;
    return allowed_slowdown(run, row, general);
}

void set_limit_against_namesakes(result *run, double limit) {
    cJSON_DeleteItemFromObjectCaseSensitive(run->method, "max_slowdown");
    cJSON_AddStringToObject(run->method, "max_slowdown", format("%.10g%%", 100 * limit));
}

// Where the interval still straddles the limit, the estimate decides, as long as chance cannot explain it.
static void judge_ratio(const result *run, const result_row *row, const result_row *reference, verdict *to) {
    const outcome *got = &row->outcome;
    const double limit = limit_against_namesake(run, row);
    const char *figures =
        format("%s; the limit is %g%%", describe_ratio(row, reference->variant), 100 * limit);
    to->rows_paired++;
    mean_add(&to->paired_change, got->time_ratio);
    if (got->time_ratio > 1 + limit)
        add_finding(to, got->time_ratio_low > 1 ? FINDING_SLOWER_BUILD : FINDING_UNDECIDED, row,
                    got->time_ratio - 1, figures);
    else if (got->time_ratio_high > 1 + limit)
        APPEND(to->notices, format("%s on %s was too noisy to be shown within its limit: %s", row->variant,
                                   row->test->id, figures));
}

// A row that failed has a finding of its own, and two that both have no time have nothing to compare.
static void judge_pair(const result *run, const result_row *row, const result_row *reference, verdict *to) {
    const bool is_skipped = row->outcome.status == ROW_SKIPPED;
    if (row_failed(row) || (is_skipped && reference->outcome.status != ROW_PASS))
        return;
    if (is_skipped)
        add_finding(to, FINDING_DROPPED, row, 0,
                    format("%s passed, and this was skipped: %s", reference->variant, row->outcome.reason));
    else if (reference->outcome.status != ROW_PASS)
        add_finding(to, FINDING_UNPAIRED, row, 0,
                    format("%s %s: %s", reference->variant, row_failed(reference) ? "failed" : "was skipped",
                           reference->outcome.reason));
    else if (row_timed(reference) && row_paired(row))
        judge_ratio(run, row, reference, to);
    else if (row_timed(reference) || row_timed(row))
        add_finding(to, FINDING_UNPAIRED, row, 0,
                    format("was not timed in turn with %s", reference->variant));
}

static const result_row *namesake_in(const lookup *rows, const char *build, const result_row *row) {
    const char *name = row_own_name(row);
    return lookup_find(rows, row_key(row->test->id, build ? format("%s:%s", build, name) : name));
}

// Every other named build must have the reference's variants, unless --variant has chosen among them.
static void require_namesakes(const result *run, const lookup *rows, const result_row *reference,
                              verdict *to) {
    const result_row *unnamed = namesake_in(rows, NULL, reference);
    bool has_any = unnamed && !unnamed->peer;
    string_list lacking = {0};
    FOR_EACH_VALUE(plugin, run->plugins) {
        const char *build = json_text(plugin, "name");
        if (!*build || strcmp(build, reference->build) == 0 || contains(lacking, build))
            continue;
        if (namesake_in(rows, build, reference))
            has_any = true;
        else
            APPEND(lacking, build);
    }
    if (!has_any || (lacking.count && !json_member(run->selection, "variants")))
        add_finding(
            to, FINDING_DROPPED, reference, 0,
            format("passed, and has no namesake%s%s", lacking.count ? " under " : "", join(lacking, " or ")));
}

void judge_against_namesakes(const result *run, verdict *to) {
    const char *against = reference_build(run);
    const lookup rows = index_rows(run);
    string_list unjudged = {0};
    FOR_EACH_ROW(row, run) {
        const result_row *reference = row->reference || row->peer ? NULL : namesake_in(&rows, against, row);
        if (reference)
            judge_pair(run, row, reference, to);
        else if (row->outcome.status != ROW_PASS || row->peer)
            continue;
        else if (row->reference)
            require_namesakes(run, &rows, row, to);
        else if (row->plugin)
            add_finding(to, FINDING_UNPAIRED, row, 0,
                        format("there is no %s:%s to judge it against", against, row_own_name(row)));
        else if (!contains(unjudged, row->variant))
            APPEND(unjudged, row->variant);
    }
    if (unjudged.count)
        APPEND(to->notices, format("these built-in variants have no namesake under %s, and were not judged "
                                   "against it: %s",
                                   against, join(unjudged, ", ")));
    if (!to->rows_paired && run->complete)
        add_finding(to, FINDING_UNPAIRED, NULL, 0, format("no variant was timed against %s", against));
}
