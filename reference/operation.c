// The table of operations.
#include "operation.h"

#include "precision.h"

static shape stored_shape(int64_t rows, int64_t columns, tilemark_trans trans) {
    return trans == TILEMARK_NO_TRANS ? (shape){rows, columns} : (shape){columns, rows};
}

static shape gemm_shape(const tilemark_problem *problem, operand which) {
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

int64_t tight_leading_dimension(const tilemark_problem *problem, operand which) {
    shape stored = operations[problem->op].shape_of(problem, which);
    int64_t length = problem->layout == TILEMARK_COL_MAJOR ? stored.rows : stored.columns;
    return length > 1 ? length : 1;
}

int64_t leading_dimension(const tilemark_problem *problem, operand which) {
    const int64_t all[OPERAND_COUNT] = {problem->lda, problem->ldb, problem->ldc};
    return all[which];
}

double problem_flops(const tilemark_problem *problem) {
    int parts = precisions[problem->precision].parts;
    return operations[problem->op].flops(problem) * parts * parts * (double)problem->batch;
}

static double operand_bytes(const tilemark_problem *problem, operand which) {
    const shape size = operations[problem->op].shape_of(problem, which);
    const double rows = (double)size.rows;
    const bool is_triangle = problem->op == TILEMARK_TRSM && which == OPERAND_A;
    const double elements = is_triangle ? rows * (rows + (problem->diag == TILEMARK_UNIT ? -1 : 1)) / 2
                                        : rows * (double)size.columns;
    return elements * (double)problem->batch * (double)precisions[problem->precision].bytes;
}

// C = C needs no work at all.
static bool changes_nothing(const tilemark_problem *problem) {
    const bool has_product = !is_zero(problem->alpha) && operations[problem->op].depth(problem) > 0;
    return !has_product && is_zero(minus(problem->beta, (tilemark_scalar){1, 0}));
}

double problem_bytes_read(const tilemark_problem *problem) {
    const double factors = operand_bytes(problem, OPERAND_A) + operand_bytes(problem, OPERAND_B);
    return (is_zero(problem->alpha) ? 0 : factors) +
           (is_zero(problem->beta) || changes_nothing(problem) ? 0 : operand_bytes(problem, OPERAND_C));
}

double problem_bytes_written(const tilemark_problem *problem) {
    return changes_nothing(problem) ? 0 : operand_bytes(problem, operations[problem->op].output);
}
