// The gate: gathers what is wrong with a result, worst first, into a verdict.
#include "gate.h"

#include "builds.h"
#include "caveats.h"
#include "results/query.h"
#include "rules.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static finding_kind failure_kind(row_status status) {
    if (status == ROW_WRONG)
        return FINDING_WRONG;
    return status == ROW_CRASHED ? FINDING_CRASHED : FINDING_TIMEOUT;
}

enum { MOST_REASONS = 3 };

static bool is_named_plan(string_list globs, const result_row *row) {
    (void)globs;
    return row->plan;
}

static bool is_named_variant(string_list globs, const result_row *row) {
    return any_glob_names(globs, row->variant) || any_glob_names(globs, row_own_name(row));
}

static bool is_named_plugin(string_list globs, const result_row *row) {
    (void)globs;
    return row->plugin;
}

// A peer that ran must not vouch for what the user asked about. Returns whether it made a finding.
static bool none_ran(const result *run, const char *what, bool (*is_named)(string_list, const result_row *),
                     verdict *to) {
    const string_list globs = json_strings(run->selection, "variants");
    string_list reasons = {0};
    FOR_EACH_ROW(row, run) {
        if (!is_named(globs, row))
            continue;
        if (row->outcome.status != ROW_SKIPPED)
            return false;
        if (reasons.count < MOST_REASONS && !contains(reasons, row->outcome.reason))
            APPEND(reasons, row->outcome.reason);
    }
    if (reasons.count)
        add_finding(to, FINDING_NOTHING_RAN, NULL, 0,
                    format("every %s was skipped: %s", what, join(reasons, "; ")));
    return reasons.count > 0;
}

static void judge_statuses(const result *run, verdict *to) {
    size_t ran = 0;
    FOR_EACH_ROW(row, run) {
        const outcome *got = &row->outcome;
        ran += got->status != ROW_SKIPPED;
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
    // A variant's cases may all lie in other shards, so the merged result is the one to judge.
    else if (!none_ran(run, "plan that --plan names", is_named_plan, to) &&
             !json_member(run->selection, "shard") &&
             !none_ran(run, "variant that --variant names", is_named_variant, to))
        none_ran(run, "variant from --plugin", is_named_plugin, to);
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

static verdict verdict_on(const result *run, const criteria *by, bool notes_narrowing) {
    verdict found = {0};
    if (notes_narrowing)
        note_narrowing(run, &found);
    note_mixture(run, "this result", &found);
    judge_statuses(run, &found);
    judge_thresholds(run, &found);
    if (reference_build(run)) {
        note_equal_builds(run, &found);
        judge_against_namesakes(run, &found);
    }
    if (by->baseline_count)
        judge_against_baselines(run, by, &found);
    judge_damage(run, &found);
    for (size_t i = 0; i < by->baseline_count; i++)
        judge_damage(&by->baselines[i], &found);
    if (found.findings.count)
        qsort(found.findings.items, found.findings.count, sizeof(finding), worst_first);
    return found;
}

verdict judge(const result *run, const criteria *by) { return verdict_on(run, by, true); }

verdict judge_as_run(const result *run, const criteria *by) {
    return verdict_on(run, by, by->baseline_count || reference_build(run));
}
