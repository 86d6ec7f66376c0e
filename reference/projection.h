// Random projections: an equation with each TILE rows folded into one, by a sum with random weights.
//
// The folded equation has the same form, so the same test ratio applies. Its bound, |w'A||B|, is close to the
// root sum of squares of the folded elements' bounds, because the weights' signs are random. Rounding errors
// add up in the same way, so a right answer has ratios of the usual size, and one wrong element stands out by
// its own ratio over about sqrt(TILE).
#pragma once

#include "ratio.h"

typedef struct projection {
    uint64_t key; // Of the weights.
    matrix left, addend, bias, target;
    bool inputs_folded;
} projection;

// The shape that a matrix folds to, in doubles and with no memory yet.
matrix folded_shape(const matrix *of);

equation project(projection *self, const equation *of);

// The ratio that a right answer's projections stay below, given the limit on its elements.
double projected_limit(const precision *type, double limit);

// The elements of the original that went into one element of the folded equation.
submatrix unfolded(const equation *original, const deviation *at);
