// The plain families at their limits, in the emulator: what they pick, what they decline, and how far they
// reach. Arrays are mapped but barely touched, so a matrix can span gigabytes.
#include "direct.h"

#include <setjmp.h>
#include <stdarg.h>
#include <sys/mman.h>

#include <cmocka.h>

static const int64_t FACTORS_24 = 1 << 24, TEXTURE_FLOATS = 1 << 27, GRID_ROWS = 65535;
static const size_t ARRAY_BYTES = (size_t)40 << 30;

static float *arrays[OPERAND_COUNT];

static int map_arrays(void **state) {
    (void)state;
    for (int which = 0; which < OPERAND_COUNT; which++) {
        arrays[which] = mmap(NULL, ARRAY_BYTES, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (arrays[which] == MAP_FAILED)
            return -1;
    }
    return 0;
}

static tilemark_problem gemm(int64_t m, int64_t n, int64_t k) {
    return (tilemark_problem){.op = TILEMARK_GEMM,
                              .m = m,
                              .n = n,
                              .k = k,
                              .alpha = {1, 0},
                              .lda = m,
                              .ldb = k ? k : 1,
                              .ldc = m,
                              .batch = 1,
                              .a = arrays[OPERAND_A],
                              .b = arrays[OPERAND_B],
                              .c = arrays[OPERAND_C]};
}

// A unit lower triangle on the left.
static tilemark_problem trsm(int64_t m, int64_t n) {
    tilemark_problem problem = gemm(m, n, m);
    problem.op = TILEMARK_TRSM;
    problem.diag = TILEMARK_UNIT;
    problem.k = 0;
    return problem;
}

static tilemark_problem with_ldb(tilemark_problem problem, int64_t ldb) {
    problem.ldb = ldb;
    return problem;
}

static tilemark_problem with_alpha_zero(tilemark_problem problem) {
    problem.alpha.real = 0;
    return problem;
}

static direct opened(const char *name, tilemark_op op) {
    direct variant;
    assert_null(direct_open(&variant, name, op, DIRECT_HOST));
    return variant;
}

static tilemark_choice run(const char *name, tilemark_problem problem) {
    direct variant = opened(name, problem.op);
    tilemark_choice choice;
    const char *failure = direct_run(&variant, &problem, &choice);
    direct_close(&variant);
    if (failure)
        fail_msg("%s: %s", name, failure);
    return choice;
}

static const char *refusal(const char *name, tilemark_problem problem) {
    direct variant = opened(name, problem.op);
    const char *reason = direct_declines(&variant, &problem);
    direct_close(&variant);
    return reason ? reason : "";
}

// With A all ones and column j of B all j + 1, column j of a product is all k (j + 1), and that of a solve
// is j + 1 followed by zeros.
static void assert_exact(direct *variant, tilemark_problem p) {
    const bool is_gemm = p.op == TILEMARK_GEMM;
    const int64_t depth = is_gemm ? p.k : p.m, ld = is_gemm ? p.ldc : p.ldb;
    float *a = (float *)p.a, *b = p.b, *result = is_gemm ? p.c : p.b;
    for (int64_t i = 0; i < p.m * p.n; i++)
        result[i % p.m + i / p.m * ld] = -1;
    for (int64_t i = 0; i < p.m * depth; i++)
        a[i % p.m + i / p.m * p.lda] = 1;
    for (int64_t j = 0; j < p.n; j++)
        for (int64_t i = 0; i < depth; i++)
            b[i + j * p.ldb] = (float)(j + 1);

    tilemark_choice choice;
    assert_null(direct_run(variant, &p, &choice));
    for (int64_t j = 0; j < p.n; j++)
        for (int64_t i = 0; i < p.m; i++)
            if (result[i + j * ld] != p.alpha.real * (double)((is_gemm ? depth : i == 0) * (j + 1)))
                fail_msg("%s is wrong at (%ld, %ld)", variant->variant->name, i, j);
}

static void assert_right(const char *name, tilemark_problem problem) {
    direct variant = opened(name, problem.op);
    assert_exact(&variant, problem);
    direct_close(&variant);
}

// With alpha = 0 the pick is the same and there is little to emulate.
static void assert_pick(tilemark_problem problem, const char *expected) {
    const tilemark_choice choice = run("classic.auto", with_alpha_zero(problem));
    assert_string_equal(choice.kernel, expected);
}

static void auto_picks_the_tier_by_size(void **state) {
    (void)state;
    assert_pick(gemm(80, 80, 80), "classic.small.gld.hw.full");
    assert_pick(gemm(1, 6400, 1), "classic.small.gld.hw.edge");
    assert_pick(gemm(80, 81, 16), "classic.fast.gld.hw.edge");
    assert_pick(gemm(16, 80, 96), "classic.fast.gld.hw.edge");
    assert_pick(gemm(96, 16, 80), "classic.fast.gld.hw.edge");
    assert_pick(gemm(32, 32, 2000), "classic.fast.gld.hw.edge");
    assert_pick(gemm(32, 2001, 32), "classic.base.gld.hw.edge");
    assert_pick(with_ldb(gemm(96, 96, 96), 2016), "classic.base.gld.hw.full");
    assert_pick(with_ldb(gemm(16, 16, 16), FACTORS_24), "classic.base.gld.hw.edge");
    assert_pick(trsm(32, 64), "classic.fast.hw.full");
    assert_pick(trsm(32, 2000), "classic.fast.hw.edge");
    assert_pick(trsm(32, 2016), "classic.base.hw.full");
}

static void auto_reads_large_unaligned_operands_through_textures(void **state) {
    (void)state;
    tilemark_problem shifted = gemm(96, 96, 96);
    shifted.a = arrays[OPERAND_A] + 8;
    assert_pick(shifted, "classic.fast.tex.hw.full");
    shifted.a = arrays[OPERAND_A] + 16;
    assert_pick(shifted, "classic.fast.gld.hw.full");
    assert_pick(with_ldb(gemm(96, 96, 96), 97), "classic.fast.tex.hw.full");
    assert_pick(with_ldb(gemm(16, 16, 16), 17), "classic.small.gld.hw.full");
    assert_right("classic.auto", with_ldb(gemm(96, 96, 96), TEXTURE_FLOATS / 64 + 1));
}

static void auto_loops_over_tiles_past_the_grid_limit(void **state) {
    (void)state;
    assert_pick(trsm(1, GRID_ROWS * 32 + 1), "classic.base.sw.edge");
    assert_pick(trsm(0, GRID_ROWS * 32), "classic.base.hw.full");
}

static void a_problem_wider_than_a_grid_is_cut(void **state) {
    (void)state;
    assert_right("classic.small.gld.hw.edge", gemm(1, GRID_ROWS * 16 + 3, 1));
    assert_right("classic.base.hw.edge", with_alpha_zero(trsm(1, GRID_ROWS * 32 + 3)));
    assert_right("naive", trsm(1, GRID_ROWS * 128 + 3));
}

static void wide_indices_reach_past_32_bits(void **state) {
    (void)state;
    const int64_t ld = ((int64_t)1 << 28) + 1;
    tilemark_problem product = with_ldb(gemm(32, 32, 32), ld), solve = with_ldb(trsm(32, 32), ld);
    product.lda = product.ldc = solve.lda = ld;
    assert_right("naive", product);
    assert_right("naive", solve);
    assert_right("matrixmul.16", product);
    assert_right("classic.auto", product);
    assert_right("classic.auto", solve);
}

static void fast_is_right_up_to_where_it_declines(void **state) {
    (void)state;
    const char *const fast = "classic.fast.gld.hw.edge", *const reason =
                                                             "an index would not fit its 24-bit multiplies";
    assert_right(fast, with_ldb(gemm(2, 257, 256), FACTORS_24 - 1));
    assert_string_equal(refusal(fast, with_ldb(gemm(2, 257, 257), FACTORS_24 - 1)), reason);
    assert_string_equal(refusal(fast, with_ldb(gemm(2, 2, 2), FACTORS_24)), reason);
    assert_string_equal(refusal(fast, gemm(1, FACTORS_24, 1)), "");
    assert_string_equal(refusal(fast, gemm(1, FACTORS_24 + 1, 1)), reason);
    assert_right("classic.fast.hw.edge", with_ldb(trsm(2, 256), FACTORS_24 - 1));
    assert_string_equal(refusal("classic.fast.hw.edge", with_ldb(trsm(2, 2), FACTORS_24)), reason);
}

static void tex_is_right_up_to_where_it_declines(void **state) {
    (void)state;
    tilemark_problem longest = with_ldb(gemm(2, 2, 2), TEXTURE_FLOATS - 130);
    longest.b = arrays[OPERAND_B] + 127;
    assert_right("classic.base.tex.hw.edge", longest);
    longest.ldb++;
    assert_string_equal(refusal("classic.base.tex.hw.edge", longest), "an operand is longer than a texture");
}

static void tex_follows_its_operands_from_call_to_call(void **state) {
    (void)state;
    direct variant = opened("classic.small.tex.hw.edge", TILEMARK_GEMM);
    for (int call = 0; call < 3000; call++) {
        tilemark_problem problem = gemm(2, 2 + call % 2, 2);
        problem.b = arrays[OPERAND_B] + call / 2 % 1100;
        assert_exact(&variant, problem);
    }
    direct_close(&variant);
}

static void variants_without_edge_tests_decline_ragged_sizes(void **state) {
    (void)state;
    const char *const reason = "takes only sizes that are multiples of its tile";
    assert_string_equal(refusal("matrixmul.16", gemm(16, 48, 16)), "");
    assert_string_equal(refusal("matrixmul.32", gemm(32, 48, 32)), reason);
    assert_string_equal(refusal("classic.small.gld.hw.full", gemm(16, 16, 17)), reason);
    assert_string_equal(refusal("classic.base.sw.full", trsm(33, 32)), reason);
}

static void variants_decline_where_their_tiles_do_not_fit(void **state) {
    (void)state;
    const tilemark_problem problem = gemm(32, 32, 32);
    for (const char *const *name = (const char *const[]){"matrixmul.32", "classic.base.gld.hw.full", NULL};
         *name; name++) {
        direct variant = opened(*name, TILEMARK_GEMM);
        variant.device.shared_bytes = variant.variant->shared_bytes;
        assert_null(direct_declines(&variant, &problem));
        variant.device.shared_bytes--;
        assert_string_equal(direct_declines(&variant, &problem), "its tiles do not fit in shared memory");
        direct_close(&variant);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(auto_picks_the_tier_by_size),
                                       cmocka_unit_test(auto_reads_large_unaligned_operands_through_textures),
                                       cmocka_unit_test(auto_loops_over_tiles_past_the_grid_limit),
                                       cmocka_unit_test(a_problem_wider_than_a_grid_is_cut),
                                       cmocka_unit_test(wide_indices_reach_past_32_bits),
                                       cmocka_unit_test(fast_is_right_up_to_where_it_declines),
                                       cmocka_unit_test(tex_is_right_up_to_where_it_declines),
                                       cmocka_unit_test(tex_follows_its_operands_from_call_to_call),
                                       cmocka_unit_test(variants_without_edge_tests_decline_ragged_sizes),
                                       cmocka_unit_test(variants_decline_where_their_tiles_do_not_fit)};
    return cmocka_run_group_tests(tests, map_arrays, NULL);
}
