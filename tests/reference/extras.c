// Scales, biases, strides and integers: where they lie, what they cost, and how they are drawn anew.
#include "bench.h"

#include "new_inputs.h"
#include "oracle.h"

#include <stdlib.h>

static checker opened(dataset data) {
    checker made;
    checker_open(&made, &data, false, aligned_alloc(64, (size_t)checker_bytes(&data, false)));
    return made;
}

static matrix stored(const checker *in, operand which) {
    return stored_matrix(&in->data.problem, which, in->data.operands[which]);
}

static double value_at(matrix in, int64_t entry, int64_t row, int64_t column) {
    return read_element(&in, entry, row, column).real;
}

static void entries_overlap_just_where_two_share_an_element(void **state) {
    (void)state;
    for (int i = 0; i < 3 * 4 * 4 * 9 * 30; i++) {
        const footprint size = {1 + i % 3, 1 + i / 3 % 4, 1 + i % 3 + i / 48 % 9, 1 + i / 12 % 4, i / 432};
        char uses[160] = {0};
        bool overlaps = false;
        for (int64_t at = 0; at < size.length * size.lines * size.entries; at++)
            overlaps |= uses[at % size.length + at / size.length % size.lines * size.pitch +
                             at / size.length / size.lines * size.stride]++;
        assert_int_equal(overlaps_itself(size), overlaps);
    }
}

static void the_least_traffic_counts_what_is_shared_once_and_each_format_at_its_size(void **state) {
    (void)state;
    tilemark_problem p = gemm(200, 10, 300);
    p.precision = TILEMARK_E4M3, p.scale = TILEMARK_SCALE_BLOCK, p.has_bias = 1, p.batch = 5, p.beta.real = 2;
    p = tight_dataset(p, PATTERN_UNIFORM, 1).problem;
    const double scales = 4 * (2 * 3 + 10 * 3), results = 5 * 200 * 10;
    assert_true(problem_bytes_read(&p) == 5 * (60000 + 3000) + scales + 2 * (200 + results));
    p.stride_a = 0, p.output = TILEMARK_OUTPUT_F32;
    assert_true(problem_bytes_read(&p) == 60000 + 5 * 3000 + scales + 4 * (200 + results));
    assert_true(problem_bytes_written(&p) == 4 * results);
    p.stride_b = 300; // Each B is the last, moved on by a column.
    assert_true(problem_bytes_read(&p) == 60000 + 14 * 300 + scales + 4 * (200 + results));
}

static void the_three_patterns_for_factors_are_those_of_the_manual(void **state) {
    (void)state;
    enum { SIZE = 61 };
    checker made = opened(tight_dataset(gemm(SIZE, SIZE, SIZE), PATTERN_DECAYING, 1));
    assert_true(value_at(stored(&made, OPERAND_A), 0, 9, 9) == 1);
    assert_true(value_at(stored(&made, OPERAND_B), 0, 9, 13) == (float)exp(-4));
    free(made.memory);

    made = opened(tight_dataset(gemm(SIZE, SIZE, SIZE), PATTERN_GRADED, 1));
    for (int64_t l = 0; l < SIZE; l += 30) {
        double in_a = 0, in_b = 0;
        for (int64_t i = 0; i < SIZE; i++) {
            in_a = fmax(in_a, fabs(value_at(stored(&made, OPERAND_A), 0, i, l)));
            in_b = fmax(in_b, fabs(value_at(stored(&made, OPERAND_B), 0, l, i)));
        }
        assert_true(fabs(log10(in_a) - (double)(l - 30) / 5) < 0.1 && fabs(log10(in_a * in_b)) < 0.1);
    }
    free(made.memory);

    made = opened(tight_dataset(gemm(SIZE, SIZE, SIZE), PATTERN_CONSTANT, 1));
    const uint32_t *a = made.data.operands[OPERAND_A];
    const redrawing how = redrawing_for(&made.data, OPERAND_A, SEED_INPUTS, 7);
    for (size_t i = 0; i < how.count; i++)
        assert_true(a[i] == a[0] && redrawn(&how, i, a[i]) == redrawn(&how, 0, a[0]));
    assert_true(redrawn(&how, 0, a[0]) != a[0]);
    free(made.memory);
}

static void new_integers_keep_their_size_and_forget_the_keys_before(void **state) {
    (void)state;
    tilemark_problem p = gemm(64, 1, 64);
    p.precision = TILEMARK_I8;
    for (pattern_id data = PATTERN_UNIFORM; data <= PATTERN_SPECIAL; data++) {
        checker made = opened(tight_dataset(p, data, 1));
        const int8_t *a = made.data.operands[OPERAND_A];
        const redrawing first = redrawing_for(&made.data, OPERAND_A, SEED_INPUTS, 9),
                        second = redrawing_for(&made.data, OPERAND_A, 9, 7);
        size_t changed = 0;
        int most = 0;
        for (size_t i = 0; i < second.count; i++) {
            const int8_t drawn = (int8_t)redrawn(&second, i, (uint8_t)a[i]);
            assert_true(drawn == (int8_t)redrawn(&second, i, redrawn(&first, i, (uint8_t)a[i])));
            assert_true(abs(drawn) / 32 == abs(a[i]) / 32 && (drawn >= 0 || data != PATTERN_POSITIVE));
            changed += drawn != a[i];
            most = abs(drawn) > most ? abs(drawn) : most;
        }
        assert_true(changed > second.count / 4 && (data == PATTERN_INTEGER ? most == 1 : most > 100));
        free(made.memory);
    }
}

static void integers_wrap_round_and_no_other_answer_passes(void **state) {
    (void)state;
    tilemark_problem p = gemm(1, 1, 1);
    p.precision = TILEMARK_I8, p.alpha.real = INT32_MAX;
    checker made = opened(tight_dataset(p, PATTERN_UNIFORM, 1));
    *(int8_t *)made.data.operands[OPERAND_A] = -128, *(int8_t *)made.data.operands[OPERAND_B] = 127;
    // (2^31 - 1) times an even number is minus that number.
    const int32_t answers[] = {128 * 127, 128 * 127 + 1, INT32_MIN};
    for (int i = 0; i < 3; i++)
        assert_int_equal(checker_assess(&made, (void *)&answers[i]).passed, i == 0);
    free(made.memory);
}

static void a_shared_input_is_one_matrix_and_overlapping_entries_have_elements_in_common(void **state) {
    (void)state;
    tilemark_problem p = gemm(4, 3, 5);
    p.batch = 3;
    dataset data = tight_dataset(p, PATTERN_UNIFORM, 1);
    data.problem.stride_a = 0, data.problem.stride_b = 1;
    checker made = opened(data);
    const matrix a = stored(&made, OPERAND_A), b = stored(&made, OPERAND_B);
    assert_true(matrix_bytes(&a) == 4 * 20 && value_at(a, 2, 3, 4) == value_at(a, 0, 3, 4));
    assert_true(matrix_bytes(&b) == 4 * 17 && value_at(b, 2, 1, 2) == value_at(b, 0, 3, 2));
    assert_true(value_at(b, 2, 1, 2) != value_at(b, 0, 1, 2));
    free(made.memory);
}

int run_extra_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_overlap_just_where_two_share_an_element),
        cmocka_unit_test(the_least_traffic_counts_what_is_shared_once_and_each_format_at_its_size),
        cmocka_unit_test(the_three_patterns_for_factors_are_those_of_the_manual),
        cmocka_unit_test(new_integers_keep_their_size_and_forget_the_keys_before),
        cmocka_unit_test(integers_wrap_round_and_no_other_answer_passes),
        cmocka_unit_test(a_shared_input_is_one_matrix_and_overlapping_entries_have_elements_in_common)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
