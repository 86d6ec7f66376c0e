// The data patterns are what the manual says they are.
#include "bench.h"

#include "random.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const float *values_of(const bench *from, operand which) { return from->checker.data.operands[which]; }

static float stored(const bench *from, operand which, int64_t row, int64_t column) {
    return *element_of(&from->checker.data.problem, which, from->checker.data.operands[which], 0, row,
                       column);
}

typedef struct census {
    double mean, mean_square, least, most; // Of the finite values; the last two of nonzero magnitudes.
    int zeros, subnormals, infinities, nans;
} census;

static census take_census(const float *values, size_t count) {
    census found = {.least = INFINITY};
    for (size_t i = 0; i < count; i++) {
        const float value = values[i];
        found.zeros += value == 0;
        found.subnormals += fpclassify(value) == FP_SUBNORMAL;
        found.infinities += isinf(value) != 0;
        found.nans += isnan(value) != 0;
        if (!isfinite(value) || value == 0)
            continue;
        found.mean += value / (double)count;
        found.mean_square += (double)value * value / (double)count;
        found.least = fmin(found.least, fabsf(value));
        found.most = fmax(found.most, fabsf(value));
    }
    return found;
}

static census census_of_a(pattern_id data) {
    bench made = open_bench(gemm(300, 1, 300), data, false);
    const census found = take_census(values_of(&made, OPERAND_A), (size_t)300 * 300);
    close_bench(&made);
    return found;
}

static void each_distribution_has_its_moments(void **state) {
    (void)state;
    const struct {
        pattern_id data;
        double mean, mean_square, most;
    } expected[] = {{PATTERN_UNIFORM, 0, 1 / 3.0, 1},
                    {PATTERN_NORMAL, 0, 1, 6},
                    {PATTERN_POSITIVE, 0.5, 1 / 3.0, 1},
                    {PATTERN_INTEGER, 0, 2 / 3.0, 1}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        const census found = census_of_a(expected[i].data);
        assert_true(fabs(found.mean - expected[i].mean) < 0.015);
        assert_true(fabs(found.mean_square / expected[i].mean_square - 1) < 0.02);
        assert_true(found.most <= expected[i].most && found.most > expected[i].most / 2);
    }
}

static void wide_data_span_eighty_binades(void **state) {
    (void)state;
    const census found = census_of_a(PATTERN_WIDE);
    assert_true(found.most > 0x1p39 && found.most <= 0x1p40 && found.least < 0x1p-40);
}

static void special_data_hold_every_kind_and_leave_most_results_finite(void **state) {
    (void)state;
    const census inputs = census_of_a(PATTERN_SPECIAL);
    assert_true(inputs.zeros >= 300 && inputs.subnormals > 0 && inputs.infinities > 0 && inputs.nans > 0);
    assert_true(inputs.most > 0x1p99);

    bench made = open_bench(gemm(100, 100, 100), PATTERN_SPECIAL, false);
    const census results = take_census(made.answer, (size_t)100 * 100);
    assert_in_range(results.infinities + results.nans, 500, 1500);
    assert_true(results.subnormals > 0 && results.zeros > 0 && results.most < 100);
    close_bench(&made);
}

static void data_depend_on_the_seed_and_differ_between_operands_and_matrices(void **state) {
    (void)state;
    tilemark_problem problem = gemm(20, 20, 20);
    problem.batch = 2;
    const size_t bytes = sizeof(float[20][20]);
    bench first = open_bench(problem, PATTERN_UNIFORM, false),
          second = open_bench(problem, PATTERN_UNIFORM, false);
    const float *a = values_of(&first, OPERAND_A);
    assert_memory_equal(a, values_of(&second, OPERAND_A), 2 * bytes);
    assert_memory_not_equal(a, values_of(&first, OPERAND_B), bytes);
    assert_memory_not_equal(a, a + bytes / sizeof *a, bytes);

    const dataset reseeded = tight_dataset(problem, PATTERN_UNIFORM, 2);
    checker_open(&second.checker, &reseeded, false, second.memory);
    assert_memory_not_equal(a, values_of(&second, OPERAND_A), bytes);
    close_bench(&first);
    close_bench(&second);
}

// A stored result is a baseline only while its case has the same data.
static void f32_data_are_those_of_every_release(void **state) {
    (void)state;
    uint64_t hash = 0;
    for (int i = 0; i < 2 * (PATTERN_CHOLESKY + 1); i++) {
        tilemark_problem problem = i % 2 ? trsm(40, 33) : gemm(40, 33, 35);
        problem.beta.real = 1, problem.transa = TILEMARK_TRANS, problem.batch = 2;
        bench made = open_bench(problem, i / 2, false);
        for (operand which = OPERAND_A; (int)which < operations[problem.op].operands; which++)
            for (size_t at = 0; at < element_count(&problem, which); at++) {
                uint32_t bits;
                memcpy(&bits, &values_of(&made, which)[at], sizeof bits);
                hash = random_bits(hash, bits);
            }
        close_bench(&made);
    }
    assert_int_equal(hash, 0xc84ae9fa5a65e2f4U);
}

static void operands_that_must_not_be_read_have_no_data(void **state) {
    (void)state;
    tilemark_problem problem = gemm(4, 4, 4);
    bench made = open_bench(problem, PATTERN_UNIFORM, false);
    assert_null(values_of(&made, OPERAND_C));
    close_bench(&made);

    problem.alpha.real = 0;
    problem.beta.real = 1;
    made = open_bench(problem, PATTERN_UNIFORM, false);
    assert_true(!values_of(&made, OPERAND_A) && !values_of(&made, OPERAND_B) && values_of(&made, OPERAND_C));
    close_bench(&made);
}

static void a_triangle_is_scaled_and_the_rest_is_poison(void **state) {
    (void)state;
    enum { ORDER = 100 };
    for (int variation = 0; variation < 8; variation++) {
        tilemark_problem problem = trsm(ORDER, 1);
        problem.uplo = variation & 1, problem.diag = variation >> 1 & 1, problem.transa = variation >> 2;
        bench made = open_bench(problem, PATTERN_UNIFORM, false);
        for (int64_t i = 0; i < ORDER; i++) {
            const float diagonal = fabsf(stored(&made, OPERAND_A, i, i));
            assert_true(problem.diag == TILEMARK_UNIT ? isnan(diagonal) : diagonal >= 1 && diagonal <= 2);
            for (int64_t j = 0; j < i; j++) {
                const float below = stored(&made, OPERAND_A, i, j), above = stored(&made, OPERAND_A, j, i);
                assert_true(isnan(problem.uplo == TILEMARK_LOWER ? above : below));
                assert_true(fabsf(problem.uplo == TILEMARK_LOWER ? below : above) <= 0.1F);
            }
        }
        close_bench(&made);
    }
}

static void the_cholesky_factor_multiplies_back_to_its_kernel_matrix(void **state) {
    (void)state;
    enum { ORDER = 300 };
    bench made = open_bench(trsm(ORDER, 1), PATTERN_CHOLESKY, false);
    for (int64_t i = 0; i < ORDER; i++)
        for (int64_t j = 0; j <= i; j++) {
            double product = 0;
            for (int64_t l = 0; l <= j; l++)
                product += (double)stored(&made, OPERAND_A, i, l) * stored(&made, OPERAND_A, j, l);
            const double distance = 8.0 * (double)(i - j) / (ORDER - 1);
            assert_true(fabs(product - exp(-distance * distance) - (i == j) * 1e-6) < 2 * FLT_EPSILON);
        }
    assert_true(stored(&made, OPERAND_A, ORDER - 1, ORDER - 1) < 2e-3);
    close_bench(&made);
}

static void integer_data_are_exact_only_while_the_scalars_and_sums_fit(void **state) {
    (void)state;
    const struct {
        double alpha, beta;
        int64_t k;
        bool exact;
    } cases[] = {{1, 0, 11528, true},    {-2.5, 0.25, 1000, true}, {0, 0, 8, true},
                 {0.7, 0, 8, false},     {1, 1.3, 8, false},       {1, 0x1p-20, 1000, false},
                 {1, 0, 1 << 24, false}, {0x1p-140, 0, 8, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tilemark_problem problem = gemm(1, 1, cases[i].k);
        problem.alpha.real = cases[i].alpha, problem.beta.real = cases[i].beta;
        const dataset data = dataset_for(&problem, PATTERN_INTEGER, 1);
        assert_int_equal(is_exact(&data), cases[i].exact);
    }
}

static void flops_count_batches_and_complex_arithmetic(void **state) {
    (void)state;
    tilemark_problem product = gemm(2, 3, 5), solve = trsm(2, 3);
    assert_true(problem_flops(&product) == 60 && problem_flops(&solve) == 12);
    product.precision = TILEMARK_C32, product.batch = 7, solve.side = TILEMARK_RIGHT;
    assert_true(problem_flops(&product) == 60 * 4 * 7 && problem_flops(&solve) == 18);
}

int run_data_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_distribution_has_its_moments),
        cmocka_unit_test(wide_data_span_eighty_binades),
        cmocka_unit_test(special_data_hold_every_kind_and_leave_most_results_finite),
        cmocka_unit_test(data_depend_on_the_seed_and_differ_between_operands_and_matrices),
        cmocka_unit_test(f32_data_are_those_of_every_release),
        cmocka_unit_test(operands_that_must_not_be_read_have_no_data),
        cmocka_unit_test(a_triangle_is_scaled_and_the_rest_is_poison),
        cmocka_unit_test(the_cholesky_factor_multiplies_back_to_its_kernel_matrix),
        cmocka_unit_test(integer_data_are_exact_only_while_the_scalars_and_sums_fit),
        cmocka_unit_test(flops_count_batches_and_complex_arithmetic)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
