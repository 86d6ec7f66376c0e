// Of a library's suggestions, the fastest that passes the check is the one that is timed. On the host.
#include "support.h"

#include "variants/peers/candidates.h"

#include <stdio.h>
#include <unistd.h>

// The case's m says how many of them the library suggests.
static const struct {
    bool launches, is_right;
    unsigned delay_us;
} kernels[] = {
    {false, true, 0}, {true, false, 0}, {true, true, 30000}, {true, true, 2000}, {true, true, 20000}};
static int chosen;
static int calls_to_fault; // Zero for never.

static int list(const tilemark_call *call) { return (int)call->problem->m; }

static void choose(const tilemark_call *call, int candidate) {
    (void)call;
    chosen = candidate;
}

static const char *run_chosen(const tilemark_call *call, tilemark_choice *choice) {
    if (!kernels[chosen].launches)
        return "cannot be launched";
    usleep(kernels[chosen].delay_us);
    snprintf(choice->kernel, sizeof choice->kernel, "%d", chosen);
    const char *failure = run_rightly(call, choice);
    *(float *)call->problem->c +=
        (float)(!kernels[chosen].is_right || (calls_to_fault && --calls_to_fault == 0));
    return failure;
}

static outcome run_library(int suggestions, timing_mode mode) {
    static const audition candidates = {list, choose};
    tilemark_variant row = host_row(TILEMARK_GEMM, run_chosen);
    row.flags = TILEMARK_PEER, row.user = &candidates;
    test_case test = gemm_case(suggestions, 4, 4);
    test.problem.beta.real = 2;
    run_settings settings = test_settings();
    settings.timing = mode;
    runner *host = open_runner(settings);
    const outcome found = run_one(host, &row, test);
    runner_close(host);
    return found;
}

static void the_fastest_right_suggestion_is_timed(void **state) {
    (void)state;
    const outcome found = run_library(5, TIMING_HOT);
    assert_outcome(&found, ROW_PASS, "");
    assert_string_equal(found.choice.kernel, "3");
}

static void without_timing_the_first_right_one_is_taken(void **state) {
    (void)state;
    assert_string_equal(run_library(5, TIMING_NONE).choice.kernel, "2");
}

static void a_library_with_no_right_suggestion_is_skipped(void **state) {
    (void)state;
    const outcome wrong = run_library(2, TIMING_HOT), absent = run_library(1, TIMING_HOT);
    assert_outcome(&wrong, ROW_SKIPPED, "none of its 2 suggestions passes the check; the last: accuracy");
    assert_outcome(&absent, ROW_SKIPPED, "no kernel");
}

static void a_suggestion_that_fails_only_later_is_skipped_too(void **state) {
    (void)state;
    calls_to_fault = 4;
    const outcome found = run_library(3, TIMING_NONE);
    calls_to_fault = 0;
    assert_outcome(&found, ROW_SKIPPED, "the suggestion that passed at first failed a later call: accuracy");
}

int run_audition_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fastest_right_suggestion_is_timed),
                                       cmocka_unit_test(without_timing_the_first_right_one_is_taken),
                                       cmocka_unit_test(a_library_with_no_right_suggestion_is_skipped),
                                       cmocka_unit_test(a_suggestion_that_fails_only_later_is_skipped_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
