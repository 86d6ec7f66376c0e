// Whatever a variant does, it costs its own row and no other; and what cannot run is skipped with the reason.
#include "support.h"

#include "variants/registry.h"

#include <cblas.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

// What a row does, and on which of its calls in a worker. Until then it is right.
typedef struct mishap {
    void (*happen)(void);
    int on_call, calls;
} mishap;

static void crash(void) { raise(SIGSEGV); }
static void leave(void) { _exit(0); }
static void hang(void) { pause(); }

static const char *run_until_mishap(const tilemark_call *call, tilemark_choice *choice) {
    mishap *fate = (mishap *)call->variant->user;
    if (++fate->calls == fate->on_call)
        fate->happen();
    return run_rightly(call, choice);
}

static tilemark_variant fated_row(mishap *fate) {
    tilemark_variant row = host_row(TILEMARK_GEMM, run_until_mishap);
    row.user = fate;
    return row;
}

static void crashes_and_hangs_leave_every_other_row_intact(void **state) {
    (void)state;
    // The fifth call is a timed one.
    mishap fates[] = {{crash, 1, 0}, {hang, 1, 0}, {leave, 1, 0}, {crash, 5, 0}};
    const tilemark_variant rows[] = {fated_row(&fates[0]), fated_row(&fates[1]), fated_row(&fates[2]),
                                     fated_row(&fates[3])};
    const tilemark_variant *peer = peer_for(TILEMARK_GEMM);
    const tilemark_variant *variants[] = {peer, &rows[0], &rows[1], &rows[2], &rows[3], peer};
    run_settings settings = test_settings();
    settings.timing = TIMING_HOT;
    settings.timeout_s = 1;
    runner *host = open_runner(settings);

    const test_case test = gemm_case(20, 20, 20);
    outcome found[6];
    error err;
    assert_int_equal(runner_run(host, &(job){&test, variants, 6, NULL}, found, &err), EXIT_PASSED);
    assert_outcome(&found[1], ROW_CRASHED, "Segmentation fault");
    assert_outcome(&found[2], ROW_TIMEOUT, "more than 1 s");
    assert_outcome(&found[3], ROW_CRASHED, "exited with status 0");
    assert_outcome(&found[4], ROW_CRASHED, "Segmentation fault");
    assert_true(isnan(found[4].time_us) && found[4].sample_count == 0);
    assert_true(found[0].status == ROW_PASS && found[0].time_us > 0 && found[5].status == ROW_PASS &&
                found[5].time_us > 0);
    assert_int_equal(run_one(host, peer, test).status, ROW_PASS);
    runner_close(host);
}

static const char *crash_in_accepts(const tilemark_call *call) {
    (void)call;
    crash();
    return NULL;
}

static const char *fail_to_create(const tilemark_variant *variant, const tilemark_device *device,
                                  void **state) {
    (void)variant, (void)device, (void)state;
    return "no licence";
}

static size_t endless_workspace(const tilemark_call *call) {
    (void)call;
    return SIZE_MAX;
}

static void a_variants_other_functions_are_watched_too(void **state) {
    (void)state;
    tilemark_variant rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = host_row(TILEMARK_GEMM, run_rightly);
    rows[0].accepts = crash_in_accepts;
    rows[1].create = fail_to_create;
    rows[2].workspace = endless_workspace;
    runner *host = open_runner(test_settings());
    assert_runs_as(host, &rows[0], gemm_case(4, 4, 4), ROW_CRASHED, "crash: ");
    assert_runs_as(host, &rows[1], gemm_case(4, 4, 4), ROW_CRASHED, "create: no licence");
    assert_runs_as(host, &rows[2], gemm_case(4, 4, 4), ROW_SKIPPED, "GiB of workspace memory");
    runner_close(host);
}

static const char *run_with_one_wrong(const tilemark_call *call, tilemark_choice *choice) {
    const char *failure = run_rightly(call, choice);
    ((float *)call->problem->c)[17 + 9 * call->problem->ldc] = 1234;
    return failure;
}

static void a_wrong_row_names_the_element_and_its_tile_and_has_no_time(void **state) {
    (void)state;
    tilemark_variant row = host_row(TILEMARK_GEMM, run_with_one_wrong);
    row.tile_m = 8, row.tile_n = 4;
    run_settings settings = test_settings();
    settings.timing = TIMING_COLD;
    runner *host = open_runner(settings);
    const outcome found = run_one(host, &row, gemm_case(20, 20, 20));
    assert_outcome(&found, ROW_WRONG, "accuracy: C(17, 9), in tile (2, 2) of 8 x 4: got 1234, expected ");
    assert_true(found.error_ratio > 1e6 && found.error_limit == 16 && isnan(found.time_us) &&
                isnan(found.gflops));
    runner_close(host);
}

static void what_cannot_run_is_skipped_with_the_reason(void **state) {
    (void)state;
    runner *host = open_runner(test_settings());
    const tilemark_variant *peer = peer_for(TILEMARK_GEMM);
    assert_runs_as(host, peer, trsm_case(4, 4), ROW_SKIPPED, "has no trsm");
    assert_runs_as(host, registry_find("cublas", TILEMARK_GEMM, TILEMARK_CUDA), gemm_case(4, 4, 4),
                   ROW_SKIPPED, "needs a GPU");
    assert_runs_as(host, registry_find("naive", TILEMARK_GEMM, TILEMARK_HOST), gemm_case(2048, 2048, 2048),
                   ROW_SKIPPED, "too large for the emulator");
    test_case test = gemm_case(4, 4, 4);
    test.data = PATTERN_CHOLESKY;
    assert_runs_as(host, peer, test, ROW_SKIPPED, "TRSM only");

    test = gemm_case(INT32_MAX, INT32_MAX, INT32_MAX);
    test.problem.batch = INT32_MAX;
    pad_case(&test, 0);
    assert_runs_as(host, peer, test, ROW_SKIPPED, "GiB of host memory");
    test = gemm_case(1, 1 << 20, 1);
    test.problem.ldc = INT32_MAX;
    assert_runs_as(host, peer, test, ROW_SKIPPED, "GiB of host memory");
    runner_close(host);
}

// Takes a second for every 4e8 flops.
static const char *run_slowly(const tilemark_call *call, tilemark_choice *choice) {
    usleep((useconds_t)(problem_flops(call->problem) / 400));
    return run_rightly(call, choice);
}

// OpenBLAS's threads wait for one another, which on a busy machine makes a small call look slow.
static const char *run_on_one_thread(const tilemark_call *call, tilemark_choice *choice) {
    openblas_set_num_threads(1);
    return run_rightly(call, choice);
}

static void a_variant_that_would_outlast_the_time_out_is_skipped_sooner(void **state) {
    (void)state;
    const tilemark_variant slow = host_row(TILEMARK_GEMM, run_slowly);
    const tilemark_variant quick = host_row(TILEMARK_GEMM, run_on_one_thread);
    run_settings settings = test_settings();
    settings.timeout_s = 2;
    runner *host = open_runner(settings);
    assert_runs_as(host, &slow, gemm_case(2048, 2048, 2048), ROW_SKIPPED, "predicted to outlast");
    assert_runs_as(host, &quick, gemm_case(1024, 1024, 1024), ROW_PASS, "");
    runner_close(host);
}

static exit_code open_code(run_settings settings, const char *part_of_message) {
    runner *opened = NULL;
    error err = {""};
    const exit_code code = runner_open(&settings, &opened, &err);
    runner_close(opened);
    assert_non_null(strstr(err.message, part_of_message));
    return code;
}

static void a_device_that_is_asked_for_is_never_replaced_by_another(void **state) {
    (void)state;
    run_settings settings = test_settings();
    settings.device = DEVICE_CUDA, settings.ordinal = 999;
    assert_int_equal(open_code(settings, "no GPU"), EXIT_UNMEASURED);
    settings = test_settings();
    settings.profile = true;
    assert_int_equal(open_code(settings, "--profile needs a GPU"), EXIT_UNMEASURED);
}

static void posing_as_another_generation_changes_what_variants_see(void **state) {
    (void)state;
    run_settings settings = test_settings();
    settings.as_architecture = 75;
    runner *host = open_runner(settings);
    assert_true(runner_device(host)->architecture == 75 && runner_device(host)->shared_bytes == 64 << 10);
    runner_close(host);
    settings.as_architecture = 120;
    host = open_runner(settings);
    assert_true(runner_device(host)->architecture == 120 && runner_device(host)->shared_bytes == 99 << 10);
    runner_close(host);
    settings.as_architecture = 77;
    assert_int_equal(open_code(settings, "not a known GPU generation"), EXIT_BAD_INPUT);
}

int run_fault_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crashes_and_hangs_leave_every_other_row_intact),
        cmocka_unit_test(a_variants_other_functions_are_watched_too),
        cmocka_unit_test(a_wrong_row_names_the_element_and_its_tile_and_has_no_time),
        cmocka_unit_test(what_cannot_run_is_skipped_with_the_reason),
        cmocka_unit_test(a_variant_that_would_outlast_the_time_out_is_skipped_sooner),
        cmocka_unit_test(a_device_that_is_asked_for_is_never_replaced_by_another),
        cmocka_unit_test(posing_as_another_generation_changes_what_variants_see)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
