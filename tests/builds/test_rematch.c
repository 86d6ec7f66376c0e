// The second round for close calls, against a runner whose times depend on the order of a worker's calls.
#include "cli/rematch.h"
#include "support/memory.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

enum { BUILDS = 3, CASES = 2, PAIRS = 32 };
static const double LIMIT = 0.01, MARGIN = 0.006, POSITION_FACTORS[BUILDS] = {1, 1.017, 0.988};
static const tilemark_variant VARIANTS[BUILDS] = {{.name = "old"}, {.name = "same"}, {.name = "slow"}};
static const test_case TESTS[CASES] = {{.id = "first"}, {.id = "second"}};

static struct bench {
    double times_us[BUILDS];
    int positions[BUILDS], loaded; // From 1, in the order of this worker's first calls.
    int workers;
    double disturbance; // Of the second build, in the first new worker.
    row_status when_first[BUILDS];
    result_row rows[CASES][BUILDS];
} bench;

void runner_end_worker(runner *self) {
    (void)self;
    memset(bench.positions, 0, sizeof bench.positions);
    bench.loaded = 0;
    bench.workers++;
}

static double time_of(const tilemark_variant *variant) {
    const double disturbance = variant == &VARIANTS[1] && bench.workers == 1 ? bench.disturbance : 0;
    return (1 + disturbance) * bench.times_us[variant - VARIANTS] *
           POSITION_FACTORS[bench.positions[variant - VARIANTS] - 1];
}

exit_code runner_run(runner *self, const job *work, outcome *outcomes, error *err) {
    (void)self, (void)err;
    for (size_t i = 0; i < work->variant_count; i++) {
        int *position = &bench.positions[work->variants[i] - VARIANTS];
        *position = *position ? *position : ++bench.loaded;
        outcomes[i] =
            blank_outcome(*position == 1 ? bench.when_first[work->variants[i] - VARIANTS] : ROW_PASS);
    }
    for (size_t i = 0; i < work->variant_count; i++) {
        const pairing *own = &work->pairings[i];
        outcome *row = &outcomes[i];
        row->time_us = time_of(work->variants[i]);
        if (own->is_judged && row->status == ROW_PASS && outcomes[own->reference].status == ROW_PASS) {
            assert_true(own->limit == LIMIT);
            assert_true(bench.workers ? own->margin > 0 && own->margin / sqrt(BUILDS) < LIMIT
                                      : own->margin == 0);
            row->time_ratio = row->time_us / time_of(work->variants[own->reference]);
            row->time_ratio_low = row->time_ratio / exp(MARGIN);
            row->time_ratio_high = row->time_ratio * exp(MARGIN);
            row->pairs = PAIRS;
        }
    }
    return EXIT_PASSED;
}

static close_call_list first_round(void) {
    static const tilemark_variant *variants[BUILDS] = {VARIANTS, VARIANTS + 1, VARIANTS + 2};
    const pairing pairings[BUILDS] = {{0}, {true, .limit = LIMIT}, {true, .limit = LIMIT}};
    close_call_list calls = {0};
    for (int each = 0; each < CASES; each++) {
        const job work = {&TESTS[each], variants, BUILDS, pairings};
        outcome found[BUILDS];
        runner_run(NULL, &work, found, NULL);
        for (int i = 0; i < BUILDS; i++)
            bench.rows[each][i].outcome = found[i];
        note_close_calls(&work, bench.rows[each], &calls);
    }
    return calls;
}

TEST(positions_that_reversed_both_verdicts_cancel) {
    bench = (struct bench){.times_us = {100, 100, 102}};
    const close_call_list calls = first_round();
    const outcome *same = &bench.rows[1][1].outcome, *slow = &bench.rows[1][2].outcome;
    assert_true(same->time_ratio > 1 + LIMIT && slow->time_ratio < 1 + LIMIT);
    const double first_us = slow->time_us;

    assert_int_equal(rematch(NULL, calls, NULL), EXIT_PASSED);
    assert_true(fabs(same->time_ratio - 1) < 2e-6 && fabs(slow->time_ratio - 1.02) < 2e-6);
    assert_true(fabs(log(same->time_ratio_high) - MARGIN / sqrt(BUILDS)) < 2e-6);
    assert_true(fabs(log(same->time_ratio_low) + MARGIN / sqrt(BUILDS)) < 2e-6);
    assert_true(slow->pairs == BUILDS * PAIRS && slow->time_us == first_us);
    assert_int_equal(bench.workers, BUILDS);
}

TEST(a_disturbed_worker_leaves_the_verdict_open) {
    bench = (struct bench){.times_us = {100, 100, 102}, .disturbance = 0.06};
    assert_int_equal(rematch(NULL, first_round(), NULL), EXIT_PASSED);
    assert_true(bench.rows[0][1].outcome.time_ratio_low < 1 &&
                bench.rows[0][1].outcome.time_ratio_high > 1.06);
    assert_true(bench.rows[0][2].outcome.time_ratio_low > 1 + LIMIT);
}

TEST(clear_verdicts_cost_no_worker) {
    bench = (struct bench){.times_us = {100, 95, 110}};
    assert_int_equal(rematch(NULL, first_round(), NULL), EXIT_PASSED);
    assert_int_equal(bench.workers, 0);
}

TEST(a_shorter_call_is_close_from_further_away) {
    bench = (struct bench){.times_us = {10, 9.5, 11}};
    assert_int_equal(first_round().count, CASES);
}

TEST(a_failure_counts_and_a_skip_leaves_the_first_figures) {
    const row_status statuses[] = {ROW_WRONG, ROW_CRASHED, ROW_SKIPPED};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        bench = (struct bench){.times_us = {100, 100, 102}, .when_first = {[2] = statuses[i]}};
        assert_int_equal(rematch(NULL, first_round(), NULL), EXIT_PASSED);
        assert_int_equal(bench.rows[0][2].outcome.status,
                         statuses[i] == ROW_SKIPPED ? ROW_PASS : statuses[i]);
        assert_true(bench.rows[0][1].outcome.pairs == PAIRS);
        assert_int_equal(bench.workers, statuses[i] == ROW_SKIPPED ? BUILDS : 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_that_reversed_both_verdicts_cancel),
        cmocka_unit_test(a_disturbed_worker_leaves_the_verdict_open),
        cmocka_unit_test(clear_verdicts_cost_no_worker),
        cmocka_unit_test(a_shorter_call_is_close_from_further_away),
        cmocka_unit_test(a_failure_counts_and_a_skip_leaves_the_first_figures),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    release_memory();
    return failures;
}
