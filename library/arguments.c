// Checks the arguments of the library's calls.
#include "arguments.h"

#include "core/formats.h"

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
    const bool is_format = up_to(p->precision, FORMAT_TABLE_ROWS - 1) && is_input_format(p->precision);
    const bool is_complex = is_format && FORMATS[p->precision].is_complex;
    const rule rules[] = {
        {up_to(p->op, TILEMARK_TRSM), "op is not a tilemark_op"},
        {is_format, "precision is not a tilemark_precision that inputs can have"},
        {gemm || (is_format && FORMATS[p->precision].has_trsm),
         "precision must be f32, f64, c32 or c64 for TRSM"},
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

static bool is_int32(double value) {
    return value >= INT32_MIN && value <= INT32_MAX && value == (int32_t)value;
}

// For a precision that is known.
static const char *fault_in_formats(const tilemark_problem *p) {
    const bool gemm = p->op == TILEMARK_GEMM, is_scaled = has_scales(p->precision);
    const bool is_output = up_to(p->output, TILEMARK_OUTPUT_I32),
               is_whole = FORMATS[p->precision].accumulator == TILEMARK_I32;
    const rule rules[] = {
        {is_output, "output is not a tilemark_output"},
        {gemm || p->output == TILEMARK_OUTPUT_DEFAULT, "output is for GEMM only"},
        {is_output && gives_result(p->precision, result_format(p)),
         "output is not a format that this precision can give"},
        {up_to(p->scale, TILEMARK_SCALE_BLOCK), "scale is not a tilemark_scale"},
        {is_scaled || p->scale == TILEMARK_SCALE_TENSOR, "scale is for e4m3 and e5m2 only"},
        {is_scaled || !p->scale_a, "scale_a is for e4m3 and e5m2 only"},
        {is_scaled || !p->scale_b, "scale_b is for e4m3 and e5m2 only"},
        {gemm || !p->has_bias, "has_bias is for GEMM only"},
        {p->has_bias || !p->bias, "bias is given, but has_bias is 0"},
        {!is_whole || is_int32(p->alpha.real), "alpha must be a whole number that fits in 32 bits for i8"},
        {!is_whole || is_int32(p->beta.real), "beta must be a whole number that fits in 32 bits for i8"},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}

// A batch of matrices as it lies in memory: lines of neighbouring elements, `ld` apart.
typedef struct stored {
    int64_t length, lines, ld, stride, batch;
} stored;

// The matrix is rows x columns once `trans` is applied.
static stored stored_as(const tilemark_problem *p, tilemark_trans trans, int64_t rows, int64_t columns,
                        int64_t ld, int64_t stride) {
    const bool along_columns = (p->layout == TILEMARK_COL_MAJOR) == (trans == TILEMARK_NO_TRANS);
    return (stored){along_columns ? rows : columns, along_columns ? columns : rows, ld,
                    p->batch == 1 ? 0 : stride, p->batch};
}

static bool holds_lines(stored s) { return s.ld >= 1 && s.ld >= s.length; }
static double element_count(stored s) { return (double)s.length * (double)s.lines * (double)s.batch; }

// From the first element to the last, in elements.
static double span(stored s) {
    return (double)s.length + (double)(s.lines - 1) * (double)s.ld + (double)(s.batch - 1) * (double)s.stride;
}

// Under 1 TiB, no index or count of blocks overflows, and TMA takes any stride.
static bool within_reach(stored s, size_t element_bytes) {
    const double most = 0x1p40 / (double)element_bytes;
    return (double)s.ld < most && (element_count(s) == 0 || span(s) < most);
}

// Two lines meet if some count of strides comes within a line's length of some count of leading dimensions.
// Euclid's algorithm finds the least such counts.
static bool is_apart(stored s) {
    if (s.batch == 1 || element_count(s) == 0)
        return true;
    if (s.stride < 0 || !holds_lines(s))
        return false;
    int64_t distances[2] = {s.ld, s.stride}, strides[2] = {0, 1}, lds[2] = {1, 0};
    int near = 1;
    for (; distances[near] >= s.length; near = !near) {
        const int64_t times = distances[!near] / distances[near];
        distances[!near] %= distances[near];
        strides[!near] += times * strides[near];
        lds[!near] += times * lds[near];
    }
    return strides[near] >= s.batch || lds[near] >= s.lines;
}

static const char *fault_in_placement(const tilemark_problem *p) {
    const bool gemm = p->op == TILEMARK_GEMM;
    const int64_t order = p->side == TILEMARK_LEFT ? p->m : p->n;
    const stored a = stored_as(p, p->transa, gemm ? p->m : order, gemm ? p->k : order, p->lda, p->stride_a);
    const stored b =
        stored_as(p, gemm ? p->transb : TILEMARK_NO_TRANS, gemm ? p->k : p->m, p->n, p->ldb, p->stride_b);
    const stored result = gemm ? stored_as(p, TILEMARK_NO_TRANS, p->m, p->n, p->ldc, p->stride_c) : b;
    const size_t bytes = FORMATS[p->precision].bytes, result_bytes = FORMATS[result_format(p)].bytes;
    const rule rules[] = {
        {(uintptr_t)p->a % bytes == 0, "a is not aligned to the size of an element"},
        {holds_lines(a), "lda is less than 1, or than a stored column (row-major: row) of A"},
        {(uintptr_t)p->b % bytes == 0, "b is not aligned to the size of an element"},
        {holds_lines(b), "ldb is less than 1, or than a stored column (row-major: row) of B"},
        {!gemm || (uintptr_t)p->c % result_bytes == 0, "c is not aligned to the size of an element"},
        {holds_lines(result), "ldc is less than 1, or than a column (row-major: row) of C"},
        {(uintptr_t)p->scale_a % sizeof(float) == 0, "scale_a is not aligned to the size of a float"},
        {(uintptr_t)p->scale_b % sizeof(float) == 0, "scale_b is not aligned to the size of a float"},
        {(uintptr_t)p->bias % result_bytes == 0, "bias is not aligned to the size of an element of C"},
        {a.stride >= 0, "stride_a is negative"},
        {b.stride >= 0, "stride_b is negative"},
        {within_reach(a, bytes), "lda or stride_a spreads A over 1 TiB or more"},
        {within_reach(b, bytes), "ldb or stride_b spreads B over 1 TiB or more"},
        {within_reach(result, result_bytes), "ldc or stride_c spreads C over 1 TiB or more"},
        {is_apart(result),
         gemm ? "stride_c makes the results overlap" : "stride_b makes the results overlap"},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}

const char *fault_in_problem(const tilemark_problem *problem) {
    const char *fault = fault_in_choices(problem);
    fault = fault ? fault : fault_in_formats(problem);
    return fault ? fault : fault_in_placement(problem);
}

const char *missing_operand(const tilemark_problem *p) {
    const bool gemm = p->op == TILEMARK_GEMM, has_result = p->m > 0 && p->n > 0;
    const bool has_product = has_result && (p->alpha.real != 0 || p->alpha.imag != 0) && (!gemm || p->k > 0);
    const rule rules[] = {
        {p->a || !has_product, "a is NULL"},
        {p->b || !(gemm ? has_product : has_result), "b is NULL"},
        {p->c || !(gemm && has_result), "c is NULL"},
        {p->bias || !(p->has_bias && has_result), "bias is NULL"},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}
