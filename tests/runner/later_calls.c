// Every timed call gets inputs of its own and is checked, and a failure can be repeated. On the host.
#include "support.h"

#include "random.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static outcome run_with(timing_mode mode, uint64_t inputs_key, tilemark_variant row, test_case test) {
    run_settings settings = test_settings();
    settings.timing = mode, settings.inputs_key = inputs_key;
    runner *host = open_runner(settings);
    const outcome found = run_one(host, &row, test);
    runner_close(host);
    return found;
}

static uint64_t hash_of_a(const tilemark_problem *problem) {
    uint64_t hash = 0;
    for (int64_t i = 0; i < problem->m * problem->k; i++)
        hash = random_bits(hash, ((const uint32_t *)problem->a)[i]);
    return hash;
}

// The second call repeats the first. Those that time the host follow the samples, of which there are at least
// three.
static const char *run_only_on_unseen_inputs(const tilemark_call *call, tilemark_choice *choice) {
    enum { WATCHED_CALLS = 8 };
    static uint64_t seen[WATCHED_CALLS];
    static int calls;
    const uint64_t hash = hash_of_a(call->problem);
    for (int i = 0; calls >= 2 && calls < WATCHED_CALLS && i < calls; i++)
        if (seen[i] == hash)
            return "has seen these inputs";
    if (calls < WATCHED_CALLS)
        seen[calls++] = hash;
    return run_rightly(call, choice);
}

static void no_timed_call_has_seen_its_inputs(void **state) {
    (void)state;
    for (timing_mode mode = TIMING_COLD; mode < TIMING_NONE; mode++) {
        const outcome found =
            run_with(mode, 0, host_row(TILEMARK_GEMM, run_only_on_unseen_inputs), gemm_case(30, 30, 30));
        assert_outcome(&found, ROW_PASS, "");
    }
}

// Right in its untimed calls, and then wrong by an amount that depends on its inputs.
static const char *run_wrong_once_timed(const tilemark_call *call, tilemark_choice *choice) {
    static int calls;
    const char *failure = run_rightly(call, choice);
    if (++calls > 3)
        *(float *)call->problem->c += (float)(1 + hash_of_a(call->problem) % 1000000);
    return failure;
}

static void a_failure_names_its_call_and_its_key_repeats_it(void **state) {
    (void)state;
    const tilemark_variant row = host_row(TILEMARK_GEMM, run_wrong_once_timed);
    for (timing_mode mode = TIMING_COLD; mode <= TIMING_NONE; mode++) {
        const outcome first = run_with(mode, 0, row, gemm_case(30, 30, 30));
        assert_outcome(&first, ROW_WRONG, mode == TIMING_NONE ? "last call: " : "timed call: ");
        assert_true(mode == TIMING_HOT || mode == TIMING_SUSTAINED || strstr(first.reason, "; call 4: "));
        const outcome other = run_with(mode, 0, row, gemm_case(30, 30, 30)),
                      again =
                          run_with(mode, strtoull(first.inputs_key, NULL, 10), row, gemm_case(30, 30, 30));
        assert_string_not_equal(first.inputs_key, other.inputs_key);
        assert_true(first.error_ratio != other.error_ratio && first.error_ratio == again.error_ratio);
    }
}

// Each call starts its sums at another term.
static const char *run_in_any_order(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    static int calls;
    const tilemark_problem *p = call->problem;
    calls += 37;
    for (int64_t at = 0; at < p->m * p->n; at++) {
        float sum = 0;
        for (int64_t step = 0; step < p->k; step++) {
            const int64_t l = (step + calls) % p->k;
            sum +=
                ((const float *)p->a)[at % p->m + l * p->lda] * ((const float *)p->b)[l + at / p->m * p->ldb];
        }
        ((float *)p->c)[at] = sum;
    }
    return NULL;
}

static void sums_may_vary_in_order(void **state) {
    (void)state;
    test_case test = gemm_case(33, 33, 300);
    for (test.data = 0; test.data < PATTERN_CHOLESKY; test.data++) {
        const outcome found = run_with(TIMING_COLD, 0, host_row(TILEMARK_GEMM, run_in_any_order), test);
        assert_outcome(&found, ROW_PASS, "");
    }
}

static void *work_late(void *call) {
    usleep(200000);
    run_rightly(call, &(tilemark_choice){0});
    return NULL;
}

static const char *run_in_the_background(const tilemark_call *call, tilemark_choice *choice) {
    static tilemark_call kept;
    static tilemark_problem problem;
    static int calls;
    if (++calls <= 3)
        return run_rightly(call, choice);
    kept = *call, problem = *call->problem, kept.problem = &problem;
    pthread_t thread;
    return pthread_create(&thread, NULL, work_late, &kept) || pthread_detach(thread) ? "no thread" : NULL;
}

static void work_left_to_another_thread_is_missed_in_the_answer(void **state) {
    (void)state;
    const outcome found =
        run_with(TIMING_COLD, 0, host_row(TILEMARK_GEMM, run_in_the_background), gemm_case(9, 9, 9));
    assert_outcome(&found, ROW_WRONG, "timed call: ");
}

// Were the checker to get these modes, its next inexact operation would end the worker.
static const char *run_and_set_traps(const tilemark_call *call, tilemark_choice *choice) {
    static int calls;
    if (calls++ > 0 && fegetround() != FE_UPWARD)
        return "lost its own rounding mode";
    fesetenv(FE_DFL_ENV);
    const char *failure = run_rightly(call, choice);
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_INEXACT | FE_INVALID);
    return failure;
}

static void a_variant_keeps_its_floating_point_modes_to_itself(void **state) {
    (void)state;
    const test_case test = gemm_case(9, 9, 9);
    const outcome plain = run_with(TIMING_COLD, 0, host_row(TILEMARK_GEMM, run_rightly), test),
                  trapping = run_with(TIMING_COLD, 0, host_row(TILEMARK_GEMM, run_and_set_traps), test);
    assert_outcome(&trapping, ROW_PASS, "");
    assert_true(trapping.error_ratio == plain.error_ratio);
}

int run_later_call_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_timed_call_has_seen_its_inputs),
                                       cmocka_unit_test(a_failure_names_its_call_and_its_key_repeats_it),
                                       cmocka_unit_test(sums_may_vary_in_order),
                                       cmocka_unit_test(work_left_to_another_thread_is_missed_in_the_answer),
                                       cmocka_unit_test(a_variant_keeps_its_floating_point_modes_to_itself)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
