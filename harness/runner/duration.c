// Estimates how long a job takes, from its case, its variants and the method.
#include "duration.h"

#include "precision.h"
#include "trial/policy.h"

// Round figures for a large GPU and its host. Only their proportions matter.
static const double ROW_S = 0.003, SKIPPED_ROW_S = 1e-4, SUSTAINED_ROW_S = 2.5;
static const double NUMBERS_PER_S = 1e9, ORACLE_FLOPS_PER_S = 1e11, FAST_CHECK_SHARE = 0.02;
static const double GPU_FLOPS_PER_S = 3e13, TENSOR_FLOPS_PER_S = 3e14, EMULATED_FLOPS_PER_S = 2e8;
// However small, each matrix of a batch starts a block of fibers.
static const double EMULATED_BLOCK_S = 1e-4;
// Calls in the emulator; the untimed ones elsewhere; and those with the warm-up and the samples.
enum { EMULATED_CALLS = 2, CHECKED_CALLS = 4, TIMED_CALLS = 12 };

// Real numbers in all the operands, which are filled, copied and compared.
static double operand_numbers(const tilemark_problem *problem) {
    double elements = 0;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        const footprint size = footprint_of(problem, which);
        elements += (double)size.length * (double)size.lines * (double)size.entries;
    }
    return elements * precisions[problem->precision].parts;
}

static double calls_s(const tilemark_variant *row, const tilemark_problem *problem,
                      const run_settings *settings) {
    const double flops = problem_flops(problem);
    if (row->flags & TILEMARK_EMULATED)
        return EMULATED_CALLS * (flops / EMULATED_FLOPS_PER_S + (double)problem->batch * EMULATED_BLOCK_S);
    const double gpu_rate =
        precisions[problem->precision].on_tensor_cores ? TENSOR_FLOPS_PER_S : GPU_FLOPS_PER_S;
    const double call_s = flops / (row->device == TILEMARK_HOST ? ORACLE_FLOPS_PER_S : gpu_rate);
    if (!takes_times(settings))
        return CHECKED_CALLS * call_s;
    return settings->timing == TIMING_SUSTAINED ? CHECKED_CALLS * call_s + SUSTAINED_ROW_S
                                                : TIMED_CALLS * call_s;
}

double expected_duration_s(const job *work, tilemark_device_kind device, const run_settings *settings) {
    const tilemark_problem *problem = &work->test->problem;
    const double data_s = ROW_S + operand_numbers(problem) / NUMBERS_PER_S;
    double rows_s = 0;
    for (size_t i = 0; i < work->variant_count; i++)
        if (may_run(work->variants[i], problem, device))
            rows_s += data_s + calls_s(work->variants[i], problem, settings);
    if (rows_s == 0)
        return SKIPPED_ROW_S;
    const bool fast = checks_fast(settings, problem);
    return data_s + (fast ? FAST_CHECK_SHARE : 1) * problem_flops(problem) / ORACLE_FLOPS_PER_S + rows_s;
}
