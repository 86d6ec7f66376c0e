// The kinds of finding, with the exit code and the advice of each.
#include "verdict.h"

#include "support/memory.h"

const finding_type finding_types[FINDING_KIND_COUNT] = {
    [FINDING_DAMAGED] = {"damaged", EXIT_BAD_INPUT,
                         "The file was changed after it was written. Record it again."},
    [FINDING_WRONG] = {"wrong", EXIT_WRONG, "Fix the kernel, starting from the cause or the element named."},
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
    [FINDING_UNPAIRED] =
        {"unpaired", EXIT_UNMEASURED,
         "Only what both builds run can be judged. Leave the rest out with --variant or --case."},
    [FINDING_UNDECIDED] =
        {"undecided", EXIT_UNMEASURED,
         "The times were too noisy to tell. Run it where nothing else does, or raise --max-slowdown."},
    [FINDING_SLOWER_BUILD] = {"slower", EXIT_SLOW,
                              "Find what slowed it. If that was meant, raise the case's max_slowdown."},
    [FINDING_SLOWER] = {"slower", EXIT_SLOW,
                        "Repeat the row to confirm it. If the change was meant, renew the baseline."},
    [FINDING_TOO_SLOW] = {"below threshold", EXIT_SLOW,
                          "Repeat the row to confirm it, or review the threshold."},
    [FINDING_DROPPED] =
        {"missing", EXIT_SLOW,
         "Bring it back. If it was dropped on purpose, leave it out with --variant or --case."},
    [FINDING_MISSING] = {"missing", EXIT_SLOW,
                         "Bring the row back. If it was dropped on purpose, renew the baseline."},
};

void add_finding(verdict *to, finding_kind kind, const result_row *row, double excess, const char *detail) {
    APPEND(to->findings, (finding){kind, row, detail, excess});
    to->code = worse(to->code, finding_types[kind].code);
}
