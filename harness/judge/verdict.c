// The gate: gathers what is wrong with a result, worst first, into an exit code.
#include "verdict.h"

#include "results/query.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

const finding_type finding_types[FINDING_KIND_COUNT] = {
    [FINDING_DAMAGED] = {"damaged", EXIT_BAD_INPUT,
                         "The file was changed after it was written. Record it again."},
    [FINDING_WRONG] = {"wrong", EXIT_WRONG, "Fix the kernel, starting from the element named."},
    [FINDING_CRASHED] = {"crashed", EXIT_WRONG, "Repeat the row under compute-sanitizer or a debugger."},
    [FINDING_TIMEOUT] = {"timeout", EXIT_WRONG,
                         "Look for a hang, or raise --timeout if the call is only slow."},
    [FINDING_MAX_ERROR] = {"too much error", EXIT_WRONG,
                           "Restore the kernel's accuracy, or review max_error."},
    [FINDING_ERROR_GREW] = {"error grew", EXIT_WRONG,
                            "Find what changed the arithmetic. If that was meant, renew the baseline."},
    [FINDING_INCOMPLETE] = {"incomplete", EXIT_UNMEASURED,
                            "Finish the run with `tilemark run --resume RESULT`."},
    [FINDING_NOTHING_RAN] = {"nothing ran", EXIT_UNMEASURED,
                             "Choose variants that take these cases on this device: see `tilemark list`. "
                             "A shard is empty when there are more parts than cases."},
    [FINDING_INCOMPARABLE] = {"incomparable", EXIT_UNMEASURED,
                              "Record a whole baseline of this suite on this device by this method. Across "
                              "devices or methods, --relative-to cublas compares speed-ups."},
    [FINDING_REQUIRED] = {"required", EXIT_UNMEASURED,
                          "Run it where the variant takes the case, or stop requiring it."},
    [FINDING_NOT_TIMED] =
        {"not timed", EXIT_UNMEASURED,
         "Speed can be judged only on timed rows: check --device, --timing, --no-peer and the "
         "rule's variants and device."},
    [FINDING_SLOWER] = {"slower", EXIT_SLOW,
                        "Repeat the row to confirm it. If the change was meant, renew the baseline."},
    [FINDING_TOO_SLOW] = {"below threshold", EXIT_SLOW,
                          "Repeat the row to confirm it, or review the threshold."},
    [FINDING_MISSING] = {"missing", EXIT_SLOW,
                         "Bring the row back. If it was dropped on purpose, renew the baseline."},
};

void add_finding(verdict *to, finding_kind kind, const result_row *row, double excess, const char *detail) {
    APPEND(to->findings, (finding){kind, row, detail, excess});
    to->code = worse(to->code, finding_types[kind].code);
}

static finding_kind failure_kind(row_status status) {
    if (status == ROW_WRONG)
        return FINDING_WRONG;
    return status == ROW_CRASHED ? FINDING_CRASHED : FINDING_TIMEOUT;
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
