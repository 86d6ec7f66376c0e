// Right answers pass, wrong ones fail, and the assessment says where.
#include "bench.h"

#include "new_inputs.h"
#include "random.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static float *answer_at(bench *of, int64_t entry, int64_t row, int64_t column) {
    const tilemark_problem *problem = &of->checker.data.problem;
    return element_of(problem, operations[problem->op].output, of->answer, entry, row, column);
}

// Every orientation of both operations, over more than one tile of the oracle's.
enum { ORIENTATIONS = 8 + 32 };

static tilemark_problem oriented(int index) {
    const bool is_gemm = index < 8;
    tilemark_problem problem = is_gemm ? gemm(270, 35, 260) : trsm(270, 35);
    problem.layout = index & 1, problem.transa = index >> 1 & 1;
    problem.alpha.real = index % 3 ? -0.7 : 2;
    if (is_gemm)
        problem.transb = index >> 2, problem.beta.real = index % 3 ? 1.3 : -1;
    else
        problem.side = index >> 2 & 1, problem.uplo = index >> 3 & 1, problem.diag = index >> 4 & 1;
    if (problem.side == TILEMARK_RIGHT)
        problem.m = 35, problem.n = 270;
    return problem;
}

static void right_answers_pass_on_every_pattern_and_orientation(void **state) {
    (void)state;
    for (int index = 0; index < ORIENTATIONS; index++)
        for (int data = 0; data < pattern_count; data++) {
            const tilemark_problem problem = oriented(index);
            if (checker_declines(&problem, data))
                continue;
            const bool fast = index % 5 < 2;
            bench made = open_bench(problem, data, fast);
            const assessment found = judge(&made);
            if (!found.passed)
                fail_msg("orientation %d, %s data: ratio %g", index, patterns[data].name, found.worst.ratio);
            assert_int_equal(found.fast, fast && !patterns[data].uneven);
            assert_true(made.checker.limit == 0 || found.worst.ratio > 0.1);
            close_bench(&made);
        }
}

static void the_worst_element_is_named_as_the_problem_names_it(void **state) {
    (void)state;
    for (int index = 0; index < ORIENTATIONS; index++) {
        tilemark_problem problem = oriented(index);
        problem.batch = 2;
        bench made = open_bench(problem, PATTERN_UNIFORM, false);
        const int64_t row = problem.m - 3, column = problem.n - 9;
        *answer_at(&made, 1, row, column) += index % 2 ? 0.01F : NAN;
        const assessment found = judge(&made);
        assert_false(found.passed);
        assert_true(found.worst.entry == 1 && found.worst.row == row && found.worst.column == column);
        close_bench(&made);
    }
}

static void the_ratio_is_the_error_over_eps_times_the_bound(void **state) {
    (void)state;
    tilemark_problem problem = gemm(1, 1, 64);
    problem.alpha.real = -2, problem.beta.real = 0.25;
    bench made = open_bench(problem, PATTERN_UNIFORM, false);
    float *const *in = (float *const *)made.checker.data.operands;
    memset(in[OPERAND_A], 0, 64 * sizeof(float));
    in[OPERAND_A][0] = 1, in[OPERAND_A][1] = -1, in[OPERAND_B][0] = 1.75F, in[OPERAND_B][1] = 1.25F,
    in[OPERAND_C][0] = 4;
    // The result is -2 (1.75 - 1.25) + 1 = 0. C counts 1 + sqrt(64) / 8 times, so the bound is 2 (3) + 2 = 8.
    made.answer[0] = 16 * 8 * FLT_EPSILON;
    const assessment on_the_limit = judge(&made);
    assert_true(on_the_limit.passed && on_the_limit.worst.ratio == 16);
    made.answer[0] = -17 * 8 * FLT_EPSILON;
    const assessment over = judge(&made);
    assert_true(!over.passed && over.worst.ratio == 17 && is_zero(over.worst.expected));
    close_bench(&made);
}

static double limit_for(tilemark_problem problem, pattern_id data) {
    bench made = open_bench(problem, data, false);
    close_bench(&made);
    return made.checker.limit;
}

static void limits_follow_the_pattern_and_the_depth(void **state) {
    (void)state;
    assert_true(limit_for(gemm(2, 2, 100), PATTERN_UNIFORM) == 16);
    assert_true(limit_for(gemm(2, 2, 100), PATTERN_POSITIVE) == 26);
    assert_true(limit_for(gemm(2, 2, 100), PATTERN_INTEGER) == 0);
    assert_true(limit_for(trsm(49, 4), PATTERN_CHOLESKY) == 23);
    const tilemark_problem at_the_limit = gemm(4096, 4096, 4096), beyond = gemm(8192, 8192, 8192);
    assert_true(!is_large(&at_the_limit) && is_large(&beyond));
}

// Puts a value in place of the first element of its class, and says whether the answer still passes.
static bool passes_with(tilemark_problem problem, int class, float replacement) {
    bench made = open_bench(problem, PATTERN_SPECIAL, false);
    const size_t count = element_count(&problem, operations[problem.op].output);
    size_t at = 0;
    while (at < count && fpclassify(made.answer[at]) != class)
        at++;
    assert_true(at < count);
    made.answer[at] = replacement;
    const bool passed = judge(&made).passed;
    close_bench(&made);
    return passed;
}

static void special_values_must_be_where_the_oracle_has_them(void **state) {
    (void)state;
    const tilemark_problem problems[] = {gemm(40, 40, 40), trsm(40, 40)};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(passes_with(problems[i], FP_NAN, INFINITY), problems[i].op == TILEMARK_TRSM);
        assert_true(passes_with(problems[i], FP_ZERO, -0.0F));
        assert_false(passes_with(problems[i], FP_NAN, 1));
        assert_false(passes_with(problems[i], FP_INFINITE, FLT_MAX));
        assert_false(passes_with(problems[i], FP_NORMAL, INFINITY));
        assert_false(passes_with(problems[i], FP_SUBNORMAL, 0));
    }
    assert_false(passes_with(problems[0], FP_ZERO, FLT_TRUE_MIN));
}

static void alpha_zero_must_give_zeros(void **state) {
    (void)state;
    tilemark_problem problem = trsm(5, 5);
    problem.alpha.real = 0;
    bench made = open_bench(problem, PATTERN_UNIFORM, true);
    assert_true(judge(&made).passed);
    made.answer[7] = FLT_TRUE_MIN;
    assert_false(judge(&made).passed);
    close_bench(&made);
}

// An error of `size` in one element after another, most of them outside the panels.
static void assert_fast_check_finds(tilemark_problem problem, pattern_id data, float size) {
    bench made = open_bench(problem, data, true);
    assert_true(judge(&made).passed);
    for (uint64_t i = 0; i < 12; i++) {
        const int64_t row = (int64_t)(random_bits(1, i) % (uint64_t)problem.m);
        const int64_t column = (int64_t)(random_bits(2, i) % (uint64_t)problem.n);
        float *element = answer_at(&made, 0, row, column);
        const float right = *element;
        *element += size;
        const assessment found = judge(&made);
        assert_true(found.fast && !found.passed);
        assert_true(isnan(size) || (found.worst.row == row && found.worst.column == column));
        *element = right;
    }
    close_bench(&made);
}

static void the_fast_check_finds_one_wrong_element_anywhere(void **state) {
    (void)state;
    // The bound of uniform data is k / 4, so this is a test ratio of 100.
    assert_fast_check_finds(gemm(600, 500, 128), PATTERN_UNIFORM, 100 * FLT_EPSILON * 128 / 4);
    assert_fast_check_finds(gemm(600, 500, 16), PATTERN_INTEGER, 0x1p-19F);
    assert_fast_check_finds(gemm(600, 500, 16), PATTERN_UNIFORM, NAN);
    assert_fast_check_finds(trsm(400, 300), PATTERN_UNIFORM, 1e-4F);
    assert_fast_check_finds(trsm(400, 300), PATTERN_UNIFORM, NAN);
}

static void the_fast_check_searches_every_matrix_of_a_batch(void **state) {
    (void)state;
    tilemark_problem problems[] = {gemm(300, 200, 70), trsm(300, 200)};
    for (int op = 0; op < 2; op++) {
        problems[op].batch = 3;
        bench made = open_bench(problems[op], PATTERN_UNIFORM, true);
        for (int entry = 0; entry < 3; entry++) {
            float *element = answer_at(&made, entry, 270 - entry, 50 + 50 * entry);
            const float kept = *element;
            *element += 0.01F;
            const assessment found = judge(&made);
            assert_true(!found.passed && found.fast && found.worst.entry == entry);
            *element = kept;
        }
        assert_true(judge(&made).passed);
        close_bench(&made);
    }
}

static void the_fast_check_compares_everything_when_it_has_too_many_suspects(void **state) {
    (void)state;
    tilemark_problem problem = gemm(600, 100, 16);
    problem.alpha.real = 2e38; // Many results overflow, and spoil the projections that they are in.
    bench made = open_bench(problem, PATTERN_UNIFORM, true);
    const assessment found = judge(&made);
    assert_true(found.passed && !found.fast);
    close_bench(&made);
}

static void redraw_inputs(bench *of, uint64_t old_key, uint64_t key) {
    const dataset *data = &of->checker.data;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        const redrawing how = redrawing_for(data, which, old_key, key);
        uint32_t *numbers = data->operands[which];
        for (size_t i = 0; numbers && i < how.count; i++)
            numbers[i] = (uint32_t)redrawn(&how, i, numbers[i]);
    }
    checker_renew(&of->checker, false);
}

static void new_inputs_have_a_new_answer_within_the_same_limit(void **state) {
    (void)state;
    for (int index = 0; index < ORIENTATIONS; index++)
        for (int data = 0; data < pattern_count; data++) {
            const tilemark_problem problem = oriented(index);
            if (checker_declines(&problem, data))
                continue;
            bench made = open_bench(problem, data, false);
            redraw_inputs(&made, SEED_INPUTS, 7);
            assert_false(judge(&made).passed);
            compute(&problem, made.checker.data.operands, made.answer);
            assert_true(judge(&made).passed);
            close_bench(&made);
        }
}

static void new_inputs_depend_on_their_key_and_not_on_those_before(void **state) {
    (void)state;
    for (int data = 0; data < pattern_count; data++) {
        const tilemark_problem problem = oriented(patterns[data].gemm_only ? 0 : ORIENTATIONS - 1 - data);
        bench direct = open_bench(problem, data, false), roundabout = open_bench(problem, data, false);
        redraw_inputs(&direct, SEED_INPUTS, 7);
        redraw_inputs(&roundabout, SEED_INPUTS, 9);
        redraw_inputs(&roundabout, 9, 7);
        for (operand which = OPERAND_A; which <= OPERAND_B; which++)
            assert_memory_equal(direct.checker.data.operands[which], roundabout.checker.data.operands[which],
                                sizeof(float) * element_count(&problem, which));
        close_bench(&direct);
        close_bench(&roundabout);
    }
}

static void new_inputs_keep_their_pattern(void **state) {
    (void)state;
    tilemark_problem problem = gemm(40, 40, 40);
    problem.precision = TILEMARK_TF32;
    for (int data = 0; data < PATTERN_CHOLESKY; data++) {
        bench before = open_bench(problem, data, false), after = open_bench(problem, data, false);
        redraw_inputs(&after, SEED_INPUTS, 7);
        for (size_t i = 0; i < element_count(&problem, OPERAND_A); i++) {
            const float old = ((float *)before.checker.data.operands[OPERAND_A])[i],
                        new = ((float *)after.checker.data.operands[OPERAND_A])[i];
            assert_int_equal(fpclassify(old), fpclassify(new));
            assert_true(!isnormal(old) || (fabsf(new / old) > 0.8 && fabsf(new / old) < 1.25));
            assert_true(!isfinite(old) || rounded_to(precisions[TILEMARK_TF32].factors, new) == new);
            assert_true(data != PATTERN_POSITIVE || new >= 0);
            assert_true(data != PATTERN_INTEGER || fabsf(new) == fabsf(old));
        }
        close_bench(&before);
        close_bench(&after);
    }
}

// One element, of alpha (a b + c d).
static bool product_passes(double alpha, float a, float b, float c, float d, float answer) {
    tilemark_problem problem = gemm(1, 1, 2);
    problem.alpha.real = alpha;
    bench made = open_bench(problem, PATTERN_SPECIAL, false);
    float *const *in = (float *const *)made.checker.data.operands;
    in[OPERAND_A][0] = a, in[OPERAND_B][0] = b, in[OPERAND_A][1] = c, in[OPERAND_B][1] = d;
    made.answer[0] = answer;
    const bool passed = judge(&made).passed;
    close_bench(&made);
    return passed;
}

static void infinities_are_told_apart_unless_the_order_of_the_sum_could_matter(void **state) {
    (void)state;
    assert_true(product_passes(-1, INFINITY, 2, 1, 1, -INFINITY));
    assert_false(product_passes(-1, INFINITY, 2, 1, 1, INFINITY));
    assert_false(product_passes(-1, INFINITY, 2, 1, 1, NAN));
    assert_false(product_passes(1, INFINITY, 2, INFINITY, -1, INFINITY));
    assert_true(product_passes(1, INFINITY, 2, 0x1p100F, -0x1p100F, NAN));
    assert_true(product_passes(0.25, INFINITY, FLT_TRUE_MIN, 1, 1, NAN));
    assert_false(product_passes(1, INFINITY, FLT_TRUE_MIN, 1, 1, NAN));
}

static void a_kernel_may_add_each_term_into_c_but_may_not_lose_one(void **state) {
    (void)state;
    tilemark_problem problem = gemm(512, 512, 512);
    problem.alpha.real = 0.001, problem.beta.real = 1;
    bench made = open_bench(problem, PATTERN_UNIFORM, false);
    float *const *in = (float *const *)made.checker.data.operands;
    for (int depth = 511; depth <= 512; depth++) {
        memcpy(made.answer, in[OPERAND_C], sizeof(float) * 512 * 512);
        for (int j = 0; j < 512; j++)
            for (int l = 0; l < depth; l++)
                for (int i = 0; i < 512; i++)
                    made.answer[i + 512 * j] +=
                        0.001F * in[OPERAND_B][l + 512 * j] * in[OPERAND_A][i + 512 * l];
        assert_int_equal(judge(&made).passed, depth == 512);
    }
    close_bench(&made);
}

int run_judging_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_answers_pass_on_every_pattern_and_orientation),
        cmocka_unit_test(the_worst_element_is_named_as_the_problem_names_it),
        cmocka_unit_test(the_ratio_is_the_error_over_eps_times_the_bound),
        cmocka_unit_test(limits_follow_the_pattern_and_the_depth),
        cmocka_unit_test(special_values_must_be_where_the_oracle_has_them),
        cmocka_unit_test(alpha_zero_must_give_zeros),
        cmocka_unit_test(the_fast_check_finds_one_wrong_element_anywhere),
        cmocka_unit_test(the_fast_check_searches_every_matrix_of_a_batch),
        cmocka_unit_test(the_fast_check_compares_everything_when_it_has_too_many_suspects),
        cmocka_unit_test(new_inputs_have_a_new_answer_within_the_same_limit),
        cmocka_unit_test(new_inputs_depend_on_their_key_and_not_on_those_before),
        cmocka_unit_test(new_inputs_keep_their_pattern),
        cmocka_unit_test(infinities_are_told_apart_unless_the_order_of_the_sum_could_matter),
        cmocka_unit_test(a_kernel_may_add_each_term_into_c_but_may_not_lose_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
