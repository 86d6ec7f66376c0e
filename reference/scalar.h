// Arithmetic on one number, which may be complex.
#pragma once

#include "portable.h"
#include "tilemark.h"

#include <math.h>
#include <stdbool.h>

PORTABLE bool is_zero(tilemark_scalar z) { return z.real == 0 && z.imag == 0; }
PORTABLE bool is_finite(tilemark_scalar z) { return isfinite(z.real) && isfinite(z.imag); }

// Netlib's measure of size: the sum of the parts' magnitudes.
PORTABLE double magnitude(tilemark_scalar z) { return fabs(z.real) + fabs(z.imag); }

PORTABLE tilemark_scalar plus(tilemark_scalar a, tilemark_scalar b) {
    return (tilemark_scalar){a.real + b.real, a.imag + b.imag};
}

PORTABLE tilemark_scalar minus(tilemark_scalar a, tilemark_scalar b) {
    return (tilemark_scalar){a.real - b.real, a.imag - b.imag};
}

// A real factor keeps the parts apart, so an infinite real number does not gain an imaginary NaN.
PORTABLE tilemark_scalar times(tilemark_scalar factor, tilemark_scalar z) {
    if (factor.imag == 0)
        return (tilemark_scalar){factor.real * z.real, factor.real * z.imag};
    return (tilemark_scalar){factor.real * z.real - factor.imag * z.imag,
                             factor.real * z.imag + factor.imag * z.real};
}
