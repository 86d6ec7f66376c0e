// Kernels as tutorials write them are given the cause of their failure, and no other. On the host.
#include "support.h"

#include "random.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
static const bool MAY_TOUCH_GUARD_BANDS = false;
#else
static const bool MAY_TOUCH_GUARD_BANDS = true;
#endif

enum { BLOCK = 32 };

// The mistakes of a row-major kernel in blocks.
enum {
    READS_C = 1 << 0,
    WHOLE_BLOCKS_OF_K = 1 << 1,
    UNMASKED_LOADS = 1 << 2,
    UNMASKED_STORES = 1 << 3,
    GRID_ROUNDED_DOWN = 1 << 4,
    ONE_BLOCK = 1 << 5,
    IGNORES_ALPHA = 1 << 6,
    CHOPS_TO_TF32 = 1 << 7,
    NEVER_ADVANCES = 1 << 8,
    RESETS_SUM = 1 << 9,
    ODD_FP16_SUMS = 1 << 10,
    SUMS_IN_WORKSPACE = 1 << 11,
    // Faults that no theory has.
    LOSES_ONE_TERM = 1 << 12,
    ADDS_NOISE = 1 << 13,
    RACES = 1 << 14,
    RACES_LATER = 1 << 15,
    SUMS_IN_ANY_ORDER = 1 << 16 // Which is none.
};

static float chopped(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits &= ~0x1FFFU;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static float dot_product(const tilemark_problem *p, int64_t i, int64_t j, unsigned slips, int64_t first) {
    const float *a = p->a, *b = p->b;
    const int64_t depth = slips & WHOLE_BLOCKS_OF_K ? p->k / BLOCK * BLOCK
                          : slips & UNMASKED_LOADS  ? (p->k + BLOCK - 1) / BLOCK * BLOCK
                                                    : p->k;
    float sum = 0;
    for (int64_t step = 0; step < depth; step++) {
        const int64_t l = slips & NEVER_ADVANCES ? step % BLOCK : (step + first) % depth;
        const float x = a[i * p->lda + l], y = b[l * p->ldb + j];
        sum = slips & RESETS_SUM && step % BLOCK == 0 ? 0 : sum;
        sum += slips & LOSES_ONE_TERM && l == 37 ? 0
               : slips & CHOPS_TO_TF32           ? chopped(x) * chopped(y)
                                                 : x * y;
        sum = slips & ODD_FP16_SUMS && step % 7 == 0 ? (float)rounded_to(precisions[TILEMARK_F16].stored, sum)
                                                     : sum;
    }
    return sum;
}

static int64_t covered(int64_t size, unsigned slips) {
    return slips & ONE_BLOCK           ? BLOCK
           : slips & GRID_ROUNDED_DOWN ? size / BLOCK * BLOCK
           : slips & UNMASKED_STORES   ? (size + BLOCK - 1) / BLOCK * BLOCK
                                       : size;
}

static const char *run_tutorial(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    static uint64_t calls;
    const unsigned slips = *(const unsigned *)call->variant->user;
    const tilemark_problem *p = call->problem;
    const float alpha = slips & IGNORES_ALPHA ? 1 : (float)p->alpha.real, beta = (float)p->beta.real;
    const bool races = slips & RACES || (slips & RACES_LATER && calls >= 3);
    calls++;
    for (int64_t i = 0; i < covered(p->m, slips); i++)
        for (int64_t j = 0; j < covered(p->n, slips); j++) {
            float *c = (float *)p->c + i * p->ldc + j, sum = 0;
            const uint64_t at = (uint64_t)(i * p->n + j);
            if (i < p->m && j < p->n)
                sum = dot_product(p, i, j, slips, slips & SUMS_IN_ANY_ORDER ? (int64_t)calls : 0);
            sum += slips & SUMS_IN_WORKSPACE ? *(float *)call->workspace : 0;
            sum += slips & ADDS_NOISE ? (float)random_fraction(random_bits(0, at)) : 0;
            sum *= races && random_bits(calls, at) % 100 == 0 ? 0.5F : 1;
            *c = alpha * sum + (beta != 0 || slips & READS_C ? beta * *c : 0);
        }
    return NULL;
}

static size_t one_float(const tilemark_call *call) {
    (void)call;
    return sizeof(float);
}

static test_case by_rows(int64_t m, int64_t n, int64_t k, double alpha) {
    test_case test = gemm_case(m, n, k);
    test.problem.layout = TILEMARK_ROW_MAJOR;
    test.problem.alpha.real = alpha;
    pad_case(&test, 0);
    return test;
}

static outcome run_alone(tilemark_variant row, test_case test, run_settings settings) {
    runner *host = open_runner(settings);
    const outcome found = run_one(host, &row, test);
    runner_close(host);
    return found;
}

static outcome run_slipping(unsigned slips, test_case test) {
    tilemark_variant row = host_row(TILEMARK_GEMM, run_tutorial);
    row.user = &slips;
    row.workspace = one_float;
    return run_alone(row, test, test_settings());
}

static void assert_cause(outcome found, const char *cause, const char *words) {
    if (found.status == ROW_PASS || strcmp(found.cause, cause) != 0 || !strstr(found.reason, words))
        fail_msg("expected \"%s\" and \"%s\", got \"%s\" and \"%s\"", cause, words, found.cause,
                 found.reason);
}

static void each_mistake_has_its_cause(void **state) {
    (void)state;
    const test_case ragged = by_rows(72, 64, 100, 0.75);
    assert_cause(run_slipping(READS_C, ragged), "reads-c", ". C was read although beta is 0.");
    assert_cause(run_slipping(WHOLE_BLOCKS_OF_K, ragged), "depth",
                 "fits k cut from 100 to 96, a multiple of 32.");
    assert_cause(run_slipping(GRID_ROUNDED_DOWN, ragged), "ragged-edge",
                 "are the last 8 rows, which were never written, so likely the ragged edge in m.");
    assert_cause(run_slipping(GRID_ROUNDED_DOWN, by_rows(72, 65, 8, 1)), "ragged-edge",
                 "the last 8 rows and the last column, ");
    assert_cause(run_slipping(ONE_BLOCK, ragged), "first-tile", "every tile but the first, of 32 x 32");
    assert_cause(run_slipping(IGNORES_ALPHA, ragged), "alpha",
                 "Likely cause: the answer fits alpha ignored.");
    assert_cause(run_slipping(CHOPS_TO_TF32, ragged), "rounded-inputs",
                 "inputs rounded to TF32, towards zero");
    assert_cause(run_slipping(NEVER_ADVANCES, ragged), "tile-offset", "the first 32 terms of A and B");
    assert_cause(run_slipping(RESETS_SUM, ragged), "depth", "only the last 4 of the 100 terms");
    assert_cause(run_slipping(ODD_FP16_SUMS, ragged), "low-precision", "TF32 or FP16");
    assert_cause(run_slipping(SUMS_IN_WORKSPACE, ragged), "reads-workspace", "read before it was written");
}

static void a_kernel_for_the_other_layout_is_told_so(void **state) {
    (void)state;
    assert_cause(run_slipping(0, gemm_case(64, 64, 64)), "layout", "every matrix taken as row-major");
}

static void a_second_fault_does_not_hide_the_first(void **state) {
    (void)state;
    const test_case ragged = by_rows(72, 64, 100, 0.75);
    assert_cause(run_slipping(IGNORES_ALPHA | CHOPS_TO_TF32, ragged), "alpha", "alpha ignored");
    assert_cause(run_slipping(READS_C | WHOLE_BLOCKS_OF_K, ragged), "reads-c",
                 "beta is 0. Likely cause: the answer fits k cut");
    if (MAY_TOUCH_GUARD_BANDS)
        assert_cause(run_slipping(READS_C | UNMASKED_LOADS, by_rows(32, 32, 100, 1)), "reads-c",
                     "beta is 0. It read outside A and B, and is right with zeros there, so likely the sums "
                     "run past k");
}

static void nothing_is_said_where_no_cause_fits(void **state) {
    (void)state;
    test_case test = by_rows(72, 64, 100, 0.75);
    for (test.data = 0; test.data <= PATTERN_INTEGER; test.data++) {
        assert_cause(run_slipping(LOSES_ONE_TERM, test), "", "accuracy: ");
        assert_cause(run_slipping(ADDS_NOISE | SUMS_IN_ANY_ORDER, test), "", "accuracy: ");
    }
}

static void a_race_is_not_blamed_on_kept_state(void **state) {
    (void)state;
    const test_case test = by_rows(72, 64, 100, 1);
    assert_cause(run_slipping(RACES, test), "race", "changes from call to call");
    assert_cause(run_slipping(RACES_LATER, test), "race", "last call: ");
}

static void an_overrun_is_measured_beyond_its_guard_band(void **state) {
    (void)state;
    if (!MAY_TOUCH_GUARD_BANDS)
        skip();
    const outcome far = run_slipping(UNMASKED_STORES, by_rows(1000, 1024, 2, 1));
    assert_cause(far, "unmasked-edge", "guard band: wrote 24 rows, 98 KB, past the end of C. ");
    assert_outcome(&far, ROW_CRASHED, "not masked at the ragged edge in m.");
    const outcome near = run_slipping(UNMASKED_STORES, by_rows(60, 1024, 2, 1));
    assert_outcome(&near, ROW_WRONG, "guard band: wrote 4 rows, 16 KB, past the end of C. ");
}

static const char *run_without_last_rows(const tilemark_call *call, tilemark_choice *choice) {
    tilemark_problem fewer = *call->problem;
    fewer.m -= fewer.m % BLOCK;
    tilemark_call shorter = *call;
    shorter.problem = &fewer;
    return run_rightly(&shorter, choice);
}

static void a_large_answer_is_sampled_and_its_shape_is_a_guess(void **state) {
    (void)state;
    run_settings settings = test_settings();
    settings.check = CHECK_FAST;
    assert_cause(
        run_alone(host_row(TILEMARK_GEMM, run_without_last_rows), gemm_case(2056, 1100, 8), settings),
        "ragged-edge", "are likely the last 8 rows");
}

static void a_solve_on_the_right_has_its_own_rows_named(void **state) {
    (void)state;
    test_case test = trsm_case(72, 20);
    test.problem.side = TILEMARK_RIGHT;
    pad_case(&test, 0);
    assert_cause(run_alone(host_row(TILEMARK_TRSM, run_without_last_rows), test, test_settings()),
                 "ragged-edge",
                 "the last 8 rows, which were left as they were, so likely the ragged edge in m");
}

// It spoils one element, and then does what its row names.
static const char *run_wrong_then_worse(const tilemark_call *call, tilemark_choice *choice) {
    static int calls;
    const int *mishap = call->variant->user;
    if (calls++ > 0 && *mishap == 0)
        return "no more";
    if (calls > 1)
        raise(*mishap);
    const char *failure = run_rightly(call, choice);
    *(float *)call->problem->c += 1;
    return failure;
}

static void a_follow_up_call_never_changes_the_verdict(void **state) {
    (void)state;
    static const int mishaps[] = {0, SIGSEGV, SIGSTOP};
    run_settings settings = test_settings();
    settings.timeout_s = 0.5;
    for (size_t i = 0; i < sizeof mishaps / sizeof *mishaps; i++) {
        tilemark_variant row = host_row(TILEMARK_GEMM, run_wrong_then_worse);
        row.user = &mishaps[i];
        const tilemark_variant *variants[] = {&row, peer_for(TILEMARK_GEMM)};
        const test_case test = gemm_case(9, 9, 9);
        outcome found[2];
        runner *host = open_runner(settings);
        assert_int_equal(runner_run(host, &(job){&test, variants, 2, NULL}, found, &(error){0}), EXIT_PASSED);
        assert_outcome(&found[0], ROW_WRONG, "accuracy: C(0, 0)");
        assert_outcome(&found[1], ROW_PASS, "");
        runner_close(host);
    }
}

// Its row points to a count of its calls, in shared memory. Unless alpha is 1, it is slow and wrong.
static const char *run_and_count(const tilemark_call *call, tilemark_choice *choice) {
    ++*(int *)call->variant->user;
    const char *failure = run_rightly(call, choice);
    if (call->problem->alpha.real == 1)
        return failure;
    usleep(700000);
    *(float *)call->problem->c = *(float *)call->workspace;
    return failure;
}

static void a_right_row_gets_no_more_calls_and_a_slow_one_few(void **state) {
    (void)state;
    int *calls = mmap(NULL, sizeof *calls, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    tilemark_variant row = host_row(TILEMARK_GEMM, run_and_count);
    row.user = calls, row.workspace = one_float;
    assert_int_equal(run_alone(row, by_rows(9, 9, 9, 1), test_settings()).status, ROW_PASS);
    assert_int_equal(*calls, 4);
    *calls = 0;
    assert_int_equal(run_alone(row, by_rows(9, 9, 9, 2), test_settings()).status, ROW_WRONG);
    assert_int_equal(*calls, 4);
    munmap(calls, sizeof *calls);
}

int run_cause_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_mistake_has_its_cause),
                                       cmocka_unit_test(a_kernel_for_the_other_layout_is_told_so),
                                       cmocka_unit_test(a_second_fault_does_not_hide_the_first),
                                       cmocka_unit_test(nothing_is_said_where_no_cause_fits),
                                       cmocka_unit_test(a_race_is_not_blamed_on_kept_state),
                                       cmocka_unit_test(an_overrun_is_measured_beyond_its_guard_band),
                                       cmocka_unit_test(a_large_answer_is_sampled_and_its_shape_is_a_guess),
                                       cmocka_unit_test(a_solve_on_the_right_has_its_own_rows_named),
                                       cmocka_unit_test(a_follow_up_call_never_changes_the_verdict),
                                       cmocka_unit_test(a_right_row_gets_no_more_calls_and_a_slow_one_few)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
