// The table of precisions: how each is stored, how finely it rounds, and how much error it is allowed.
#pragma once

#include "scalar.h"

#include <float.h>
#include <string.h>

// A binary floating-point format with gradual underflow.
typedef struct number_format {
    int digits;       // Significant bits.
    int min_exponent; // The smallest normal number is 2^min_exponent.
    int max_exponent; // Every finite number is below 2^max_exponent.
    // Signalling NaNs, for padding. Arithmetic quiets them, so even adding zero to one leaves a trace.
    uint32_t poison;
    // Conversions of `count` consecutive numbers in memory. Storing rounds to the nearest.
    void (*load)(double *to, const void *from, size_t count);
    void (*store)(void *to, const double *from, size_t count);
} number_format;

typedef struct precision {
    const char *name;
    size_t bytes; // Of one element.
    int parts;    // Real numbers in one element: 2 if it is complex.
    // Of the values in A and B; of all operands in memory, and so of the result; and of sums, alpha and beta.
    const number_format *factors, *stored, *accumulator;
    bool on_tensor_cores; // It is theirs alone: it has GEMM only, and its sums may truncate.
} precision;

// Indexed by tilemark_precision.
extern const precision precisions[];
extern const int precision_count;

// f64 or c64: what the oracle keeps its values in.
const precision *oracle_precision(const precision *of);

// The precision whose results are this one's sums, before they are rounded to be stored.
const precision *unrounded_precision(const precision *of);

static inline bool has_narrow_result(const precision *type) { return type->stored != type->accumulator; }
static inline bool sums_in_double(const precision *type) { return type->accumulator->digits == DBL_MANT_DIG; }

// 2^exponent, for an exponent in the normal range of a double. Unlike ldexp, it is quick in an inner loop.
PORTABLE double power_of_two(int exponent) {
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// The gap between 1 and the next number.
PORTABLE double epsilon(const number_format *format) { return power_of_two(1 - format->digits); }

// A value's exponent in the format: subnormal numbers share that of the smallest normal one.
PORTABLE int exponent_in(const number_format *format, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int exponent = (int)(bits >> 52 & 0x7FF) - 1023;
    return exponent > format->min_exponent ? exponent : format->min_exponent;
}

// The gap between the numbers on each side of a value. At zero it is the smallest subnormal number.
PORTABLE double gap_at(const number_format *format, double value) {
    return power_of_two(exponent_in(format, value)) * epsilon(format);
}

// To the nearest number, with ties to even, in a format narrower than a double. It does not overflow.
PORTABLE double rounded_to(const number_format *format, double value) {
    const double shift = 0x1p52 * gap_at(format, value);
    return isfinite(shift) ? copysign(fabs(value) + shift - shift, value) : value;
}

// Alpha or beta as a kernel holds it: in the accumulator's format.
tilemark_scalar rounded_scalar(const precision *type, tilemark_scalar value);
