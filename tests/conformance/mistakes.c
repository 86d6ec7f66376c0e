// The table of ordinary mistakes, and those of them that misread the arguments.
#include "mistakes.h"

#include "footprint.h"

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

static void ignores_scale_b(tilemark_problem *p) { p->scale_b = NULL; }

static void lines_as_tensors(tilemark_problem *p) {
    if (p->scale == TILEMARK_SCALE_LINE && p->layout == TILEMARK_ROW_MAJOR)
        p->scale = TILEMARK_SCALE_TENSOR;
}

static void e5m2_as_e4m3(tilemark_problem *p) { p->precision = TILEMARK_E4M3; }

static void f16_result_as_bf16(tilemark_problem *p) {
    if (p->output == TILEMARK_OUTPUT_F16)
        p->output = TILEMARK_OUTPUT_BF16;
}

static void bias_replaces_c(tilemark_problem *p) {
    if (p->has_bias)
        p->beta.real = 0;
}

static void edges_lose_the_bias(tilemark_problem *p) {
    if (p->m % 8 != 0)
        p->has_bias = 0;
}

static void steps_through_shared_b(tilemark_problem *p) {
    if (p->stride_b == 0)
        p->stride_b = usual_stride(p, OPERAND_B);
}

static void steps_through_shared_a(tilemark_problem *p) {
    if (p->stride_a == 0)
        p->stride_a = usual_stride(p, OPERAND_A);
}

// As if the entries were side by side, and so one wider product.
static void joins_entries_that_are_apart(tilemark_problem *p) {
    if (p->stride_a == 0 && p->stride_c > p->n * p->ldc && p->layout == TILEMARK_COL_MAJOR)
        p->stride_c = p->n * p->ldc;
}

static void interleaved_as_shared(tilemark_problem *p) {
    if (p->stride_a < p->lda)
        p->stride_a = 0;
}

static void stride_in_whole_lines(tilemark_problem *p) { p->stride_c -= p->stride_c % p->ldc; }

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
const mistake mistakes[] = {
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
    {"tn-square-grid", TILEMARK_GEMM, TILEMARK_BF16, square_grid, NO_SLIP, LINEAR_LAYER},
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
    {"ignores-scale-b", TILEMARK_GEMM, TILEMARK_E4M3, ignores_scale_b, NO_SLIP, LINEAR_LAYER},
    {"lines-as-tensors", TILEMARK_GEMM, TILEMARK_E5M2, lines_as_tensors, NO_SLIP, 0},
    {"e5m2-as-e4m3", TILEMARK_GEMM, TILEMARK_E5M2, e5m2_as_e4m3, NO_SLIP, 0},
    {"f16-result-as-bf16", TILEMARK_GEMM, TILEMARK_E4M3, f16_result_as_bf16, NO_SLIP, LINEAR_LAYER},
    {"scales-tight-pitch", TILEMARK_GEMM, TILEMARK_E4M3, NULL, SCALES_TIGHT_PITCH, LINEAR_LAYER},
    {"scales-last-block", TILEMARK_GEMM, TILEMARK_E4M3, NULL, SCALES_LAST_BLOCK_WHOLE, 0},
    {"scales-first-entry", TILEMARK_GEMM, TILEMARK_E4M3, NULL, SCALES_FIRST_ENTRY, 0},
    {"scales-c", TILEMARK_GEMM, TILEMARK_E5M2, NULL, SCALES_ADDEND, LINEAR_LAYER},
    {"fp8-wide-from-bf16", TILEMARK_GEMM, TILEMARK_E4M3, NULL, ROUNDS_TO_USUAL_RESULT, LINEAR_LAYER},
    {"wide-from-f16", TILEMARK_GEMM, TILEMARK_F16, NULL, ROUNDS_TO_USUAL_RESULT, TUTORIAL},
    {"unsigned-bytes", TILEMARK_GEMM, TILEMARK_I8, NULL, UNSIGNED_BYTES, TUTORIAL},
    {"i8-finishes-in-float", TILEMARK_GEMM, TILEMARK_I8, NULL, FINISHES_IN_FLOAT, LINEAR_LAYER},
    {"i8-clamps", TILEMARK_GEMM, TILEMARK_I8, NULL, CLAMPS_INTEGERS, 0},
    {"bias-replaces-c", TILEMARK_GEMM, TILEMARK_F32, bias_replaces_c, NO_SLIP, TUTORIAL},
    {"edges-lose-the-bias", TILEMARK_GEMM, TILEMARK_I8, edges_lose_the_bias, NO_SLIP, 0},
    {"bias-ignores-layout", TILEMARK_GEMM, TILEMARK_F32, NULL, BIAS_BY_LAYOUT_OF_COLUMNS, ROWS},
    {"bias-times-alpha", TILEMARK_GEMM, TILEMARK_C32, NULL, BIAS_TIMES_ALPHA, 0},
    {"bias-after-rounding", TILEMARK_GEMM, TILEMARK_BF16, NULL, BIAS_AFTER_ROUNDING, TUTORIAL},
    {"bias-for-each-entry", TILEMARK_GEMM, TILEMARK_F16, NULL, BIAS_FOR_EACH_ENTRY, 0},
    {"bias-needs-product", TILEMARK_GEMM, TILEMARK_F64, NULL, BIAS_NEEDS_PRODUCT, 0},
    {"bias-in-first-tile", TILEMARK_GEMM, TILEMARK_TF32, NULL, BIAS_WRAPS_AT_128, 0},
    {"steps-through-shared-b", TILEMARK_GEMM, TILEMARK_BF16, steps_through_shared_b, NO_SLIP, 0},
    {"joins-entries-that-are-apart", TILEMARK_GEMM, TILEMARK_F16, joins_entries_that_are_apart, NO_SLIP, 0},
    {"interleaved-as-shared", TILEMARK_GEMM, TILEMARK_F32, interleaved_as_shared, NO_SLIP, 0},
    {"stride-in-whole-lines", TILEMARK_GEMM, TILEMARK_F32, stride_in_whole_lines, NO_SLIP, 0},
    {"trsm-steps-through-shared-a", TILEMARK_TRSM, TILEMARK_F32, steps_through_shared_a, NO_SLIP, 0},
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
const size_t mistake_count = sizeof mistakes / sizeof *mistakes;
