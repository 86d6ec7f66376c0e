// The table of operations.
#include "operation.h"

static shape stored_shape(int64_t rows, int64_t columns, tilemark_trans trans) {
    return trans == TILEMARK_NO_TRANS ? (shape){rows, columns} : (shape){columns, rows};
}

static int64_t blocks_in(int64_t length) { return (length + BLOCK_LENGTH - 1) / BLOCK_LENGTH; }

// Scales are column-major in either layout.
static shape scales_shape(const tilemark_problem *problem, bool of_a) {
    if (problem->scale == TILEMARK_SCALE_BLOCK)
        return of_a ? (shape){blocks_in(problem->k), blocks_in(problem->m)}
                    : (shape){problem->n, blocks_in(problem->k)};
    return (shape){problem->scale == TILEMARK_SCALE_TENSOR ? 1 : of_a ? problem->m : problem->n, 1};
}

static shape gemm_shape(const tilemark_problem *problem, operand which) {
    if (!has_operand(problem, which))
        return (shape){0, 0};
    if (which == OPERAND_BIAS)
        return problem->layout == TILEMARK_COL_MAJOR ? (shape){problem->m, 1} : (shape){1, problem->n};
    if (!is_blas_matrix(which))
        return scales_shape(problem, which == OPERAND_SCALE_A);
    if (which == OPERAND_A)
        return stored_shape(problem->m, problem->k, problem->transa);
    if (which == OPERAND_B)
        return stored_shape(problem->k, problem->n, problem->transb);
    return (shape){problem->m, problem->n};
}

static int64_t gemm_depth(const tilemark_problem *problem) { return problem->k; }

static double gemm_flops(const tilemark_problem *problem) {
    return 2.0 * (double)problem->m * (double)problem->n * (double)problem->k;
}

static int64_t triangle_order(const tilemark_problem *problem) {
    return problem->side == TILEMARK_LEFT ? problem->m : problem->n;
}

static shape trsm_shape(const tilemark_problem *problem, operand which) {
    if (which == OPERAND_A)
        return (shape){triangle_order(problem), triangle_order(problem)};
    return which == OPERAND_B ? (shape){problem->m, problem->n} : (shape){0, 0};
}

static double trsm_flops(const tilemark_problem *problem) {
    return (double)problem->m * (double)problem->n * (double)triangle_order(problem);
}

const operation operations[] = {
    [TILEMARK_GEMM] = {"gemm", 3, OPERAND_C, gemm_shape, gemm_flops, gemm_depth},
    [TILEMARK_TRSM] = {"trsm", 2, OPERAND_B, trsm_shape, trsm_flops, triangle_order},
};
const int operation_count = sizeof operations / sizeof *operations;

bool has_operand(const tilemark_problem *problem, operand which) {
    if (is_blas_matrix(which))
        return (int)which < operations[problem->op].operands;
    return which == OPERAND_BIAS ? problem->has_bias : precisions[problem->precision].has_scales;
}

const precision *operand_precision(const tilemark_problem *problem, operand which) {
    if (which == OPERAND_C || which == OPERAND_BIAS)
        return result_precision(problem);
    return &precisions[is_blas_matrix(which) ? problem->precision : TILEMARK_F32];
}

bool is_stored_by_rows(const tilemark_problem *problem, operand which) {
    return problem->layout == TILEMARK_ROW_MAJOR && which != OPERAND_SCALE_A && which != OPERAND_SCALE_B;
}

int64_t tight_leading_dimension(const tilemark_problem *problem, operand which) {
    shape stored = operations[problem->op].shape_of(problem, which);
    int64_t length = is_stored_by_rows(problem, which) ? stored.columns : stored.rows;
    return length > 1 ? length : 1;
}

int64_t leading_dimension(const tilemark_problem *problem, operand which) {
    return which == OPERAND_A ? problem->lda : which == OPERAND_B ? problem->ldb : problem->ldc;
}

double problem_flops(const tilemark_problem *problem) {
    int parts = precisions[problem->precision].parts;
    return operations[problem->op].flops(problem) * parts * parts * (double)problem->batch;
}
