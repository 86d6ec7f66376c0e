// The table of precisions: how each is stored, how finely it rounds, and how much error it is allowed.
#pragma once

#include "scalar.h"

#include <float.h>
#include <string.h>

// A binary floating-point format with gradual underflow. An integer format is one in which every number is
// subnormal, with steps of 1.
typedef struct number_format {
    int digits;       // Significant bits.
    int min_exponent; // The smallest normal number is 2^min_exponent.
    int max_exponent; // Every finite number is below 2^max_exponent.
    // Signalling NaNs, for padding. Arithmetic quiets them, so even adding zero to one leaves a trace.
    uint32_t poison;
    // Conversions of `count` consecutive numbers in memory. Storing rounds to the nearest.
    void (*load)(double *to, const void *from, size_t count);
    void (*store)(void *to, const double *from, size_t count);
    bool is_integer; // In two's complement. Its poison is an ordinary number.
} number_format;

typedef struct precision {
    const char *name;
    size_t bytes; // Of one element.
    int parts;    // Real numbers in one element: 2 if it is complex.
    // Of the values in A and B; of an element in memory; and of sums, alpha and beta.
    const number_format *factors, *stored, *accumulator;
    bool on_tensor_cores;      // It is theirs alone: it has GEMM only, and its sums may truncate.
    tilemark_precision result; // Of C, unless the problem names another.
    bool has_scales;           // It is FP8, whose sums on tensor cores are also short of digits.
} precision;

// Indexed by tilemark_precision. The count is of those that a problem can have, which come before i32.
extern const precision precisions[];
extern const int precision_count;

// FP8 has a scale for each block of this length at most, and its sums move to FP32 as often.
enum { BLOCK_LENGTH = 128 };

// Of C and the bias.
const precision *result_precision(const tilemark_problem *problem);

// Whether a GEMM of those inputs can have that result.
bool can_give(const precision *inputs, const precision *result);

// f64 or c64: what the oracle keeps its values in.
const precision *oracle_precision(const precision *of);

// The precision whose results are this one's sums, before they are rounded to be stored.
const precision *unrounded_precision(const precision *of);

static inline bool has_narrow_result(const precision *type) { return type->stored != type->accumulator; }
static inline bool is_integer(const precision *type) { return type->stored->is_integer; }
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

// A whole number below 2^63, modulo 2^32.
PORTABLE uint32_t residue(double whole) { return (uint32_t)(int64_t)whole; }

// alpha sum + beta addend + bias, as 32-bit integers work it out.
PORTABLE double wrapped(double alpha, double sum, double beta, double addend, double bias) {
    return (int32_t)(residue(alpha) * residue(sum) + residue(beta) * residue(addend) + residue(bias));
}

// Alpha or beta as a kernel holds it: in the accumulator's format.
tilemark_scalar rounded_scalar(const precision *type, tilemark_scalar value);
