// Netlib's test ratio of one element.
#pragma once

#include "precision.h"

typedef struct yardstick {
    double eps, limit;
    double overflow;          // From here up, a value rounds to infinity.
    double underflow;         // What gradual underflow can lose in one element, whatever its bound.
    number_format stored;     // Of the result.
    bool is_narrow;           // A finished sum is rounded to be stored.
    bool oracle_rounds_alike; // The oracle's own error is as large as a right answer's.
    bool tells_infinities;    // From NaN, and by their signs. Only a real product settles which is right.
} yardstick;

PORTABLE double ratio_of_error(const yardstick *by, double miss, double bound) {
    const double excess = miss - by->underflow;
    return excess > 0 ? excess / (by->eps * bound) : 0;
}

// The least error in a sum that would make it round to `got`. So the one rounding to a narrow result is free,
// and a second is not. Where sums are exact, a tie must go the right way too.
PORTABLE double error_before_rounding(const yardstick *by, double got, double expected) {
    if (isinf(got))
        return by->overflow - (got > 0 ? expected : -expected);
    if (by->limit == 0)
        return fabs(got - rounded_to(&by->stored, expected));
    const double size = fabs(got), other = fabs(expected);
    return fabs(got - expected) - gap_at(&by->stored, size < other ? size : other) / 2;
}

// Two ratios are only marks. The first is of a residual that another element's NaN has spoilt, so that the
// element at fault ranks above it. The second is of an element that is not finite, but not in the oracle's
// way: it is wrong unless the order of its sum can matter.
#define SPOILT DBL_MAX
#define OTHERWISE_NOT_FINITE (DBL_MAX / 2)

// `answer` is what the variant wrote. It differs from `got` in a solve, where that is the product A X.
PORTABLE double test_ratio(const yardstick *by, tilemark_scalar answer, tilemark_scalar got,
                           tilemark_scalar expected, double bound) {
    if (by->is_narrow && bound > 0 && isfinite(expected.real) && !isnan(got.real))
        return ratio_of_error(by, error_before_rounding(by, got.real, expected.real), bound);
    const bool should_be_finite = fabs(expected.real) < by->overflow && fabs(expected.imag) < by->overflow;
    if (should_be_finite != is_finite(answer))
        return INFINITY;
    if (!should_be_finite) {
        const bool is_alike = isnan(expected.real) ? isnan(got.real) : got.real * expected.real > 0;
        return is_alike || !by->tells_infinities ? 0 : OTHERWISE_NOT_FINITE;
    }
    const double miss = magnitude(minus(got, expected));
    if (miss == 0)
        return 0;
    if (!is_finite(got))
        return SPOILT;
    return bound == 0 && is_zero(expected) ? INFINITY : ratio_of_error(by, miss, bound);
}
