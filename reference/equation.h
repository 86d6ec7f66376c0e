// The one form that every answer is checked in.
#pragma once

#include "matrix.h"

// alpha left right + beta addend + bias = gamma target. A term whose scalar is zero is never read.
//   A product's answer is the target. A solve's answer is the right factor, so it is judged by its residual.
typedef struct equation {
    tilemark_scalar alpha, beta, gamma;
    matrix left, right, addend, bias, target;
    bool has_bias, is_solve;
    bool wraps;             // It holds modulo 2^32, and may not hold otherwise.
    const matrix *solution; // Of a solve: it must be finite exactly where the target is. May be NULL.
    const precision *type;  // The precision that the answer was computed in.
} equation;

// What each scratch tile holds. Once the product is formed, the factors' tiles are free for other operands.
enum { SUMS, BOUNDS, LEFT, RIGHT, OPERAND = LEFT, SOLUTION = RIGHT, BIAS = RIGHT };

// What the magnitudes of beta times the addend, and of the bias, are multiplied by in an element's bound.
double addend_weight(const equation *of);

// Evaluates the left side over one submatrix with OpenBLAS, in double precision, into the tile SUMS. BOUNDS
// gets the same expression in magnitudes, and is real.
void evaluate_submatrix(const equation *of, submatrix part, tile *scratch);

// The magnitude of the difference between the two sides at one element, worked out in long double.
double precise_error(const equation *of, int64_t entry, int64_t row, int64_t column);

// Whether right kernels could disagree on an element of a real product that is not finite: its finite terms
// could overflow, or alpha could round to zero the factor that meets an infinity.
bool order_can_matter(const equation *of, int64_t entry, int64_t row, int64_t column);
