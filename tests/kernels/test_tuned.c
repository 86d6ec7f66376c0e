// The tuned kernels on operands built to defeat them, and what `auto` decides. Usage: test_tuned host|cuda
#include "direct.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SIZE = 132, COUNT = SIZE * SIZE };

static int gpu = DIRECT_HOST;
static float a[COUNT], b[COUNT], c[COUNT];

// Full mantissas in 1..2, with both signs.
static void fill(float *values, size_t count, float scale) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)((1 + drand48()) * (i % 3 ? scale : -scale));
}

static void make_identity(float *values, float diagonal) {
    for (int i = 0; i < COUNT; i++)
        values[i] = i % (SIZE + 1) == 0 ? diagonal : 0;
}

static tilemark_problem problem_of(tilemark_op op, int64_t m, int64_t n, int64_t k) {
    return (tilemark_problem){.op = op,
                              .m = m,
                              .n = n,
                              .k = k,
                              .alpha = {1, 0},
                              .lda = m,
                              .ldb = op == TILEMARK_GEMM ? k : m,
                              .ldc = m,
                              .batch = 1,
                              .a = a,
                              .b = b,
                              .c = c};
}

static direct open_variant(const char *name, tilemark_op op) {
    direct variant;
    assert_null(direct_open(&variant, name, op, gpu));
    if (gpu == DIRECT_HOST) {
        variant.device.architecture = 90;
        variant.device.shared_bytes = 227 << 10;
    }
    return variant;
}

static void run(const char *name, tilemark_problem problem) {
    direct variant = open_variant(name, problem.op);
    const bool declined = direct_declines(&variant, &problem) != NULL;
    tilemark_choice choice = {0};
    if (!declined)
        assert_null(direct_run(&variant, &problem, &choice));
    direct_close(&variant);
    if (declined && gpu != DIRECT_HOST)
        skip();
    assert_false(declined);
}

// C starts as `old`. B is a multiple of the identity, so each result is one product and no error hides in a
// sum.
static void expect_a_times(const char *name, float diagonal, float old) {
    make_identity(b, diagonal);
    for (int i = 0; i < COUNT; i++)
        c[i] = old;
    tilemark_problem problem = problem_of(TILEMARK_GEMM, SIZE, SIZE, SIZE);
    problem.beta.real = 1;
    run(name, problem);
    for (int i = 0; i < COUNT; i++) {
        const double product = (double)a[i] * diagonal;
        if (!(fabs(c[i] - (product + old)) <= 6 * 0x1p-23 * (fabs(product) + fabsf(old))))
            fail_msg("element %d is %a, not %a", i, c[i], product + old);
    }
}

static void a_few_values_far_below_their_rows_keep_their_precision(void **name) {
    fill(a, COUNT, 1);
    for (int shift = 20; shift < 60; shift++)
        a[(ptrdiff_t)431 * (shift - 20)] *= ldexpf(1, -shift);
    expect_a_times(*name, 1.7F, 0);
    expect_a_times(*name, 1.7F, 0x1p-50F);
}

static void whole_columns_far_below_the_rest_keep_their_precision(void **name) {
    fill(a, COUNT, 1);
    fill(a, COUNT / 2, 0x1p-45F);
    expect_a_times(*name, 1.7F, 0x1p-50F);
}

static void the_whole_exponent_range_works(void **name) {
    static const float scales[][2] = {
        {0x1p-140F, 0x1.3p120F}, {0x1p126F, 0x1.3p-126F}, {0x1p-60F, 0x1.3p-60F}, {0x1p63F, 0x1.3p63F}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        fill(a, COUNT, scales[i][0]);
        expect_a_times(*name, scales[i][1], 0);
    }
}

static void an_infinity_stays_an_infinity_and_stays_in_its_row(void **name) {
    fill(a, COUNT, 1);
    for (int i = 0; i < COUNT; i++)
        b[i] = 2;
    a[5] = -INFINITY;
    run(*name, problem_of(TILEMARK_GEMM, SIZE, SIZE, SIZE));
    for (int i = 0; i < COUNT; i++)
        assert_true(i % SIZE == 5 ? c[i] == -INFINITY : isfinite(c[i]));
}

// The harness rounds its tf32 inputs beforehand, so it cannot see this.
static void expect_tf32_to_round_its_inputs(int architecture, const char *name, const char *kernel) {
    const int64_t size = 72;
    const size_t count = size * size;
    float *left = calloc(3 * count, sizeof *left);
    assert_non_null(left);
    float *identity = left + count, *product = identity + count;
    fill(left, count, 1);
    for (int64_t i = 0; i < size; i++)
        identity[i * (size + 1)] = 1;
    tilemark_problem problem = problem_of(TILEMARK_GEMM, size, size, size);
    problem.precision = TILEMARK_TF32;
    problem.a = left;
    problem.b = identity;
    problem.c = product;

    direct variant = open_variant(name, TILEMARK_GEMM);
    const bool is_hopper = variant.device.architecture == 90;
    variant.device.architecture = architecture;
    // A build for sm_90 alone cannot pose as the others.
    const bool is_unbuilt = gpu != DIRECT_HOST && architecture < 90 && direct_declines(&variant, &problem);
    if (is_hopper && !is_unbuilt) {
        tilemark_choice choice = {0};
        assert_null(direct_run(&variant, &problem, &choice));
        assert_non_null(strstr(choice.kernel, kernel));
        for (size_t i = 0; i < count; i++)
            assert_true(fabsf(product[i] - left[i]) <= 0x1p-11F && fmodf(product[i], 0x1p-10F) == 0);
    }
    direct_close(&variant);
    free(left);
    if (!is_hopper)
        skip();
}

static void tf32_rounds_its_inputs_to_the_nearest(void **state) {
    (void)state;
    expect_tf32_to_round_its_inputs(75, "auto", "widened");
    expect_tf32_to_round_its_inputs(80, "tensor", "tensor");
    expect_tf32_to_round_its_inputs(90, "tensor.tf32.wgmma.128x256x32", "tensor 128x256");
    expect_tf32_to_round_its_inputs(90, "tensor.tf32.wgmma.64x32x32.transposed", "tensor");
}

static void expect_the_same_bits_every_time(tilemark_problem problem) {
    const size_t a_count = problem.m * (problem.op == TILEMARK_GEMM ? problem.k : problem.m);
    const size_t b_count = problem.ldb * problem.n, result_count = problem.m * problem.n;
    float *left = malloc((a_count + 2 * b_count + 2 * result_count) * sizeof *left);
    assert_non_null(left);
    float *right = left + a_count, *original = right + b_count, *product = original + b_count,
          *first = product + result_count;
    fill(left, a_count, 1 / (float)problem.m);
    fill(original, b_count, 1);
    problem.a = left;
    problem.b = right;
    problem.c = product;
    problem.diag = TILEMARK_UNIT;
    const void *result = problem.op == TILEMARK_GEMM ? product : right;

    direct variant = open_variant("auto", problem.op);
    for (int repeat = 0; repeat < (gpu == DIRECT_HOST ? 2 : 1000); repeat++) {
        tilemark_choice choice = {0};
        memcpy(right, original, b_count * sizeof *right);
        assert_null(direct_run(&variant, &problem, &choice));
        if (repeat == 0)
            memcpy(first, result, result_count * sizeof *first);
        assert_int_equal(memcmp((const void *)first, result, result_count * sizeof *first), 0);
    }
    direct_close(&variant);
    free(left);
}

static void repeats_give_the_same_bits(void **state) {
    (void)state;
    const int scale = gpu == DIRECT_HOST ? 1 : 4;
    expect_the_same_bits_every_time(problem_of(TILEMARK_GEMM, 33, 17, 2000L * scale));
    expect_the_same_bits_every_time(problem_of(TILEMARK_TRSM, 250L * scale, 9, 0));
    expect_the_same_bits_every_time(problem_of(TILEMARK_TRSM, 100L * scale, 500L * scale, 0));
}

static void auto_needs_no_more_workspace_than_the_operands_and_64_mib(void **state) {
    (void)state;
    direct variant = open_variant("auto", TILEMARK_GEMM);
    variant.device.multiprocessors = 132;
    size_t most = 0;
    for (int trial = 0; trial < 5000; trial++) {
        const int64_t m = (int64_t)exp2(17 * drand48()), n = (int64_t)exp2(17 * drand48()),
                      k = (int64_t)exp2(19 * drand48());
        const tilemark_problem problem = problem_of(TILEMARK_GEMM, m, n, k);
        const size_t bytes = variant.variant->workspace(
            &(tilemark_call){.variant = variant.variant, .device = &variant.device, .problem = &problem});
        assert_in_range(bytes, 0, sizeof(float) * (m * k + k * n + m * n) + (64 << 20));
        most = bytes > most ? bytes : most;
    }
    assert_true(most > 0);
    direct_close(&variant);
}

#define ON(test, variant)                                                                                    \
    { #test " (" variant ")", test, NULL, NULL, variant }
#define ON_EVERY_SPLIT(test) ON(test, "split"), ON(test, "split.fused"), ON(test, "split.mma")

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "cuda") == 0)
        gpu = 0;
    const struct CMUnitTest tests[] = {
        ON_EVERY_SPLIT(a_few_values_far_below_their_rows_keep_their_precision),
        ON_EVERY_SPLIT(whole_columns_far_below_the_rest_keep_their_precision),
        ON_EVERY_SPLIT(the_whole_exponent_range_works),
        ON_EVERY_SPLIT(an_infinity_stays_an_infinity_and_stays_in_its_row),
        cmocka_unit_test(tf32_rounds_its_inputs_to_the_nearest),
        cmocka_unit_test(repeats_give_the_same_bits),
        cmocka_unit_test(auto_needs_no_more_workspace_than_the_operands_and_64_mib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
