// Builds cases and runs them.
#include "support.h"

#include "variants/registry.h"

#include <string.h>

device_selector tested_device;

run_settings test_settings(void) {
    return (run_settings){.device = tested_device, .timing = TIMING_NONE, .timeout_s = 60, .seed = 1};
}

runner *open_runner(run_settings settings) {
    registry_variants();
    runner *opened = NULL;
    error err;
    if (runner_open(&settings, &opened, &err) != EXIT_PASSED)
        fail_msg("%s", err.message);
    return opened;
}

void pad_case(test_case *test, int64_t padding) {
    test->problem.lda = tight_leading_dimension(&test->problem, OPERAND_A) + padding;
    test->problem.ldb = tight_leading_dimension(&test->problem, OPERAND_B) + padding;
    test->problem.ldc = tight_leading_dimension(&test->problem, OPERAND_C) + padding;
    test->problem = with_usual_strides(test->problem);
}

static test_case tight_case(tilemark_op op, int64_t m, int64_t n, int64_t k) {
    test_case test = {.problem = {.op = op, .m = m, .n = n, .k = k, .alpha = {1, 0}, .batch = 1}};
    pad_case(&test, 0);
    return test;
}

test_case gemm_case(int64_t m, int64_t n, int64_t k) { return tight_case(TILEMARK_GEMM, m, n, k); }
test_case trsm_case(int64_t m, int64_t n) { return tight_case(TILEMARK_TRSM, m, n, 0); }

outcome run_one(runner *on, const tilemark_variant *variant, test_case test) {
    outcome found;
    error err;
    if (runner_run(on, &(job){&test, &variant, 1, NULL}, &found, &err) != EXIT_PASSED)
        fail_msg("%s", err.message);
    return found;
}

const tilemark_variant *peer_for(tilemark_op op) {
    return tested_device == DEVICE_HOST ? registry_find("openblas", op, TILEMARK_HOST)
                                        : registry_find("cublas", op, TILEMARK_CUDA);
}

tilemark_variant host_row(tilemark_op op, const char *(*run)(const tilemark_call *, tilemark_choice *)) {
    return (tilemark_variant){
        .name = "test", .op = op, .precisions = 1U << TILEMARK_F32, .device = TILEMARK_HOST, .run = run};
}

const char *run_rightly(const tilemark_call *call, tilemark_choice *choice) {
    return registry_find("openblas", call->problem->op, TILEMARK_HOST)->run(call, choice);
}

void assert_outcome(const outcome *found, row_status status, const char *part_of_reason) {
    if (found->status != status || !strstr(found->reason, part_of_reason))
        fail_msg("expected status %d and \"%s\", got status %d and \"%s\"", status, part_of_reason,
                 found->status, found->reason);
}

void assert_runs_as(runner *on, const tilemark_variant *variant, test_case test, row_status status,
                    const char *part_of_reason) {
    const outcome found = run_one(on, variant, test);
    assert_outcome(&found, status, part_of_reason);
}
