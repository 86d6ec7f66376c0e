// Checks the arguments of the library's calls.
#include "arguments.h"

#include "geometry.h"

typedef struct rule {
    bool holds;
    const char *otherwise;
} rule;

static const char *first_broken(const rule *rules, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!rules[i].holds)
            return rules[i].otherwise;
    return NULL;
}

static bool up_to(int64_t value, int64_t last) { return value >= 0 && value <= last; }

static const char *fault_in_choices(const tilemark_problem *p) {
    const bool gemm = p->op == TILEMARK_GEMM;
    const bool is_complex = p->precision == TILEMARK_C32 || p->precision == TILEMARK_C64;
    const bool in_blas = is_complex || p->precision == TILEMARK_F32 || p->precision == TILEMARK_F64;
    const rule rules[] = {
        {up_to(p->op, TILEMARK_TRSM), "op is not a tilemark_op"},
        {up_to(p->precision, TILEMARK_C64), "precision is not a tilemark_precision"},
        {gemm || in_blas, "precision must be f32, f64, c32 or c64 for TRSM"},
        {up_to(p->layout, TILEMARK_ROW_MAJOR), "layout is not a tilemark_layout"},
        {gemm || up_to(p->side, TILEMARK_RIGHT), "side is not a tilemark_side"},
        {gemm || up_to(p->uplo, TILEMARK_UPPER), "uplo is not a tilemark_uplo"},
        {up_to(p->transa, TILEMARK_CONJ_TRANS), "transa is not a tilemark_trans"},
        {!gemm || up_to(p->transb, TILEMARK_CONJ_TRANS), "transb is not a tilemark_trans"},
        {gemm || up_to(p->diag, TILEMARK_UNIT), "diag is not a tilemark_diag"},
        {up_to(p->m, INT32_MAX), "m must be from 0 to 2^31 - 1"},
        {up_to(p->n, INT32_MAX), "n must be from 0 to 2^31 - 1"},
        {!gemm || up_to(p->k, INT32_MAX), "k must be from 0 to 2^31 - 1"},
        {is_complex || p->alpha.imag == 0, "alpha has an imaginary part in a real precision"},
        {is_complex || !gemm || p->beta.imag == 0, "beta has an imaginary part in a real precision"},
        {p->batch >= 1 && p->batch <= INT32_MAX, "batch must be from 1 to 2^31 - 1"},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}

// The least leading dimension of a matrix that is rows x columns once `trans` is applied.
static int64_t line_length(const tilemark_problem *p, tilemark_trans trans, int64_t rows, int64_t columns) {
    const bool along_columns = (p->layout == TILEMARK_COL_MAJOR) == (trans == TILEMARK_NO_TRANS);
    const int64_t length = along_columns ? rows : columns;
    return length > 1 ? length : 1;
}

static const char *fault_in_placement(const tilemark_problem *p) {
    const bool gemm = p->op == TILEMARK_GEMM, single = p->batch == 1;
    const int64_t order = p->side == TILEMARK_LEFT ? p->m : p->n;
    const int64_t a_line =
        gemm ? line_length(p, p->transa, p->m, p->k) : line_length(p, p->transa, order, order);
    const int64_t result_line = line_length(p, TILEMARK_NO_TRANS, p->m, p->n);
    const int64_t b_line = gemm ? line_length(p, p->transb, p->k, p->n) : result_line;
    const bool apart = single || p->m == 0 || p->n == 0 || (gemm ? p->stride_c : p->stride_b) >= result_line;
    const size_t bytes = geometry_element_bytes(p->precision);
    const rule rules[] = {
        {(uintptr_t)p->a % bytes == 0, "a is not aligned to the size of an element"},
        {p->lda >= a_line, "lda is less than 1, or than a stored column (row-major: row) of A"},
        {(uintptr_t)p->b % bytes == 0, "b is not aligned to the size of an element"},
        {p->ldb >= b_line, "ldb is less than 1, or than a stored column (row-major: row) of B"},
        {!gemm || (uintptr_t)p->c % bytes == 0, "c is not aligned to the size of an element"},
        {!gemm || p->ldc >= result_line, "ldc is less than 1, or than a column (row-major: row) of C"},
        {single || p->stride_a >= 0, "stride_a is negative"},
        {single || p->stride_b >= 0, "stride_b is negative"},
        {apart, gemm ? "stride_c makes the results overlap" : "stride_b makes the results overlap"},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}

const char *fault_in_problem(const tilemark_problem *problem) {
    const char *fault = problem ? fault_in_choices(problem) : "problem is NULL";
    return fault ? fault : fault_in_placement(problem);
}

const char *missing_operand(const tilemark_problem *p) {
    const bool gemm = p->op == TILEMARK_GEMM, has_result = p->m > 0 && p->n > 0;
    const bool has_product = has_result && (p->alpha.real != 0 || p->alpha.imag != 0) && (!gemm || p->k > 0);
    const rule rules[] = {
        {p->a || !has_product, "a is NULL"},
        {p->b || !(gemm ? has_product : has_result), "b is NULL"},
        {p->c || !(gemm && has_result), "c is NULL"},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}
