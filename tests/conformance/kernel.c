// GEMM and TRSM from their definitions, in complex doubles.
#include "mistakes.h"

#include "precision.h"

#include <complex.h>
#include <stdlib.h>

enum { PANEL = 128 };

typedef double complex number;

// op(X) of one entry.
typedef struct view {
    char *first;
    const precision *type;
    int64_t row_step, column_step;
    bool conjugated;
} view;

static view view_of(const tilemark_problem *p, const void *base, int64_t first, int64_t ld,
                    tilemark_trans trans) {
    const precision *type =
        p->op == TILEMARK_GEMM && base == p->c ? result_precision(p) : &precisions[p->precision];
    const bool by_columns = (p->layout == TILEMARK_COL_MAJOR) == (trans == TILEMARK_NO_TRANS);
    return (view){(char *)base + first * (int64_t)type->bytes, type, by_columns ? 1 : ld, by_columns ? ld : 1,
                  trans == TILEMARK_CONJ_TRANS};
}

static view flipped(view of) { return (view){of.first, of.type, of.column_step, of.row_step, of.conjugated}; }

static void *place(view of, int64_t row, int64_t column) {
    return of.first + (row * of.row_step + column * of.column_step) * (int64_t)of.type->bytes;
}

static number load(view of, int64_t row, int64_t column) {
    double parts[2] = {0, 0};
    of.type->stored->load(parts, place(of, row, column), (size_t)of.type->parts);
    return CMPLX(parts[0], of.conjugated ? -parts[1] : parts[1]);
}

// A real infinity must not gain an imaginary NaN.
static number product(bool is_real, number a, number b) {
    return is_real
               ? creal(a) * creal(b)
               : CMPLX(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b));
}

static double misrounded(const number_format *format, double value, slip made) {
    const double largest = ldexp(1 - epsilon(format) / 2, format->max_exponent);
    if (made == TRUNCATES && isfinite(value))
        return value - fmod(value, gap_at(format, value));
    if (made == SATURATES && fabs(value) > largest)
        return copysign(largest, value);
    if (made == FLUSHES && fabs(value) < power_of_two(format->min_exponent))
        return 0;
    return made == TIES_AWAY ? value * (1 + 0x1p-40) : value;
}

static void store(view to, int64_t row, int64_t column, number value, slip made) {
    const double parts[2] = {misrounded(to.type->stored, creal(value), made),
                             made == CONJUGATES_RESULT ? -cimag(value) : cimag(value)};
    to.type->stored->store(place(to, row, column), parts, (size_t)to.type->parts);
}

static number dot(bool is_real, const number *a, const number *b, int64_t length, slip made) {
    number sum = 0;
    for (int64_t l = 0; l < length; l++) {
        if (made != SKIPS_ZEROS || b[l] != 0)
            sum += product(is_real, a[l], b[l]);
        if (made == SUMS_IN_FLOAT)
            sum = (float)creal(sum);
    }
    return sum;
}

// Row after row.
static number *unpacked(view of, int64_t rows, int64_t depth, int64_t row_period, int64_t depth_period) {
    number *lines = calloc((size_t)(rows * depth + 1), sizeof *lines);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t l = 0; l < depth; l++)
            lines[i * depth + l] = load(of, i % row_period, l % depth_period);
    return lines;
}

// As tilemark.h places them. A line is a row of op(A), or a column of op(B).
static double scale_of(const tilemark_problem *p, bool of_a, int64_t line, int64_t l, slip made) {
    const float *scales = of_a ? p->scale_a : p->scale_b;
    const int64_t blocks = (p->k + PANEL - 1) / PANEL,
                  pitch = made == SCALES_TIGHT_PITCH ? blocks : (blocks + 3) / 4 * 4;
    const int64_t block =
        l / PANEL - (made == SCALES_LAST_BLOCK_WHOLE && l >= PANEL && l / PANEL == p->k / PANEL);
    if (!scales || p->scale != TILEMARK_SCALE_BLOCK)
        return scales ? scales[p->scale == TILEMARK_SCALE_LINE ? line : 0] : 1;
    return scales[of_a ? line / PANEL * pitch + block : block * p->n + line];
}

static void dequantise(const tilemark_problem *p, bool of_a, number *lines, int64_t k, slip made) {
    for (int64_t at = 0; at < (of_a ? p->m : p->n) * k && precisions[p->precision].bytes == 1; at++)
        lines[at] = made == UNSIGNED_BYTES ? (uint8_t)(int)creal(lines[at])
                                           : creal(lines[at]) * scale_of(p, of_a, at / k, at % k, made);
}

static number bias_of(const tilemark_problem *p, int64_t entry, int64_t row, int64_t column, slip made) {
    if (!p->has_bias || (made == BIAS_NEEDS_PRODUCT && (p->k == 0 || is_zero(p->alpha))))
        return 0;
    const bool by_rows = p->layout == TILEMARK_ROW_MAJOR && made != BIAS_BY_LAYOUT_OF_COLUMNS;
    const int64_t index = (by_rows ? column : row) + (made == BIAS_FOR_EACH_ENTRY && entry > 0);
    const number value = load((view){(char *)p->bias, result_precision(p), 1, 0, false},
                              made == BIAS_WRAPS_AT_128 ? index % 128 : index, 0);
    return made == BIAS_TIMES_ALPHA ? p->alpha.real * value : value;
}

static double integer_result(const tilemark_problem *p, double sum, double old, double bias, slip made) {
    const long double exact = (long double)p->alpha.real * sum + (long double)p->beta.real * old + bias;
    if (made == FINISHES_IN_FLOAT)
        return (float)exact;
    return made == CLAMPS_INTEGERS ? (double)exact : (int32_t)(uint32_t)(int64_t)exact;
}

static void multiply(const tilemark_problem *p, int64_t entry, slip made) {
    const view c = view_of(p, p->c, entry * p->stride_c, p->ldc, TILEMARK_NO_TRANS);
    const bool is_real = c.type->parts == 1;
    const number alpha = CMPLX(p->alpha.real, p->alpha.imag), beta = CMPLX(p->beta.real, p->beta.imag);
    const int64_t k = alpha != 0 || made == READS_FACTORS ? p->k : 0;
    number *a = unpacked(view_of(p, p->a, entry * p->stride_a, p->lda, p->transa), p->m, k,
                         made == ROW_WRAPS_AT_128 ? 128 : INT32_MAX,
                         made == DEPTH_WRAPS_AT_256 ? 256 : INT32_MAX),
           *b = unpacked(flipped(view_of(p, p->b, entry * p->stride_b, p->ldb, p->transb)), p->n, k,
                         made == COLUMN_WRAPS_AT_256 ? 256 : INT32_MAX, INT32_MAX);
    if (made != SCALES_FIRST_ENTRY || entry == 0)
        dequantise(p, true, a, k, made);
    dequantise(p, false, b, k, made);
    for (int64_t at = 0; at < p->m * p->n; at++) {
        const int64_t i = at % p->m, j = at / p->m;
        const number terms = dot(is_real, a + i * k, b + j * k, k, made),
                     bias = bias_of(p, entry, i, j, made);
        if (is_integer(c.type)) {
            store(c, i, j, integer_result(p, creal(terms), creal(load(c, i, j)), creal(bias), made), made);
            continue;
        }
        number sum = product(is_real, alpha, terms);
        number added = beta != 0 || made == READS_C ? product(is_real, beta, load(c, i, j)) : 0;
        if (made == SCALES_C_BY_ALPHA && alpha != 0)
            added = product(is_real, alpha, added);
        if (made == BETA_IN_EACH_PANEL && k > 2 * PANEL)
            added = product(is_real, beta, added);
        if (made == ROUNDS_BEFORE_ADDING)
            sum = rounded_to(c.type->stored, creal(sum));
        if (made == SCALES_ADDEND && k > 0)
            added *= scale_of(p, true, i, 0, made);
        sum += added;
        if (made == BIAS_AFTER_ROUNDING || made == ROUNDS_TO_USUAL_RESULT)
            sum = rounded_to(precisions[precisions[p->precision].result].stored, creal(sum));
        store(c, i, j, sum + bias, made);
    }
    free(a);
    free(b);
}

static void solve(const tilemark_problem *p, int64_t entry, slip made) {
    const bool is_right = p->side == TILEMARK_RIGHT;
    const view stored_a = view_of(p, p->a, entry * p->stride_a, p->lda, p->transa),
               stored_b = view_of(p, p->b, entry * p->stride_b, p->ldb, TILEMARK_NO_TRANS);
    const view b = is_right ? flipped(stored_b) : stored_b;
    const bool is_real = b.type->parts == 1,
               is_lower = (p->uplo == TILEMARK_LOWER) == (is_right == (p->transa != TILEMARK_NO_TRANS));
    const int64_t order = is_right ? p->n : p->m, sides = is_right ? p->m : p->n;
    const number alpha = CMPLX(p->alpha.real, p->alpha.imag);
    const bool reads = alpha != 0 || made == READS_FACTORS;
    number *a = unpacked(is_right ? flipped(stored_a) : stored_a, reads ? order : 0, order, INT32_MAX,
                         INT32_MAX),
           *x = calloc((size_t)order + 1, sizeof *x);
    for (int64_t at = 0; at < order * sides; at++) {
        const int64_t step = at % order, j = at / order;
        const int64_t i = is_lower || made == ALWAYS_FORWARDS ? step : order - 1 - step;
        const int64_t terms = made == UPDATES_ONE_PANEL && step > 2 * PANEL ? 2 * PANEL : step;
        const int64_t first = is_lower ? i - terms : i + 1;
        if (reads) {
            const bool scales = made != ALPHA_IN_FIRST_PANEL || step < PANEL;
            const number solved = dot(is_real, a + i * order + first, x + first,
                                      made == ALWAYS_FORWARDS && !is_lower ? 0 : terms, made);
            const number rest = product(is_real, scales ? alpha : 1, load(b, i, j)) -
                                product(is_real, made == ALPHA_AT_EACH_STEP ? alpha : 1, solved);
            const number pivot = p->diag == TILEMARK_UNIT ? 1 : a[i * order + i];
            x[i] = is_real ? creal(rest) / creal(pivot) : rest / pivot;
        }
        store(b, i, j, x[i], made);
    }
    free(a);
    free(x);
}

void compute(const tilemark_problem *p, slip made) {
    for (int64_t entry = 0; entry < p->batch && p->m > 0 && p->n > 0; entry++)
        (p->op == TILEMARK_GEMM ? multiply : solve)(p, entry, made);
}
