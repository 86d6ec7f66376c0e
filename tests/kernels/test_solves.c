// The tuned solves on operands built to defeat them, in each precision. Usage: test_solves host|cuda
#include "direct.h"
#include "precision.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static int gpu = DIRECT_HOST;
static const tilemark_precision SOLVED_IN[] = {TILEMARK_F32, TILEMARK_F64, TILEMARK_C32, TILEMARK_C64};
enum { PRECISION_COUNT = sizeof SOLVED_IN / sizeof *SOLVED_IN };

// A lower triangle and one right-hand side, all zeros.
static tilemark_problem zero_problem(tilemark_precision type, int64_t order) {
    char *memory = calloc((order + 1) * order, precisions[type].bytes);
    assert_non_null(memory);
    return (tilemark_problem){.op = TILEMARK_TRSM,
                              .precision = type,
                              .m = order,
                              .n = 1,
                              .alpha = {1, 0},
                              .lda = order,
                              .ldb = order,
                              .batch = 1,
                              .a = memory + order * precisions[type].bytes,
                              .b = memory};
}

// A real precision drops the imaginary part.
static void put(const precision *type, const void *array, int64_t index, tilemark_scalar value) {
    type->stored->store((char *)array + index * type->bytes, (double[]){value.real, value.imag}, type->parts);
}

static tilemark_scalar get(const precision *type, const void *array, int64_t index) {
    double parts[2] = {0};
    type->stored->load(parts, (const char *)array + index * type->bytes, type->parts);
    return (tilemark_scalar){parts[0], parts[1]};
}

static void solve(const char *name, const tilemark_problem *problem) {
    direct variant;
    tilemark_choice choice;
    assert_null(direct_open(&variant, name, TILEMARK_TRSM, gpu));
    if (gpu == DIRECT_HOST && strstr(name, "chain.tensor")) {
        variant.device.architecture = 90;
        variant.device.shared_bytes = 227 << 10;
    }
    if (strstr(name, "chain.tensor") && variant.device.architecture != 90)
        skip();
    assert_null(direct_run(&variant, problem, &choice));
    direct_close(&variant);
}

// One pivot is 2^exponent (1 + i) and the rest are 1. Its row also takes a share from the first.
static void expect_exact_with_pivot(const char *name, tilemark_precision named, int exponent, int row) {
    enum { ORDER = 43 };
    const precision *type = &precisions[named];
    const double size = ldexp(1, exponent);
    const tilemark_problem problem = zero_problem(named, ORDER);
    for (int i = 0; i < ORDER; i++) {
        put(type, problem.a, i * (ORDER + 1),
            i == row ? (tilemark_scalar){size, size} : (tilemark_scalar){1, 0});
        put(type, problem.b, i,
            i == row ? (tilemark_scalar){1.75 * size, 1.75 * size} : (tilemark_scalar){1, 0});
    }
    put(type, problem.a, row, (tilemark_scalar){size / 4, size / 4});
    solve(name, &problem);
    for (int i = 0; i < ORDER; i++) {
        const tilemark_scalar x = get(type, problem.b, i);
        if (x.real != (i == row ? 1.5 : 1) || x.imag != 0)
            fail_msg("%s, pivot 2^%d: row %d is %a%+ai", type->name, exponent, i, x.real, x.imag);
    }
    free(problem.b);
}

static void expect_exact_with_any_pivot(const char *name, tilemark_precision named) {
    const number_format *format = precisions[named].stored;
    const int least = format->min_exponent, most = format->max_exponent - 1;
    const int exponents[] = {least - 14, least, least + 2, most - 3, most};
    // The first link has no other to wait for, so it takes another path.
    for (size_t j = 0; j < sizeof exponents / sizeof *exponents; j++) {
        expect_exact_with_pivot(name, named, exponents[j], 3);
        expect_exact_with_pivot(name, named, exponents[j], 35);
    }
}

static void pivots_of_any_size_are_divided_by(void **name) {
    for (int i = 0; i < PRECISION_COUNT; i++)
        expect_exact_with_any_pivot(*name, SOLVED_IN[i]);
}

static void f32_pivots_of_any_size_are_divided_by(void **name) {
    expect_exact_with_any_pivot(*name, TILEMARK_F32);
}

// The last row takes a share of the first, five links above. Tensor cores' pieces overflow beyond 2^91.
static void values_of_any_size_reach_the_links_below(void **name) {
    enum { ORDER = 170 };
    const int exponents[][2] = {{100, 0}, {0, 100}, {110, -110}, {-120, 120}, {50, 50}, {-130, 0}, {0, -130}};
    for (size_t i = 0; i < sizeof exponents / sizeof *exponents; i++) {
        tilemark_problem problem = zero_problem(TILEMARK_F32, ORDER);
        float *a = (float *)problem.a, *b = problem.b;
        problem.diag = TILEMARK_UNIT;
        b[0] = ldexpf(0x1.002p0F, exponents[i][0]);
        a[ORDER - 1] = ldexpf(-1.5F, exponents[i][1]);
        const float expected = -a[ORDER - 1] * b[0];
        solve(*name, &problem);
        if (b[ORDER - 1] != expected || b[ORDER - 2] != 0)
            fail_msg("2^%d times 2^%d: %a, not %a", exponents[i][0], exponents[i][1], b[ORDER - 1], expected);
        free(problem.b);
    }
}

enum { ORDER_OF_SEVERAL_BLOCKS = 640 };

// Blocks hand over solutions by overwriting this bit pattern, so one that kept it would be awaited for ever.
static void a_nan_of_all_ones_does_not_hang_a_solve(void **name) {
    for (int i = 0; i < PRECISION_COUNT; i++) {
        const precision *type = &precisions[SOLVED_IN[i]];
        tilemark_problem problem = zero_problem(SOLVED_IN[i], ORDER_OF_SEVERAL_BLOCKS);
        problem.diag = TILEMARK_UNIT;
        memset(problem.b, 0xff, problem.m * type->bytes);
        solve(*name, &problem);
        assert_true(isnan(get(type, problem.b, problem.m - 1).real));
        free(problem.b);
    }
}

static void a_double_whose_low_word_is_all_ones_is_handed_over_whole(void **name) {
    const double value = 0x1.23456ffffffffp0;
    tilemark_problem problem = zero_problem(TILEMARK_F64, ORDER_OF_SEVERAL_BLOCKS);
    double *a = (double *)problem.a, *b = problem.b;
    problem.diag = TILEMARK_UNIT;
    b[0] = value;
    a[problem.m - 1] = -1;
    solve(*name, &problem);
    assert_true(b[problem.m - 1] == value);
    free(problem.b);
}

#define ON(test, variant)                                                                                    \
    { #test " (" variant ")", test, NULL, NULL, variant }

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "cuda") == 0)
        gpu = 0;
    const struct CMUnitTest tests[] = {
        ON(pivots_of_any_size_are_divided_by, "chain"),
        ON(pivots_of_any_size_are_divided_by, "chain.small"),
        ON(f32_pivots_of_any_size_are_divided_by, "chain.tensor.f32.512x32"),
        ON(f32_pivots_of_any_size_are_divided_by, "chain.tensor.f32.1024x16"),
        ON(values_of_any_size_reach_the_links_below, "chain.tensor.f32.512x32"),
        ON(values_of_any_size_reach_the_links_below, "chain.tensor.f32.1024x16"),
        ON(a_nan_of_all_ones_does_not_hang_a_solve, "chain"),
        ON(a_double_whose_low_word_is_all_ones_is_handed_over_whole, "chain"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
