// Evaluates an equation: a submatrix at a time with OpenBLAS, or one element in long double.
#include "equation.h"

#include <cblas.h>
#include <complex.h>

// Leaves them in the real plane.
static void take_magnitudes(tile values, int parts, submatrix part) {
    for (int64_t j = 0; j < part.columns; j++)
        for (int64_t i = 0; i < part.rows; i++)
            values[REAL][j][i] = magnitude(tile_element(values, parts, i, j));
}

// Entering OpenBLAS takes a lock that all threads share, which costs far more than a product this small.
enum { MOST_TERMS_IN_LOOPS = 1024 };

static void add_small_product(plane to, double sign, plane left, plane right, submatrix part, int64_t depth) {
    for (int64_t j = 0; j < part.columns; j++)
        for (int64_t i = 0; i < part.rows; i++) {
            double sum = 0;
            for (int64_t l = 0; l < depth; l++)
                sum += left[l][i] * right[j][l];
            to[j][i] += sign * sum;
        }
}

static void add_product(plane to, double sign, plane left, plane right, submatrix part, int64_t depth) {
    if (part.rows * part.columns * depth <= MOST_TERMS_IN_LOOPS) {
        add_small_product(to, sign, left, right, part, depth);
        return;
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)part.rows, (int)part.columns, (int)depth,
                sign, left[0], TILE_PITCH, right[0], TILE_PITCH, 1, to[0], TILE_PITCH);
}

static void add_products(const equation *of, submatrix part, tile *scratch) {
    const int parts = of->target.type->parts;
    const int64_t start = of->left.structure == UPPER_TRIANGLE ? part.row : 0;
    const int64_t end = of->left.structure == LOWER_TRIANGLE ? part.row + part.rows : of->left.columns;
    for (int64_t at = start; at < end; at += TILE) {
        const int64_t depth = tile_extent(at, end);
        const submatrix left = {part.entry, part.row, at, part.rows, depth};
        const submatrix right = {part.entry, at, part.column, depth, part.columns};
        read_submatrix(&of->left, left, scratch[LEFT]);
        read_submatrix(&of->right, right, scratch[RIGHT]);
        // Like parts multiply to a real number, which is negated if they are both imaginary.
        for (int p = 0; p < parts; p++)
            for (int q = 0; q < parts; q++)
                add_product(scratch[SUMS][p ^ q], p & q ? -1 : 1, scratch[LEFT][p], scratch[RIGHT][q], part,
                            depth);
        take_magnitudes(scratch[LEFT], parts, left);
        take_magnitudes(scratch[RIGHT], parts, right);
        add_product(scratch[BOUNDS][REAL], 1, scratch[LEFT][REAL], scratch[RIGHT][REAL], part, depth);
    }
}

static void clear(tile values, int parts, submatrix part) {
    for (int p = 0; p < parts; p++)
        for (int64_t j = 0; j < part.columns; j++)
            memset(values[p][j], 0, (size_t)part.rows * sizeof(double));
}

// A kernel may add each term straight into C, as Netlib's does. Each of those sums rounds by up to half of
// C's last place, with a deviation of 0.29 of it, so that 2 sqrt(k) places are seven deviations of their
// total. This weight allows that much at the least limit, which is 16.
double addend_weight(const equation *of) {
    return 1 + (is_zero(of->alpha) ? 0 : sqrt((double)of->left.columns) / 8);
}

static void read_or_clear(bool is_read, const matrix *from, int parts, submatrix part, tile to) {
    if (is_read)
        read_submatrix(from, part, to);
    else
        clear(to, parts, part);
}

void evaluate_submatrix(const equation *of, submatrix part, tile *scratch) {
    const int parts = of->target.type->parts;
    const tilemark_scalar alpha = of->alpha, beta = of->beta;
    const double weight = addend_weight(of), beta_weight = magnitude(beta) * weight;
    clear(scratch[SUMS], parts, part);
    clear(scratch[BOUNDS], 1, part);
    if (!is_zero(alpha))
        add_products(of, part, scratch);
    if (is_zero(beta) && !of->has_bias && !of->wraps && is_zero(minus(alpha, (tilemark_scalar){1, 0})))
        return;
    read_or_clear(!is_zero(beta), &of->addend, parts, part, scratch[OPERAND]);
    read_or_clear(of->has_bias, &of->bias, parts, part, scratch[BIAS]);
    for (int64_t j = 0; j < part.columns; j++)
        for (int64_t i = 0; i < part.rows; i++) {
            const tilemark_scalar sum = tile_element(scratch[SUMS], parts, i, j),
                                  added = tile_element(scratch[OPERAND], parts, i, j),
                                  bias = tile_element(scratch[BIAS], parts, i, j);
            tilemark_scalar total = plus(plus(times(alpha, sum), times(beta, added)), bias);
            if (of->wraps)
                total.real = wrapped(alpha.real, sum.real, beta.real, added.real, bias.real);
            set_tile_element(scratch[SUMS], parts, i, j, total);
            double *bound = &scratch[BOUNDS][REAL][j][i];
            *bound = magnitude(alpha) * *bound + beta_weight * magnitude(added) + weight * magnitude(bias);
        }
}

static long double complex widened(tilemark_scalar z) { return z.real + (long double)z.imag * I; }

double precise_error(const equation *of, int64_t entry, int64_t row, int64_t column) {
    long double complex sum = 0;
    for (int64_t l = 0; l < of->left.columns && !is_zero(of->alpha); l++)
        sum += widened(read_element(&of->left, entry, row, l)) *
               widened(read_element(&of->right, entry, l, column));
    sum *= widened(of->alpha);
    if (!is_zero(of->beta))
        sum += widened(of->beta) * widened(read_element(&of->addend, entry, row, column));
    if (of->has_bias)
        sum += widened(read_element(&of->bias, entry, row, column));
    sum -= widened(of->gamma) * widened(read_element(&of->target, entry, row, column));
    return (double)(fabsl(creall(sum)) + fabsl(cimagl(sum)));
}

bool order_can_matter(const equation *of, int64_t entry, int64_t row, int64_t column) {
    const number_format *sums = of->type->accumulator;
    const double alpha = magnitude(of->alpha);
    double finite_reach = 0;
    for (int64_t l = 0; l < of->left.columns && alpha > 0; l++) {
        const double a = fabs(read_element(&of->left, entry, row, l).real),
                     b = fabs(read_element(&of->right, entry, l, column).real);
        const double smaller = fmin(a, b);
        if (isinf(a * b) && alpha * smaller < gap_at(sums, 0))
            return true;
        finite_reach += fmax(1, alpha) * (isfinite(a * b) ? a * b + a + b : isfinite(smaller) ? smaller : 0);
    }
    const double added = is_zero(of->beta) ? 0 : fabs(read_element(&of->addend, entry, row, column).real);
    finite_reach += isfinite(added) ? magnitude(of->beta) * added : 0;
    const double bias = of->has_bias ? fabs(read_element(&of->bias, entry, row, column).real) : 0;
    finite_reach += isfinite(bias) ? bias : 0;
    return finite_reach >= ldexp(1, sums->max_exponent - 1);
}
