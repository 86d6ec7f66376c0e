// The host's time, on a mock GPU whose launches are queued and whose every delay is known.
#include "support.h"

#include "support/clock.h"
#include "trial/trial.h"

#include <math.h>

// ---- The mock. Its queue drains only when the host waits, which is the worst that a real one can do. ----

enum { QUEUE_LAUNCHES = 1024, LAUNCH_US = 2, COLD_US = 150, HOLD_US = 20000 };

static struct {
    double clock_us, marks_us[MAX_MARKS], queued_us;
    int launches, calls, holds;
    bool held, warm;
} gpu;

static void spin(double duration_us) {
    for (const double end_s = now_s() + duration_us / 1e6; now_s() < end_s;) {
    }
}

static void drain(void) {
    spin(gpu.queued_us + (gpu.held ? HOLD_US : 0));
    gpu.queued_us = gpu.launches = 0;
    gpu.held = false;
}

static void launch(double duration_us) {
    if (gpu.launches == QUEUE_LAUNCHES)
        drain();
    spin(LAUNCH_US);
    gpu.launches++;
    gpu.queued_us += duration_us;
    gpu.clock_us += duration_us;
}

static const char *finish(void) {
    drain();
    gpu.warm = false;
    return NULL;
}

static void flush_cache(void) {}
static void hold(void) { gpu.held = true, gpu.holds++; }
static void resume(void) { gpu.held = false; }
static void mark(int index) { gpu.marks_us[index] = gpu.clock_us; }
static double elapsed_us(int from, int to) { return gpu.marks_us[to] - gpu.marks_us[from]; }

// ---- A variant on it ----

typedef struct habits {
    double planning_us, device_us;
    int launches;
    bool synchronises;
    double repeat_us; // What it takes instead if A is as it last saw it, unless that is zero.
} habits;

static habits acted;

static const char *run_as_acted(const tilemark_call *call, tilemark_choice *choice) {
    spin(acted.planning_us + (gpu.warm ? 0 : COLD_US));
    gpu.warm = true;
    gpu.calls++;
    static uint32_t seen;
    const uint32_t a = *(const uint32_t *)call->problem->a;
    for (int i = 0; i < acted.launches; i++)
        launch((acted.repeat_us && a == seen ? acted.repeat_us : acted.device_us) / acted.launches);
    seen = a;
    if (acted.synchronises)
        drain();
    return run_rightly(call, choice);
}

static void keep_outcome(void *recipient, int variant, const outcome *found, bool device_lost) {
    assert_true(variant == 0 && !device_lost);
    *(outcome *)recipient = *found;
}

static outcome run_on_mock(timing_mode mode, habits of_variant) {
    backend mock = host_backend;
    mock.finish = finish, mock.flush_cache = flush_cache, mock.hold = hold, mock.resume = resume;
    mock.mark = mark, mock.elapsed_us = elapsed_us;
    outcome found = {0};
    watch unread = {0};
    rig lent = {test_settings(), &unread, keep_outcome, &found, &mock, .device.kind = TILEMARK_CUDA};
    lent.settings.timing = mode;
    tilemark_variant row = host_row(TILEMARK_GEMM, run_as_acted);
    row.device = TILEMARK_CUDA;
    acted = of_variant;
    gpu.calls = gpu.holds = 0;
    const test_case test = gemm_case(2, 2, 2);
    assert_true(run_trial(&lent, &test, (const tilemark_variant *[]){&row}, 1, NULL));
    assert_outcome(&found, ROW_PASS, "");
    assert_true(acted.repeat_us || fabs(found.time_us - acted.device_us) < 0.01);
    return found;
}

static void assert_host_us(outcome found, double least_us, double most_us) {
    if (!(found.host_us >= least_us && found.host_us < most_us))
        fail_msg("host_us is %g, and not from %g to %g", found.host_us, least_us, most_us);
}

// ---- The tests ----

static void the_host_is_timed_warm_in_every_mode(void **state) {
    (void)state;
    for (timing_mode mode = TIMING_COLD; mode < TIMING_NONE; mode++)
        assert_host_us(run_on_mock(mode, (habits){50, 10, 1, false, 0}), 50, 50 + 0.5 * COLD_US);
}

static void many_launches_do_not_wait_for_room_in_the_queue(void **state) {
    (void)state;
    const int launches = QUEUE_LAUNCHES * 2 / 3;
    assert_host_us(run_on_mock(TIMING_HOT, (habits){0, 4900, launches, false, 0}), launches * LAUNCH_US,
                   4900);
}

static void a_variant_that_synchronises_pays_for_its_work_and_not_for_the_hold(void **state) {
    (void)state;
    for (timing_mode mode = TIMING_COLD; mode <= TIMING_HOT; mode++) {
        assert_host_us(run_on_mock(mode, (habits){0, 100, 1, true, 0}), 100, 100 + COLD_US);
        assert_host_us(run_on_mock(mode, (habits){0, 6000, 1, true, 0}), 6000, 6000 + HOLD_US);
    }
}

// One hold finds it out, and the other is the last call's.
static void a_sustained_load_does_not_idle_for_a_short_variant_that_synchronises(void **state) {
    (void)state;
    run_on_mock(TIMING_SUSTAINED, (habits){0, 20, 1, true, 0});
    assert_in_range(gpu.holds, 1, 2);
}

static void a_long_kernel_is_called_no_more_often(void **state) {
    (void)state;
    enum { CHECKED_CALLS = 4, WARM_UP_CALLS = 1 };
    const outcome found = run_on_mock(TIMING_COLD, (habits){50, 30000, 1, false, 0});
    assert_int_equal(gpu.calls, CHECKED_CALLS + WARM_UP_CALLS + found.sample_count);
    assert_host_us(found, 50, 50 + 2 * COLD_US);
}

static void back_to_back_calls_may_overlap_their_launches_but_not_keep_their_answer(void **state) {
    (void)state;
    for (timing_mode mode = TIMING_HOT; mode <= TIMING_SUSTAINED; mode++) {
        assert_true(fabs(run_on_mock(mode, (habits){0, 40, 1, false, 3}).time_us - 40) < 0.01);
        assert_true(run_on_mock(mode, (habits){0, 40, 1, false, 37}).time_us < 37.5);
    }
}

int run_host_time_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_is_timed_warm_in_every_mode),
        cmocka_unit_test(many_launches_do_not_wait_for_room_in_the_queue),
        cmocka_unit_test(a_variant_that_synchronises_pays_for_its_work_and_not_for_the_hold),
        cmocka_unit_test(back_to_back_calls_may_overlap_their_launches_but_not_keep_their_answer),
        cmocka_unit_test(a_sustained_load_does_not_idle_for_a_short_variant_that_synchronises),
        cmocka_unit_test(a_long_kernel_is_called_no_more_often)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
