// GEMM batches that a config cannot describe or the emulator cannot hold, and which family `auto` gives a
// precision. Usage: test_best_gemm host|cuda
#include "direct.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static int gpu = DIRECT_HOST;

static tilemark_problem squares(int64_t size, int64_t batch) {
    return (tilemark_problem){.op = TILEMARK_GEMM,
                              .m = size,
                              .n = size,
                              .k = size,
                              .alpha = {1, 0},
                              .lda = size,
                              .ldb = size,
                              .ldc = size,
                              .batch = batch,
                              .stride_a = size * size,
                              .stride_b = size * size,
                              .stride_c = size * size};
}

// Small whole numbers, whose sums are exact.
static float *whole_numbers(int64_t count) {
    float *values = malloc(count * sizeof *values);
    assert_non_null(values);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)(lrand48() % 15 - 7);
    return values;
}

// Checks the diagonal of every entry. Returns what ran.
static tilemark_choice expect_products(const char *name, tilemark_problem problem) {
    const int64_t size = problem.m, last = problem.batch - 1;
    float *a = whole_numbers(last * problem.stride_a + size * size);
    float *b = whole_numbers(last * problem.stride_b + size * size);
    float *c = whole_numbers(last * problem.stride_c + size * size);
    problem.a = a;
    problem.b = b;
    problem.c = c;
    direct variant;
    tilemark_choice choice = {0};
    assert_null(direct_open(&variant, name, TILEMARK_GEMM, gpu));
    assert_null(direct_run(&variant, &problem, &choice));
    direct_close(&variant);

    for (int64_t entry = 0; entry <= last; entry++)
        for (int64_t i = 0; i < size; i++) {
            float sum = 0;
            for (int64_t k = 0; k < size; k++)
                sum +=
                    a[entry * problem.stride_a + i + k * size] * b[entry * problem.stride_b + k + i * size];
            if (c[entry * problem.stride_c + i + i * size] != sum)
                fail_msg("%s: entry %d is wrong in row %d", choice.kernel, (int)entry, (int)i);
        }
    free(a);
    free(b);
    free(c);
    return choice;
}

static void strides_may_be_zero_or_misalign_some_entries(void **state) {
    (void)state;
    for (int64_t size = 8; size <= 64; size *= 2) {
        tilemark_problem problem = squares(size, 5);
        problem.stride_a += 1;
        problem.stride_b = 0;
        problem.stride_c += 2;
        expect_products("auto", problem);
    }
}

static void a_batch_may_outgrow_a_grid(void **state) {
    (void)state;
    if (gpu == DIRECT_HOST)
        skip();
    expect_products("simt", squares(3, 1100000));
}

static tilemark_device device_of_auto(void) {
    direct variant;
    assert_null(direct_open(&variant, "auto", TILEMARK_GEMM, gpu));
    const tilemark_device device = variant.device;
    direct_close(&variant);
    return device;
}

static void large_entries_are_packed_one_by_one(void **state) {
    (void)state;
    if (device_of_auto().architecture != 90)
        skip();
    const tilemark_choice choice = expect_products("auto", squares(2048, 3));
    assert_string_equal(choice.kernel, "split");
}

static void f64_goes_to_tensor_cores_only_where_they_are_fast(void **state) {
    (void)state;
    enum { SIZE = 128 };
    static const struct {
        int architecture;
        tilemark_unit unit;
    } chips[] = {{75, TILEMARK_UNIT_CORES},
                 {80, TILEMARK_UNIT_TENSOR_F64},
                 {86, TILEMARK_UNIT_CORES},
                 {90, TILEMARK_UNIT_TENSOR_F64}};
    static double factor[SIZE * SIZE], result[SIZE * SIZE];
    tilemark_problem problem = squares(SIZE, 1);
    problem.precision = TILEMARK_F64;
    problem.a = problem.b = factor;
    problem.c = result;
    for (size_t i = 0; i < sizeof chips / sizeof *chips; i++) {
        direct variant;
        tilemark_choice choice = {0};
        assert_null(direct_open(&variant, "auto", TILEMARK_GEMM, DIRECT_HOST));
        variant.device.architecture = chips[i].architecture;
        assert_null(direct_run(&variant, &problem, &choice));
        direct_close(&variant);
        assert_int_equal(choice.arithmetic.unit, chips[i].unit);
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "cuda") == 0)
        gpu = 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strides_may_be_zero_or_misalign_some_entries),
        cmocka_unit_test(a_batch_may_outgrow_a_grid),
        cmocka_unit_test(large_entries_are_packed_one_by_one),
        cmocka_unit_test(f64_goes_to_tensor_cores_only_where_they_are_fast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
