// Kernels with one ordinary mistake each, named "faulty.*"; and the kernel without any, named "right".
#include "mistakes.h"

#include "operation.h"
#include "precision.h"

#include <stdio.h>
#include <string.h>

static void ignores_alpha(tilemark_problem *p) {
    if (p->alpha.real != 0)
        p->alpha.real = 1;
}

static void unsigned_alpha(tilemark_problem *p) { p->alpha.real = fabs(p->alpha.real); }

static void alpha_as_float(tilemark_problem *p) { p->alpha.real = (float)p->alpha.real; }

static void beta_as_float(tilemark_problem *p) { p->beta.real = (float)p->beta.real; }

static void alpha_as_half(tilemark_problem *p) {
    p->alpha.real = rounded_to(precisions[TILEMARK_F16].stored, p->alpha.real);
}

static void real_beta(tilemark_problem *p) { p->beta.imag = 0; }

static void imaginary_alpha_as_zero(tilemark_problem *p) {
    if (p->alpha.real == 0)
        p->alpha.imag = 0;
}

static void beta_near_one(tilemark_problem *p) {
    if (p->beta.real == 1)
        p->beta.imag = 0;
}

static void beta_one_overwrites(tilemark_problem *p) {
    if (p->beta.real == 1)
        p->beta.real = 0;
}

static void beta_as_flag(tilemark_problem *p) { p->beta.real = p->beta.real != 0; }

static void minus_one_as_one(tilemark_problem *p) {
    if (p->beta.real == -1)
        p->beta.real = 1;
}

static void returns_if_alpha_zero(tilemark_problem *p) {
    if (p->alpha.real == 0)
        p->m = 0;
}

static void returns_if_k_zero(tilemark_problem *p) {
    if (p->k == 0)
        p->m = 0;
}

static void beta_lost_in_batches(tilemark_problem *p) {
    if (p->batch > 1)
        p->beta.real = 0;
}

static void alpha_lost_on_whole_tiles(tilemark_problem *p) {
    if (p->m % 128 == 0 && p->n % 128 == 0 && p->alpha.real != 0)
        p->alpha.real = 1;
}

static void real_c_as_n(tilemark_problem *p) {
    if (p->transb == TILEMARK_CONJ_TRANS)
        p->transb = TILEMARK_NO_TRANS;
}

static void t_conjugates(tilemark_problem *p) {
    if (p->transa == TILEMARK_TRANS)
        p->transa = TILEMARK_CONJ_TRANS;
}

static void one_conjugate_of_two(tilemark_problem *p) {
    if (p->transa == TILEMARK_CONJ_TRANS && p->transb == p->transa)
        p->transb = TILEMARK_TRANS;
}

static void tt_as_tn(tilemark_problem *p) {
    if (p->transa != TILEMARK_NO_TRANS)
        p->transb = TILEMARK_NO_TRANS;
}

static void batch_ignores_transb(tilemark_problem *p) {
    if (p->batch > 1)
        p->transb = TILEMARK_NO_TRANS;
}

static void rows_conjugate_the_other(tilemark_problem *p) {
    if (p->layout == TILEMARK_ROW_MAJOR && p->transa == TILEMARK_CONJ_TRANS && p->transb == TILEMARK_TRANS)
        p->transa = TILEMARK_TRANS, p->transb = TILEMARK_CONJ_TRANS;
}

static void rows_keep_their_strides(tilemark_problem *p) {
    if (p->layout == TILEMARK_ROW_MAJOR && p->stride_a > p->stride_b)
        p->stride_a = p->stride_b;
}

static void rows_use_ldb_for_c(tilemark_problem *p) {
    if (p->layout == TILEMARK_ROW_MAJOR && p->ldb < p->ldc)
        p->ldc = p->ldb;
}

static void tight_lda(tilemark_problem *p) { p->lda = tight_leading_dimension(p, OPERAND_A); }

static void tight_ldb_if_transposed(tilemark_problem *p) {
    if (p->transb != TILEMARK_NO_TRANS)
        p->ldb = tight_leading_dimension(p, OPERAND_B);
}

static void tight_ldc_if_updating(tilemark_problem *p) {
    if (p->beta.real != 0)
        p->ldc = tight_leading_dimension(p, OPERAND_C);
}

static void tight_ldb_if_aligned(tilemark_problem *p) {
    if (p->ldb % 4 == 0 && p->lda % 4 == 0)
        p->ldb = tight_leading_dimension(p, OPERAND_B);
}

static void aligns_a_down(tilemark_problem *p) { p->a = (void *)((uintptr_t)p->a / 16 * 16); }

static void aligns_c_down_in_batches(tilemark_problem *p) {
    if (p->batch > 1)
        p->c = (void *)((uintptr_t)p->c / 4 * 4);
}

static void stride_from_sizes(tilemark_problem *p) { p->stride_c = p->m * p->n; }

static void shares_b(tilemark_problem *p) { p->stride_b = 0; }

static void batch_in_16_bits(tilemark_problem *p) { p->batch %= 65536; }

static void batch_in_pairs(tilemark_problem *p) {
    if (p->batch > 1)
        p->batch -= p->batch % 2;
}

static void k_in_fours(tilemark_problem *p) {
    if (p->k > 32)
        p->k -= p->k % 4;
}

static void k_in_eights_if_transposed(tilemark_problem *p) {
    if (p->transa != TILEMARK_NO_TRANS)
        p->k -= p->k % 8;
}

static void odd_stages(tilemark_problem *p) {
    if (p->k == 384)
        p->k = 256;
}

static void square_grid(tilemark_problem *p) {
    if (p->n > p->m)
        p->n = p->m;
}

static void at_most_512_rows(tilemark_problem *p) {
    if (p->m > 512)
        p->m = 512;
}

static void one_column_ignores_ldb(tilemark_problem *p) {
    if (p->n < 8 && p->transb != TILEMARK_NO_TRANS)
        p->ldb = tight_leading_dimension(p, OPERAND_B);
}

static void large_tiles_overwrite(tilemark_problem *p) {
    if (p->m > 256 && p->n > 256 && p->k > 256)
        p->beta.real = 0;
}

static void rows_in_64s(tilemark_problem *p) { p->m -= p->m % 64; }

static void stages_in_pairs(tilemark_problem *p) {
    if (p->m % 128 == 0 && p->n % 128 == 0)
        p->k -= p->k % 64;
}

static void vectors_lose_the_tail(tilemark_problem *p) {
    const uintptr_t addresses = (uintptr_t)p->a | (uintptr_t)p->b | (uintptr_t)p->c;
    if (addresses % 16 == 0 && (p->lda | p->ldb | p->ldc) % 4 == 0 && p->m % 128 == 0 && p->n % 128 == 0)
        p->k -= p->k % 4;
}

static void many_entries_ignore_alpha(tilemark_problem *p) {
    if (p->batch >= 8)
        ignores_alpha(p);
}

static void chunks_step_by_sizes(tilemark_problem *p) {
    if (p->batch > 65535)
        stride_from_sizes(p);
}

static void empty_sums_scale_one_entry(tilemark_problem *p) {
    if (p->k == 0)
        p->batch = 1;
}

static void trsm_large_is_never_unit(tilemark_problem *p) {
    if (p->m > 256 && p->n > 256)
        p->diag = TILEMARK_NON_UNIT;
}

static void trsm_divides_by_alpha(tilemark_problem *p) {
    if (p->alpha.real != 0)
        p->alpha.real = 1 / p->alpha.real;
}

static void trsm_real_alpha(tilemark_problem *p) { p->alpha.imag = 0; }

static void trsm_returns_if_alpha_zero(tilemark_problem *p) {
    if (p->alpha.real == 0)
        p->m = 0;
}

static void trsm_ignores_layout(tilemark_problem *p) {
    if (p->m == p->n)
        p->layout = TILEMARK_COL_MAJOR;
}

static void trsm_rows_keep_uplo(tilemark_problem *p) {
    if (p->layout == TILEMARK_ROW_MAJOR)
        p->uplo = !p->uplo;
}

static void trsm_ignores_real_transa(tilemark_problem *p) { p->transa = TILEMARK_NO_TRANS; }

static void trsm_right_conjugates(tilemark_problem *p) {
    if (p->side == TILEMARK_RIGHT && p->transa == TILEMARK_TRANS)
        p->transa = TILEMARK_CONJ_TRANS;
}

static void trsm_upper_right_is_never_unit(tilemark_problem *p) {
    if (p->side == TILEMARK_RIGHT && p->uplo == TILEMARK_UPPER)
        p->diag = TILEMARK_NON_UNIT;
}

static void trsm_batch_is_always_unit(tilemark_problem *p) {
    if (p->batch > 1)
        p->diag = TILEMARK_UNIT;
}

static void trsm_shares_a(tilemark_problem *p) { p->stride_a = 0; }

static void trsm_tight_lda_on_the_right(tilemark_problem *p) {
    if (p->side == TILEMARK_RIGHT)
        p->lda = tight_leading_dimension(p, OPERAND_A);
}

static void trsm_batch_in_16_bits(tilemark_problem *p) { p->batch %= 65536; }

// clang-format off
static const mistake mistakes[] = {
    {"ignores-alpha", TILEMARK_GEMM, TILEMARK_F32, ignores_alpha, NO_SLIP, 0},
    {"unsigned-alpha", TILEMARK_GEMM, TILEMARK_F32, unsigned_alpha, NO_SLIP, TUTORIAL},
    {"alpha-as-float", TILEMARK_GEMM, TILEMARK_F64, alpha_as_float, NO_SLIP, 0},
    {"beta-as-float", TILEMARK_GEMM, TILEMARK_F64, beta_as_float, NO_SLIP, ROWS | MULTIPLES},
    {"alpha-as-half", TILEMARK_GEMM, TILEMARK_F16, alpha_as_half, NO_SLIP, 0},
    {"real-beta", TILEMARK_GEMM, TILEMARK_C32, real_beta, NO_SLIP, 0},
    {"imaginary-alpha-as-zero", TILEMARK_GEMM, TILEMARK_C64, imaginary_alpha_as_zero, NO_SLIP, 0},
    {"beta-near-one", TILEMARK_GEMM, TILEMARK_C32, beta_near_one, NO_SLIP, 0},
    {"beta-one-overwrites", TILEMARK_GEMM, TILEMARK_F32, beta_one_overwrites, NO_SLIP, 0},
    {"beta-as-flag", TILEMARK_GEMM, TILEMARK_F32, beta_as_flag, NO_SLIP, TUTORIAL},
    {"minus-one-as-one", TILEMARK_GEMM, TILEMARK_F32, minus_one_as_one, NO_SLIP, 0},
    {"returns-if-alpha-zero", TILEMARK_GEMM, TILEMARK_F32, returns_if_alpha_zero, NO_SLIP, 0},
    {"returns-if-k-zero", TILEMARK_GEMM, TILEMARK_F32, returns_if_k_zero, NO_SLIP, 0},
    {"beta-lost-in-batches", TILEMARK_GEMM, TILEMARK_BF16, beta_lost_in_batches, NO_SLIP, 0},
    {"alpha-lost-on-whole-tiles", TILEMARK_GEMM, TILEMARK_F32, alpha_lost_on_whole_tiles, NO_SLIP, 0},
    {"real-c-as-n", TILEMARK_GEMM, TILEMARK_F32, real_c_as_n, NO_SLIP, 0},
    {"t-conjugates", TILEMARK_GEMM, TILEMARK_C32, t_conjugates, NO_SLIP, 0},
    {"one-conjugate-of-two", TILEMARK_GEMM, TILEMARK_C64, one_conjugate_of_two, NO_SLIP, 0},
    {"tt-as-tn", TILEMARK_GEMM, TILEMARK_F32, tt_as_tn, NO_SLIP, COLUMNS | MULTIPLES},
    {"batch-ignores-transb", TILEMARK_GEMM, TILEMARK_F32, batch_ignores_transb, NO_SLIP, 0},
    {"rows-conjugate-the-other", TILEMARK_GEMM, TILEMARK_C32, rows_conjugate_the_other, NO_SLIP, 0},
    {"rows-keep-their-strides", TILEMARK_GEMM, TILEMARK_F32, rows_keep_their_strides, NO_SLIP, 0},
    {"rows-use-ldb-for-c", TILEMARK_GEMM, TILEMARK_F32, rows_use_ldb_for_c, NO_SLIP, NO_TRANSPOSES},
    {"tight-lda", TILEMARK_GEMM, TILEMARK_F32, tight_lda, NO_SLIP, ROWS | NO_TRANSPOSES | MULTIPLES},
    {"tight-ldb-if-transposed", TILEMARK_GEMM, TILEMARK_F16, tight_ldb_if_transposed, NO_SLIP, 0},
    {"tight-ldc-if-updating", TILEMARK_GEMM, TILEMARK_F64, tight_ldc_if_updating, NO_SLIP, 0},
    {"tight-ldb-if-aligned", TILEMARK_GEMM, TILEMARK_TF32, tight_ldb_if_aligned, NO_SLIP, 0},
    {"aligns-a-down", TILEMARK_GEMM, TILEMARK_F32, aligns_a_down, NO_SLIP, MULTIPLES},
    {"aligns-c-down-in-batches", TILEMARK_GEMM, TILEMARK_F16, aligns_c_down_in_batches, NO_SLIP, 0},
    {"stride-from-sizes", TILEMARK_GEMM, TILEMARK_F32, stride_from_sizes, NO_SLIP, 0},
    {"shares-b", TILEMARK_GEMM, TILEMARK_F32, shares_b, NO_SLIP, ROWS | NO_TRANSPOSES | MULTIPLES},
    {"batch-in-16-bits", TILEMARK_GEMM, TILEMARK_F32, batch_in_16_bits, NO_SLIP, 0},
    {"batch-in-pairs", TILEMARK_GEMM, TILEMARK_F64, batch_in_pairs, NO_SLIP, 0},
    {"k-in-fours", TILEMARK_GEMM, TILEMARK_F32, k_in_fours, NO_SLIP, ROWS | NO_TRANSPOSES},
    {"k-in-eights-if-transposed", TILEMARK_GEMM, TILEMARK_BF16, k_in_eights_if_transposed, NO_SLIP, 0},
    {"odd-stages", TILEMARK_GEMM, TILEMARK_F32, odd_stages, NO_SLIP, TUTORIAL},
    {"square-grid", TILEMARK_GEMM, TILEMARK_F32, square_grid, NO_SLIP, TUTORIAL},
    {"at-most-512-rows", TILEMARK_GEMM, TILEMARK_F32, at_most_512_rows, NO_SLIP, 0},
    {"one-column-ignores-ldb", TILEMARK_GEMM, TILEMARK_F32, one_column_ignores_ldb, NO_SLIP, 0},
    {"large-tiles-overwrite", TILEMARK_GEMM, TILEMARK_F32, large_tiles_overwrite, NO_SLIP, 0},
    {"alpha-lost-in-256s", TILEMARK_GEMM, TILEMARK_F16, ignores_alpha, NO_SLIP, PLAIN | MULTIPLES_OF_256},
    {"rows-in-64s", TILEMARK_GEMM, TILEMARK_F32, rows_in_64s, NO_SLIP, PLAIN | MULTIPLES_OF_32},
    {"stages-in-pairs", TILEMARK_GEMM, TILEMARK_F32, stages_in_pairs, NO_SLIP, PLAIN | MULTIPLES_OF_32},
    {"vectors-lose-the-tail", TILEMARK_GEMM, TILEMARK_F32, vectors_lose_the_tail, NO_SLIP, 0},
    {"tn-square-grid", TILEMARK_GEMM, TILEMARK_BF16, square_grid, NO_SLIP, COLUMNS | TRANSPOSES_ONLY_A | MULTIPLES | TIGHT | ONE_MATRIX},
    {"many-entries-ignore-alpha", TILEMARK_GEMM, TILEMARK_F32, many_entries_ignore_alpha, NO_SLIP, 0},
    {"chunks-step-by-sizes", TILEMARK_GEMM, TILEMARK_F32, chunks_step_by_sizes, NO_SLIP, 0},
    {"empty-sums-scale-one-entry", TILEMARK_GEMM, TILEMARK_F32, empty_sums_scale_one_entry, NO_SLIP, 0},
    {"reads-c", TILEMARK_GEMM, TILEMARK_F32, NULL, READS_C, TUTORIAL},
    {"reads-a", TILEMARK_GEMM, TILEMARK_F64, NULL, READS_FACTORS, 0},
    {"alpha-on-c", TILEMARK_GEMM, TILEMARK_F32, NULL, SCALES_C_BY_ALPHA, ROWS},
    {"beta-in-each-panel", TILEMARK_GEMM, TILEMARK_F32, NULL, BETA_IN_EACH_PANEL, TUTORIAL},
    {"rounds-twice", TILEMARK_GEMM, TILEMARK_F16, NULL, ROUNDS_BEFORE_ADDING, 0},
    {"bf16-ties", TILEMARK_GEMM, TILEMARK_BF16, NULL, TIES_AWAY, TUTORIAL},
    {"f16-ties", TILEMARK_GEMM, TILEMARK_F16, NULL, TIES_AWAY, 0},
    {"truncates", TILEMARK_GEMM, TILEMARK_BF16, NULL, TRUNCATES, 0},
    {"saturates", TILEMARK_GEMM, TILEMARK_F16, NULL, SATURATES, 0},
    {"flushes", TILEMARK_GEMM, TILEMARK_F32, NULL, FLUSHES, TUTORIAL},
    {"skips-zeros", TILEMARK_GEMM, TILEMARK_F32, NULL, SKIPS_ZEROS, 0},
    {"sums-in-float", TILEMARK_GEMM, TILEMARK_F64, NULL, SUMS_IN_FLOAT, 0},
    {"conjugates-c", TILEMARK_GEMM, TILEMARK_C32, NULL, CONJUGATES_RESULT, 0},
    {"second-block-of-rows", TILEMARK_GEMM, TILEMARK_F32, NULL, ROW_WRAPS_AT_128, TUTORIAL},
    {"third-block-of-columns", TILEMARK_GEMM, TILEMARK_F32, NULL, COLUMN_WRAPS_AT_256, TUTORIAL},
    {"depth-in-a-byte", TILEMARK_GEMM, TILEMARK_TF32, NULL, DEPTH_WRAPS_AT_256, 0},
    {"trsm-ignores-alpha", TILEMARK_TRSM, TILEMARK_F32, ignores_alpha, NO_SLIP, 0},
    {"trsm-divides-by-alpha", TILEMARK_TRSM, TILEMARK_F64, trsm_divides_by_alpha, NO_SLIP, MULTIPLES},
    {"trsm-real-alpha", TILEMARK_TRSM, TILEMARK_C64, trsm_real_alpha, NO_SLIP, 0},
    {"trsm-returns-if-alpha-zero", TILEMARK_TRSM, TILEMARK_F32, trsm_returns_if_alpha_zero, NO_SLIP, 0},
    {"trsm-ignores-layout", TILEMARK_TRSM, TILEMARK_F32, trsm_ignores_layout, NO_SLIP, 0},
    {"trsm-rows-keep-uplo", TILEMARK_TRSM, TILEMARK_F32, trsm_rows_keep_uplo, NO_SLIP, 0},
    {"trsm-ignores-real-transa", TILEMARK_TRSM, TILEMARK_F32, trsm_ignores_real_transa, NO_SLIP, 0},
    {"trsm-right-conjugates", TILEMARK_TRSM, TILEMARK_C32, trsm_right_conjugates, NO_SLIP, 0},
    {"trsm-upper-right-is-never-unit", TILEMARK_TRSM, TILEMARK_F32, trsm_upper_right_is_never_unit, NO_SLIP, ROWS | NO_TRANSPOSES | MULTIPLES},
    {"trsm-batch-is-always-unit", TILEMARK_TRSM, TILEMARK_F64, trsm_batch_is_always_unit, NO_SLIP, 0},
    {"trsm-shares-a", TILEMARK_TRSM, TILEMARK_F32, trsm_shares_a, NO_SLIP, 0},
    {"trsm-tight-lda-on-the-right", TILEMARK_TRSM, TILEMARK_F32, trsm_tight_lda_on_the_right, NO_SLIP, 0},
    {"trsm-batch-in-16-bits", TILEMARK_TRSM, TILEMARK_F32, trsm_batch_in_16_bits, NO_SLIP, 0},
    {"trsm-large-is-never-unit", TILEMARK_TRSM, TILEMARK_F32, trsm_large_is_never_unit, NO_SLIP, 0},
    {"trsm-many-entries-ignore-alpha", TILEMARK_TRSM, TILEMARK_F64, many_entries_ignore_alpha, NO_SLIP, 0},
    {"trsm-reads-b", TILEMARK_TRSM, TILEMARK_F32, NULL, READS_FACTORS, 0},
    {"trsm-alpha-in-first-panel", TILEMARK_TRSM, TILEMARK_F32, NULL, ALPHA_IN_FIRST_PANEL, TUTORIAL},
    {"trsm-alpha-at-each-step", TILEMARK_TRSM, TILEMARK_F32, NULL, ALPHA_AT_EACH_STEP, 0},
    {"trsm-short-updates", TILEMARK_TRSM, TILEMARK_F32, NULL, UPDATES_ONE_PANEL, 0},
    {"trsm-always-forwards", TILEMARK_TRSM, TILEMARK_F64, NULL, ALWAYS_FORWARDS, COLUMNS},
};
// clang-format on
enum { COUNT = sizeof mistakes / sizeof *mistakes };

static bool is_tight(const tilemark_problem *p) {
    bool tight = ((uintptr_t)p->a | (uintptr_t)p->b | (uintptr_t)p->c) % 256 == 0;
    for (int which = 0; which < operations[p->op].operands; which++)
        tight = tight && leading_dimension(p, which) == tight_leading_dimension(p, which);
    return tight;
}

static bool reads_rightly(const mistake *made, const tilemark_problem *p) {
    union {
        tilemark_problem problem;
        char bytes[sizeof *p];
    } before = {*p}, after = before;
    made->misread(&after.problem);
    return memcmp(before.bytes, after.bytes, sizeof *p) == 0;
}

static const char *accepts(const tilemark_call *call) {
    const tilemark_problem *p = call->problem;
    const unsigned met =
        (p->layout == TILEMARK_ROW_MAJOR ? ROWS : COLUMNS) |
        (p->transa == TILEMARK_NO_TRANS && p->transb == TILEMARK_NO_TRANS ? NO_TRANSPOSES : 0) |
        ((p->m | p->n | p->k) % 128 == 0 ? MULTIPLES : 0) | (is_tight(p) ? TIGHT : 0) |
        (p->batch == 1 ? ONE_MATRIX : 0) | ((p->m | p->n | p->k) % 32 == 0 ? MULTIPLES_OF_32 : 0) |
        ((p->m | p->n | p->k) % 256 == 0 ? MULTIPLES_OF_256 : 0) |
        (p->transa == TILEMARK_TRANS && p->transb == TILEMARK_NO_TRANS ? TRANSPOSES_ONLY_A : 0);
    const mistake *made = call->variant->user;
    if (made->takes_only & ~met)
        return "is too simple for this";
    return made->misread && reads_rightly(made, p) ? "would only spend the test's time" : NULL;
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    const mistake *made = call->variant->user;
    tilemark_problem problem = *call->problem;
    if (made && made->misread)
        made->misread(&problem);
    compute(&problem, made ? made->slip : NO_SLIP);
    return NULL;
}

const tilemark_plugin *tilemark_plugin_entry(void) {
    static char names[COUNT][64];
    static tilemark_variant rows[COUNT + 2];
    static const tilemark_plugin plugin = {TILEMARK_PLUGIN_VERSION, sizeof *rows, COUNT + 2, rows};
    for (int i = 0; i < COUNT; i++) {
        snprintf(names[i], sizeof names[i], "faulty.%s", mistakes[i].name);
        rows[i] = (tilemark_variant){.name = names[i],
                                     .op = mistakes[i].op,
                                     .precisions = 1U << mistakes[i].precision,
                                     .device = TILEMARK_HOST,
                                     .user = &mistakes[i],
                                     .accepts = accepts,
                                     .run = run};
    }
    for (tilemark_op op = TILEMARK_GEMM; op <= TILEMARK_TRSM; op++)
        rows[COUNT + op] = (tilemark_variant){.name = "right",
                                              .op = op,
                                              .precisions = (1U << precision_count) - 1,
                                              .device = TILEMARK_HOST,
                                              .run = run};
    return &plugin;
}
