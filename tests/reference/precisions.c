// Each precision's formats, data and limit are what the manual says they are.
#include "bench.h"

#include "limit.h"
#include "oracle.h"
#include "random.h"

#include <complex.h>
#include <float.h>
#include <stdlib.h>

// ---- Formats ----

static uint16_t code_of(tilemark_precision type, double value) {
    uint16_t code = 0;
    precisions[type].stored->store(&code, &value, 1);
    return code;
}

static double value_of(tilemark_precision type, uint16_t code) {
    double value;
    precisions[type].stored->load(&value, &code, 1);
    return value;
}

static void sixteen_bit_codes_are_the_standard_ones(void **state) {
    (void)state;
    const struct {
        tilemark_precision type;
        uint16_t code;
        double value;
    } known[] = {{TILEMARK_F16, 0x3C00, 1},           {TILEMARK_F16, 0xC100, -2.5},
                 {TILEMARK_F16, 0x7BFF, 65504},       {TILEMARK_F16, 0x0001, 0x1p-24},
                 {TILEMARK_F16, 0xFC00, -INFINITY},   {TILEMARK_BF16, 0x3F80, 1},
                 {TILEMARK_BF16, 0xC020, -2.5},       {TILEMARK_BF16, 0x0001, 0x1p-133},
                 {TILEMARK_BF16, 0x7F7F, 0x1.FEp127}, {TILEMARK_BF16, 0x7F80, INFINITY}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        assert_int_equal(code_of(known[i].type, known[i].value), known[i].code);
        assert_true(value_of(known[i].type, known[i].code) == known[i].value);
    }
    assert_true(code_of(TILEMARK_F16, 65519) == 0x7BFF && code_of(TILEMARK_F16, 65520) == 0x7C00);
    assert_true(code_of(TILEMARK_BF16, DBL_MAX) == 0x7F80);
}

static void eight_bit_codes_are_the_standard_ones(void **state) {
    (void)state;
    const struct {
        tilemark_precision type;
        uint16_t code;
        double value;
    } known[] = {
        {TILEMARK_E4M3, 0x38, 1},     {TILEMARK_E4M3, 0xC2, -2.5},    {TILEMARK_E4M3, 0x78, 256},
        {TILEMARK_E4M3, 0x7E, 448},   {TILEMARK_E4M3, 0x01, 0x1p-9},  {TILEMARK_E5M2, 0x3C, 1},
        {TILEMARK_E5M2, 0x7B, 57344}, {TILEMARK_E5M2, 0x01, 0x1p-16}, {TILEMARK_E5M2, 0xFC, -INFINITY},
        {TILEMARK_I8, 0x80, -128},    {TILEMARK_I8, 0x7F, 127}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        assert_int_equal(code_of(known[i].type, known[i].value), known[i].code);
        assert_true(value_of(known[i].type, known[i].code) == known[i].value);
    }
    assert_true(isnan(value_of(TILEMARK_E4M3, 0x7F)) && code_of(TILEMARK_E4M3, NAN) == 0x7F);
    assert_true(code_of(TILEMARK_E4M3, 479) == 0x7E && code_of(TILEMARK_E4M3, -INFINITY) == 0xFE);
    assert_true(code_of(TILEMARK_I8, 1e9) == 0x7F && code_of(TILEMARK_I8, NAN) == 0x80);
}

static void storing_rounds_to_the_nearest_and_ties_to_even(void **state) {
    (void)state;
    for (tilemark_precision type = TILEMARK_F16; type <= TILEMARK_BF16; type++) {
        assert_true(isnan(value_of(type, code_of(type, NAN))));
        for (int code = 0; isfinite(value_of(type, code + 1)); code++) {
            const double middle = (value_of(type, code) + value_of(type, code + 1)) / 2;
            assert_int_equal(code_of(type, nextafter(middle, 0)), code);
            assert_int_equal(code_of(type, middle), code + code % 2);
            assert_int_equal(code_of(type, -nextafter(middle, INFINITY)), 0x8000 + code + 1);
        }
    }
}

static void poison_is_nan_in_every_floating_point_precision(void **state) {
    (void)state;
    for (int type = 0; type < TILEMARK_I8; type++) {
        const number_format *format = precisions[type].stored;
        const uint32_t words[] = {format->poison, format->poison, format->poison, format->poison};
        double values[2];
        format->load(values, memcpy(&(double[2]){0}, words, sizeof words), 2);
        assert_true(isnan(values[0]) && isnan(values[1]));
    }
}

// ---- A GEMM of any precision, without transposes ----

typedef struct product {
    checker checker;
    void *memory;
    matrix a, b, answer;
} product;

static long double complex number_at(const matrix *in, int64_t row, int64_t column) {
    const tilemark_scalar z = read_element(in, 0, row, column);
    return z.real + z.imag * I;
}

// The answer with next to no error but its last rounding, from the first `depth` terms.
static void work_out(product *self, int64_t depth) {
    for (int64_t j = 0; j < self->answer.columns; j++)
        for (int64_t i = 0; i < self->answer.rows; i++) {
            long double complex sum = 0;
            for (int64_t l = 0; l < depth; l++)
                sum += number_at(&self->a, i, l) * number_at(&self->b, l, j);
            write_element(&self->answer, 0, i, j,
                          (tilemark_scalar){(double)creall(sum), (double)cimagl(sum)});
        }
}

static product open_product(tilemark_precision type, tilemark_problem problem, pattern_id data, bool fast) {
    problem.precision = type;
    const dataset wanted = tight_dataset(problem, data, 1);
    product made = {.memory = aligned_alloc(64, (size_t)checker_bytes(&wanted, fast))};
    checker_open(&made.checker, &wanted, fast, made.memory);
    made.answer = stored_matrix(&problem, OPERAND_C, made.checker.staging);
    const equation of = gemm_oracle.equation_for(&made.checker.data, &made.answer);
    made.a = of.left, made.b = of.right;
    work_out(&made, problem.k);
    return made;
}

static assessment assess(product *self) { return checker_assess(&self->checker, self->answer.data); }

// Gives a 1 x 1 product these terms, and says whether that answer passes.
static bool passes(tilemark_precision type, pattern_id data, const double *terms, int count, double answer) {
    product made = open_product(type, gemm(1, 1, count), data, false);
    for (int l = 0; l < count; l++) {
        write_element(&made.a, 0, 0, l, (tilemark_scalar){terms[l], 0});
        write_element(&made.b, 0, l, 0, (tilemark_scalar){1, 0});
    }
    write_element(&made.answer, 0, 0, 0, (tilemark_scalar){answer, 0});
    const bool passed = assess(&made).passed;
    free(made.memory);
    return passed;
}

// ---- Data ----

static void tf32_factors_have_eleven_digits(void **state) {
    (void)state;
    product made = open_product(TILEMARK_TF32, gemm(64, 1, 64), PATTERN_SPECIAL, false);
    uint32_t any = 0;
    for (size_t i = 0; i < 64 * 64; i++)
        any |= ((const uint32_t *)made.a.data)[i];
    assert_int_equal(any & 0x3FFF, 0x2000);
    free(made.memory);
}

static void long_positive_sums_stay_within_f16(void **state) {
    (void)state;
    product made = open_product(TILEMARK_F16, gemm(1, 1, 300000), PATTERN_POSITIVE, false);
    assert_in_range((int64_t)fmin(1e6, read_element(&made.answer, 0, 0, 0).real), 4096, 32768);
    free(made.memory);
}

// GCC 12.2 compiles a pair of casts to float and back to nothing.
static void scalars_are_rounded_to_the_accumulator(void **state) {
    (void)state;
    for (int type = 0; type < TILEMARK_I8; type++) {
        const tilemark_scalar held = rounded_scalar(&precisions[type], (tilemark_scalar){1.3, -0.7});
        if (type == TILEMARK_F64 || type == TILEMARK_C64)
            assert_true(held.real == 1.3 && held.imag == -0.7);
        else
            assert_true(held.real == 0x1.4CCCCCp0 && held.imag == -0x1.666666p-1);
    }
}

// ---- Assessments ----

static void a_huge_scalar_is_declined_before_it_can_blind_the_check(void **state) {
    (void)state;
    for (int type = 0; type < precision_count; type++)
        for (pattern_id data = PATTERN_UNIFORM; data <= PATTERN_SPECIAL; data++) {
            tilemark_problem problem = gemm(4, 4, 500);
            problem.precision = type;
            problem.alpha.real = ldexp(1, precisions[type].accumulator->max_exponent - 1);
            assert_int_equal(checker_declines(&problem, data) != NULL, sums_in_double(&precisions[type]));
            if (!sums_in_double(&precisions[type]))
                continue;
            while (checker_declines(&problem, data))
                problem.alpha.real /= 2;
            assert_true(problem.alpha.real > 1e50);
            product made = open_product(type, problem, data, false);
            work_out(&made, 0);
            const assessment zeros = assess(&made);
            assert_true(!zeros.passed && zeros.worst.ratio > 1e9);
            free(made.memory);
        }
}

static void every_pattern_passes_a_right_answer_and_fails_a_lost_term(void **state) {
    (void)state;
    for (int type = 0; type < precision_count; type++)
        for (pattern_id data = PATTERN_UNIFORM; data <= PATTERN_SPECIAL; data++) {
            product made = open_product(type, gemm(33, 32, 71), data, false);
            const assessment right = assess(&made);
            work_out(&made, 70);
            if (!right.passed || !(right.relative_error < 0.01) || assess(&made).passed)
                fail_msg("%s on %s data", precisions[type].name, patterns[data].name);
            free(made.memory);
        }
}

static double limit_of(tilemark_precision type, pattern_id data) {
    tilemark_problem problem = gemm(1, 1, 400);
    problem.precision = type;
    const dataset wanted = dataset_for(&problem, data, 1);
    return error_limit(&wanted);
}

static void only_tensor_precisions_are_allowed_truncation(void **state) {
    (void)state;
    for (int type = 0; type < TILEMARK_E4M3; type++) {
        const bool truncates = type == TILEMARK_TF32 || type == TILEMARK_F16 || type == TILEMARK_BF16;
        assert_true(limit_of(type, PATTERN_UNIFORM) == (truncates ? 26 : 16));
        assert_true(limit_of(type, PATTERN_NORMAL) == (truncates ? 46 : 36));
        assert_true(limit_of(type, PATTERN_POSITIVE) == (truncates ? 136 : 36));
        assert_true(limit_of(type, PATTERN_INTEGER) == 0);
    }
}

static void the_other_limits_are_those_of_the_manual(void **state) {
    (void)state;
    assert_true(limit_of(TILEMARK_F32, PATTERN_CONSTANT) == 136 &&
                limit_of(TILEMARK_C32, PATTERN_CONSTANT) == 236);
    assert_true(limit_of(TILEMARK_F16, PATTERN_CONSTANT) == 236 &&
                limit_of(TILEMARK_F64, PATTERN_GRADED) == 36);
    assert_true(limit_of(TILEMARK_F32, PATTERN_DECAYING) == 36 + 400 / 256.0);
    assert_true(limit_of(TILEMARK_E4M3, PATTERN_POSITIVE) == 136 + 80 * 1024);
    assert_in_range(limit_of(TILEMARK_E5M2, PATTERN_UNIFORM), 2495, 2496);
    assert_true(limit_of(TILEMARK_E4M3, PATTERN_INTEGER) == 0);
    for (int data = 0; data < pattern_count; data++)
        assert_true(limit_of(TILEMARK_I8, data) == 0);
}

static void a_narrow_result_may_round_once(void **state) {
    (void)state;
    // Between 2048 and 4096, f16 holds the even numbers.
    const double tie[] = {2048, 1}, clear[] = {2048, 1.125}, below_binade[] = {2047, 0.25};
    assert_true(passes(TILEMARK_F16, PATTERN_UNIFORM, clear, 2, 2050));
    assert_false(passes(TILEMARK_F16, PATTERN_UNIFORM, clear, 2, 2048));
    assert_false(passes(TILEMARK_F16, PATTERN_UNIFORM, below_binade, 2, 2048));
    assert_true(passes(TILEMARK_F16, PATTERN_UNIFORM, tie, 2, 2050));
    // An exact sum has one right rounding.
    assert_true(passes(TILEMARK_F16, PATTERN_INTEGER, tie, 2, 2048));
    assert_false(passes(TILEMARK_F16, PATTERN_INTEGER, tie, 2, 2050));
}

static void f16_overflows_where_a_right_sum_could(void **state) {
    (void)state;
    const double under[] = {65504, 8}, brink[] = {65504, 15.99}, over[] = {65504, 24};
    assert_false(passes(TILEMARK_F16, PATTERN_UNIFORM, under, 2, INFINITY));
    assert_true(passes(TILEMARK_F16, PATTERN_UNIFORM, brink, 2, INFINITY));
    assert_true(passes(TILEMARK_F16, PATTERN_UNIFORM, brink, 2, 65504));
    assert_true(passes(TILEMARK_F16, PATTERN_UNIFORM, over, 2, INFINITY));
    assert_false(passes(TILEMARK_F16, PATTERN_UNIFORM, over, 2, -INFINITY));
    assert_false(passes(TILEMARK_F16, PATTERN_UNIFORM, over, 2, 65504));
}

static void long_double_settles_a_near_miss_in_f64(void **state) {
    (void)state;
    // The sum is 1 + 0.4 eps, which a double holds as 1. Its errors are 16.4 and 15.6 eps, not 16.
    const double terms[] = {1, 0.4 * DBL_EPSILON};
    assert_false(passes(TILEMARK_F64, PATTERN_UNIFORM, terms, 2, 1 - 16 * DBL_EPSILON));
    assert_true(passes(TILEMARK_F64, PATTERN_UNIFORM, terms, 2, 1 + 16 * DBL_EPSILON));
}

static void the_fast_check_finds_one_wrong_element_in_every_precision(void **state) {
    (void)state;
    enum { ROWS = 300, COLUMNS = 200, DEPTH = 9 };
    for (int type = 0; type < precision_count; type++) {
        const precision *of = &precisions[precisions[type].result];
        // A test ratio of 100, 64 units in the last place of a narrow result of 1, or the least integer.
        const double error = is_integer(of) ? 1
                             : has_narrow_result(of)
                                 ? 64 * epsilon(of->stored)
                                 : 100 * epsilon(of->stored) * DEPTH / 4 * of->parts * of->parts;
        product made = open_product(type, gemm(ROWS, COLUMNS, DEPTH), PATTERN_UNIFORM, true);
        const assessment right = assess(&made);
        assert_true(right.passed && right.fast);
        for (uint64_t i = 0; i < 4; i++) {
            const int64_t row = (int64_t)(random_bits(1, i) % ROWS),
                          column = (int64_t)(random_bits(2, i) % COLUMNS);
            const tilemark_scalar kept = read_element(&made.answer, 0, row, column);
            const tilemark_scalar added = {of->parts == 1 ? error : 0, of->parts == 1 ? 0 : error};
            write_element(&made.answer, 0, row, column, plus(kept, added));
            const assessment found = assess(&made);
            if (found.passed || found.worst.row != row || found.worst.column != column)
                fail_msg("%s: the worst ratio found was %g", of->name, found.worst.ratio);
            write_element(&made.answer, 0, row, column, kept);
        }
        free(made.memory);
    }
}

int run_precision_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_bit_codes_are_the_standard_ones),
        cmocka_unit_test(storing_rounds_to_the_nearest_and_ties_to_even),
        cmocka_unit_test(eight_bit_codes_are_the_standard_ones),
        cmocka_unit_test(poison_is_nan_in_every_floating_point_precision),
        cmocka_unit_test(tf32_factors_have_eleven_digits),
        cmocka_unit_test(long_positive_sums_stay_within_f16),
        cmocka_unit_test(scalars_are_rounded_to_the_accumulator),
        cmocka_unit_test(a_huge_scalar_is_declined_before_it_can_blind_the_check),
        cmocka_unit_test(every_pattern_passes_a_right_answer_and_fails_a_lost_term),
        cmocka_unit_test(only_tensor_precisions_are_allowed_truncation),
        cmocka_unit_test(the_other_limits_are_those_of_the_manual),
        cmocka_unit_test(a_narrow_result_may_round_once),
        cmocka_unit_test(f16_overflows_where_a_right_sum_could),
        cmocka_unit_test(long_double_settles_a_near_miss_in_f64),
        cmocka_unit_test(the_fast_check_finds_one_wrong_element_in_every_precision)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
