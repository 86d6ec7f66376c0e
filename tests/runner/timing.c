// Each timing mode times whole calls on fresh operands, and times only what it should.
#include "support.h"

#include "support/clock.h"
#include "variants/registry.h"

#include <math.h>

static runner *open_timed(timing_mode mode) {
    run_settings settings = test_settings();
    settings.timing = mode;
    return open_runner(settings);
}

// ---- On any device ----

static void the_peer_is_timed_in_every_mode(void **state) {
    (void)state;
    const bool on_gpu = tested_device == DEVICE_CUDA;
    const test_case test = on_gpu ? gemm_case(2048, 2048, 2048) : gemm_case(64, 64, 64);
    double cold_us = NAN;
    for (timing_mode mode = TIMING_COLD; mode < TIMING_NONE; mode++) {
        runner *device = open_timed(mode);
        const double start_s = now_s();
        const outcome found = run_one(device, peer_for(TILEMARK_GEMM), test);
        assert_outcome(&found, ROW_PASS, "");
        assert_true(found.sample_count >= 3 && found.noise >= 0);
        assert_true(fabs(found.gflops * found.time_us * 1e3 / problem_flops(&test.problem) - 1) < 1e-9);
        assert_true(mode != TIMING_SUSTAINED || now_s() - start_s > 2);
        // Queueing this case takes a GPU's host far less than running it. On the host they are one.
        assert_true(found.host_us > 0 && found.host_us <= (on_gpu ? 0.5 : 1) * found.time_us);
        cold_us = mode == TIMING_COLD ? found.time_us : cold_us;
        // This case is bound by arithmetic, so on a GPU the modes differ only by its clock.
        assert_true(!on_gpu || (found.time_us > 0.8 * cold_us && found.time_us < 2 * cold_us));
        assert_true(!(found.percent_of_peak > 100) && (on_gpu || isnan(found.percent_of_peak)));
        assert_int_equal(isnan(found.power_watts) != 0, isnan(found.gflops_per_watt) != 0);
        assert_true(mode == TIMING_SUSTAINED || isnan(found.power_watts));
        runner_close(device);
    }
}

static void nothing_is_timed_with_timing_none(void **state) {
    (void)state;
    runner *device = open_timed(TIMING_NONE);
    const outcome found = run_one(device, peer_for(TILEMARK_TRSM), trsm_case(40, 40));
    assert_true(found.status == ROW_PASS && found.sample_count == 0 && isnan(found.time_us) &&
                isnan(found.host_us));
    runner_close(device);
}

// ---- On the host, where a variant can see its operands and set its own pace ----

static const double PACE_S = 300e-6;

// Fails if B is ever a solution from an earlier call, which has alpha in it.
static const char *run_paced_on_fresh_b(const tilemark_call *call, tilemark_choice *choice) {
    const double start_s = now_s();
    if (fabsf(*(const float *)call->problem->b) > 1)
        return "B was not restored";
    const char *failure = run_rightly(call, choice);
    while (now_s() - start_s < PACE_S) {
    }
    return failure;
}

static void a_sample_is_one_call_on_a_fresh_right_hand_side(void **state) {
    (void)state;
    const tilemark_variant paced = host_row(TILEMARK_TRSM, run_paced_on_fresh_b);
    for (timing_mode mode = TIMING_COLD; mode < TIMING_NONE; mode++) {
        runner *host = open_timed(mode);
        test_case test = trsm_case(8, 8);
        test.problem.alpha.real = 1e6;
        const outcome found = run_one(host, &paced, test);
        assert_outcome(&found, ROW_PASS, "");
        // A busy machine can lengthen any sample but can shorten none, so the shortest is the one to judge.
        double shortest_us = INFINITY;
        for (int i = 0; i < found.sample_count; i++)
            shortest_us = fmin(shortest_us, found.samples_us[i]);
        assert_true(shortest_us >= 1e6 * PACE_S && found.host_us >= 1e6 * PACE_S);
        assert_true(mode != TIMING_COLD || shortest_us < 2e6 * PACE_S);
        runner_close(host);
    }
}

// Six untimed calls, four to warm up and six samples are sixteen calls. Taken in turn, they make twelve
// changes of variant.
static const char *run_taking_turns(const tilemark_call *call, tilemark_choice *choice) {
    static const tilemark_variant *previous;
    static int turns, calls;
    turns += call->variant != previous;
    previous = call->variant;
    return ++calls == 16 && turns < 12 ? "the variants did not take turns" : run_rightly(call, choice);
}

static void variants_take_their_samples_in_turn(void **state) {
    (void)state;
    const tilemark_variant first = host_row(TILEMARK_GEMM, run_taking_turns), second = first;
    const tilemark_variant *both[] = {&first, &second};
    runner *host = open_timed(TIMING_COLD);
    const test_case test = gemm_case(8, 8, 8);
    outcome found[2];
    error err;
    assert_int_equal(runner_run(host, &(job){&test, both, 2, NULL}, found, &err), EXIT_PASSED);
    assert_outcome(&found[0], ROW_PASS, "");
    assert_outcome(&found[1], ROW_PASS, "");
    runner_close(host);
}

static void emulated_variants_and_empty_results_are_checked_but_never_timed(void **state) {
    (void)state;
    runner *host = open_timed(TIMING_COLD);
    const outcome emulated =
        run_one(host, registry_find("naive", TILEMARK_GEMM, TILEMARK_HOST), gemm_case(8, 8, 8));
    assert_true(emulated.status == ROW_PASS && emulated.error_ratio > 0 && isnan(emulated.time_us));
    const outcome empty = run_one(host, peer_for(TILEMARK_GEMM), gemm_case(0, 8, 8));
    assert_true(empty.status == ROW_PASS && isnan(empty.time_us));
    runner_close(host);
}

int run_timing_tests(void) {
    const struct CMUnitTest anywhere[] = {cmocka_unit_test(the_peer_is_timed_in_every_mode),
                                          cmocka_unit_test(nothing_is_timed_with_timing_none)};
    const struct CMUnitTest on_host[] = {
        cmocka_unit_test(a_sample_is_one_call_on_a_fresh_right_hand_side),
        cmocka_unit_test(variants_take_their_samples_in_turn),
        cmocka_unit_test(emulated_variants_and_empty_results_are_checked_but_never_timed)};
    return cmocka_run_group_tests(anywhere, NULL, NULL) +
           (tested_device == DEVICE_HOST ? cmocka_run_group_tests(on_host, NULL, NULL) : 0);
}
