// Right answers pass, wrong ones fail, and the assessment says where.
#include "bench.h"

#include "last_call.h"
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
    tilemark_problem problem = gemm(1, 1, 2);
    problem.alpha.real = -2, problem.beta.real = 0.5;
    bench made = open_bench(problem, PATTERN_UNIFORM, false);
    float *const *in = (float *const *)made.checker.data.operands;
    in[OPERAND_A][0] = 1, in[OPERAND_A][1] = -1, in[OPERAND_B][0] = 2, in[OPERAND_B][1] = 1,
    in[OPERAND_C][0] = 4;
    // The result is -2 (2 - 1) + 2 = 0, and the bound is 2 (2 + 1) + 2 = 8.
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
        assert_true(passes_with(problems[i], FP_NAN, INFINITY));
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

// Answers the changed inputs, but for one operand that stays as it was, and maps the answer back.
static void answer_last_call(bench *of, operand stale) {
    const dataset *data = &of->checker.data;
    void *changed[OPERAND_COUNT] = {0}, *given[OPERAND_COUNT];
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        if (data->operands[which] && which != stale) {
            changed[which] = malloc(sizeof(float) * element_count(&data->problem, which));
            change_operand(data, which, changed[which]);
        }
        given[which] = changed[which] ? changed[which] : data->operands[which];
    }
    compute(&data->problem, given, of->answer);
    undo_change(data, of->answer);
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        free(changed[which]);
}

static void the_last_answer_follows_from_the_first_unless_an_operand_is_stale(void **state) {
    (void)state;
    for (int index = 0; index < ORIENTATIONS; index++) {
        bench made = open_bench(oriented(index), PATTERN_UNIFORM, false);
        const dataset *data = &made.checker.data;
        const uint64_t first = answer_fingerprint(data, made.answer);
        answer_last_call(&made, OPERAND_COUNT);
        assert_int_equal(answer_fingerprint(data, made.answer), first);
        for (operand stale = OPERAND_A; (int)stale < operations[data->problem.op].operands; stale++) {
            answer_last_call(&made, stale);
            assert_int_not_equal(answer_fingerprint(data, made.answer), first);
            assert_false(judge(&made).passed);
        }
        close_bench(&made);
    }
}

static void a_fingerprint_sees_one_bit_and_an_exchange_of_places(void **state) {
    (void)state;
    bench made = open_bench(gemm(9, 9, 9), PATTERN_UNIFORM, false);
    const uint64_t first = answer_fingerprint(&made.checker.data, made.answer);
    const float kept = made.answer[3];
    made.answer[3] = nextafterf(kept, 9);
    assert_int_not_equal(answer_fingerprint(&made.checker.data, made.answer), first);
    made.answer[3] = made.answer[12], made.answer[12] = kept;
    assert_int_not_equal(answer_fingerprint(&made.checker.data, made.answer), first);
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
        cmocka_unit_test(the_last_answer_follows_from_the_first_unless_an_operand_is_stale),
        cmocka_unit_test(a_fingerprint_sees_one_bit_and_an_exchange_of_places)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
