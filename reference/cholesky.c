// Factors the Gaussian kernel matrix. It is Toeplitz, so Schur's algorithm does that in order^2 steps.
#include "cholesky.h"

#include <math.h>

static const double INVERSE_WIDTH = 8, JITTER = 1e-6;

// Complex factors turn by this much from each diagonal to the next. That is D L D^H for a unitary, diagonal
// D, which is conditioned as L is.
static const tilemark_scalar TURN = {0.6, 0.8};

// Stores the part of a column that starts on the diagonal.
static void store_column(const matrix *to, int64_t entry, int64_t column, const double *values) {
    tilemark_scalar scale = {to->unit_diagonal ? 1 / values[0] : 1, 0};
    for (int64_t row = column; row < to->rows; row++) {
        if (is_stored(to, row, column))
            write_element(to, entry, row, column, times((tilemark_scalar){values[row - column], 0}, scale));
        if (to->type->parts > 1)
            scale = times(TURN, scale);
    }
}

// The matrix less its own shift down the diagonal is u u' - v v'. Each step shifts u down a row and rotates
// the pair so that v's top element vanishes; u is then the factor's next column. The hyperbolic rotation is
// in mixed form, which is the stable one.
static void store_factor(const matrix *to, int64_t entry, double *u, double *v) {
    const int64_t order = to->rows;
    const double spacing = (INVERSE_WIDTH + (double)entry / (double)to->batch) / fmax(1, (double)order - 1);
    for (int64_t i = 0; i < order; i++) {
        const double distance = spacing * (double)i;
        u[i] = v[i] = (exp(-distance * distance) + (i == 0 ? JITTER : 0)) / sqrt(1 + JITTER);
    }
    store_column(to, entry, 0, u);
    for (int64_t column = 1; column < order; column++) {
        const double reflection = v[column] / u[0], shrink = sqrt((1 - reflection) * (1 + reflection));
        for (int64_t i = 0; i < order - column; i++) {
            u[i] = (u[i] - reflection * v[column + i]) / shrink;
            v[column + i] = shrink * v[column + i] - reflection * u[i];
        }
        store_column(to, entry, column, u);
    }
}

void store_cholesky_factors(const matrix *triangles, double *scratch) {
    const matrix lower = triangles->structure == LOWER_TRIANGLE ? *triangles : transposed(*triangles);
    for (int64_t entry = 0; entry < (steps_of(&lower).entry ? lower.batch : 1); entry++)
        store_factor(&lower, entry, scratch, scratch + lower.rows);
}
