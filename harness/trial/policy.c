// Which check a case gets, and which variants are called on it.
#include "policy.h"

#include "checker.h"
#include "variants/emulation.h"

#include <stdio.h>

bool checks_fast(const run_settings *settings, const tilemark_problem *problem) {
    return settings->check == CHECK_FAST || (settings->check == CHECK_AUTO && is_large(problem));
}

bool checks_later_calls_fast(const run_settings *settings, const tilemark_problem *problem) {
    // Of one matrix: that of a large batch has too few rows to gain by projections.
    const double MOST_FLOPS_IN_FULL = 1e9;
    return checks_fast(settings, problem) ||
           (settings->check == CHECK_AUTO &&
            problem_flops(problem) > MOST_FLOPS_IN_FULL * (double)problem->batch);
}

// NULL, or why the variant cannot be given one of the problem's keys.
static const char *missing_feature(const tilemark_variant *row, const tilemark_problem *problem) {
    if (problem->output != TILEMARK_OUTPUT_DEFAULT && !(row->flags & TILEMARK_TAKES_OUTPUT))
        return "does not say that it takes another output";
    if (problem->scale != TILEMARK_SCALE_TENSOR && !(row->flags & TILEMARK_TAKES_SCALE))
        return "does not say that it takes scales for lines or blocks";
    if (problem->has_bias && !(row->flags & TILEMARK_TAKES_BIAS))
        return row->flags & TILEMARK_PEER ? "has no call with a bias" : "does not say that it takes a bias";
    return NULL;
}

bool may_run(const tilemark_variant *row, const tilemark_problem *problem, tilemark_device_kind device) {
    return row->op == problem->op && row->device == device && row->precisions >> problem->precision & 1 &&
           !missing_feature(row, problem) && !(row->flags & TILEMARK_EMULATED && emulator_declines(problem));
}

bool may_be_timed(const tilemark_variant *row, const tilemark_problem *problem, tilemark_device_kind device) {
    return may_run(row, problem, device) && !(row->flags & TILEMARK_EMULATED);
}

bool is_unsuited(const tilemark_variant *row, const test_case *test, tilemark_device_kind device,
                 char *reason, size_t size) {
    const tilemark_problem *problem = &test->problem;
    const char *unchecked = checker_declines(problem, test->data);
    if (unchecked)
        snprintf(reason, size, "%s", unchecked);
    else if (row->op != problem->op)
        snprintf(reason, size, "has no %s", operations[problem->op].name);
    else if (row->device != device)
        snprintf(reason, size,
                 row->device == TILEMARK_CUDA     ? "needs a GPU"
                 : row->flags & TILEMARK_EMULATED ? "needs a build with CUDA"
                                                  : "runs on the host only");
    else if (!(row->precisions >> problem->precision & 1))
        snprintf(reason, size, "has no %s", precisions[problem->precision].name);
    else if (missing_feature(row, problem))
        snprintf(reason, size, "%s", missing_feature(row, problem));
    else
        return false;
    return true;
}
