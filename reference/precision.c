// The table of precisions, and the formats that they are made of.
#include "precision.h"

static const number_format HALF, BRAIN;

static void load_single(double *to, const void *from, size_t count) {
    const float *values = from;
    for (size_t i = 0; i < count; i++)
        to[i] = values[i];
}

static void store_single(void *to, const double *from, size_t count) {
    float *values = to;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)from[i];
}

static void load_double(double *to, const void *from, size_t count) { memcpy(to, from, count * sizeof *to); }
static void store_double(void *to, const double *from, size_t count) {
    memcpy(to, from, count * sizeof *from);
}

// ---- 16-bit formats ----
// Below the sign bit, their codes count the numbers up from zero: each binade has 2^(digits - 1) of them.

enum { SIGN_BIT = 0x8000 };

static int infinity_code(const number_format *format) {
    return (format->max_exponent - format->min_exponent + 1) << (format->digits - 1);
}

static inline void load_codes(const number_format *format, double *to, const uint16_t *from, size_t count) {
    const int shift = format->digits - 1, infinity = infinity_code(format);
    for (size_t i = 0; i < count; i++) {
        const int code = from[i] & ~SIGN_BIT, binade = code >> shift ? (code >> shift) - 1 : 0;
        const double size = (code - (binade << shift)) * power_of_two(format->min_exponent + binade - shift);
        const double sign = 1 - 2 * (from[i] >> 15);
        to[i] = sign * (code < infinity ? size : code == infinity ? INFINITY : NAN);
    }
}

static inline void store_codes(const number_format *format, uint16_t *to, const double *from, size_t count) {
    const int shift = format->digits - 1, infinity = infinity_code(format);
    for (size_t i = 0; i < count; i++) {
        const double size = fabs(rounded_to(format, from[i]));
        int code = isnan(size) ? infinity | 1 << (shift - 1) : infinity;
        if (size < power_of_two(format->max_exponent)) {
            const int exponent = exponent_in(format, size);
            code =
                ((exponent - format->min_exponent) << shift) + (int)(size * power_of_two(shift - exponent));
        }
        to[i] = (uint16_t)(code | (signbit(from[i]) ? SIGN_BIT : 0));
    }
}

static void load_half(double *to, const void *from, size_t count) { load_codes(&HALF, to, from, count); }
static void store_half(void *to, const double *from, size_t count) { store_codes(&HALF, to, from, count); }
static void load_brain(double *to, const void *from, size_t count) { load_codes(&BRAIN, to, from, count); }
static void store_brain(void *to, const double *from, size_t count) { store_codes(&BRAIN, to, from, count); }

// ---- The tables ----

static const number_format SINGLE = {24, -126, 128, 0x7FA5A5A5, load_single, store_single};
static const number_format DOUBLE = {53, -1022, 1024, 0x7FF5A5A5, load_double, store_double};
static const number_format HALF = {11, -14, 16, 0x7DA57DA5, load_half, store_half};
static const number_format BRAIN = {8, -126, 128, 0x7FA57FA5, load_brain, store_brain};
static const number_format TENSOR_FLOAT = {.digits = 11, -126, 128}; // It is never stored as such.

const precision precisions[] = {
    [TILEMARK_F32] = {"f32", 4, 1, &SINGLE, &SINGLE, &SINGLE, false},
    [TILEMARK_F64] = {"f64", 8, 1, &DOUBLE, &DOUBLE, &DOUBLE, false},
    [TILEMARK_TF32] = {"tf32", 4, 1, &TENSOR_FLOAT, &SINGLE, &SINGLE, true},
    [TILEMARK_F16] = {"f16", 2, 1, &HALF, &HALF, &SINGLE, true},
    [TILEMARK_BF16] = {"bf16", 2, 1, &BRAIN, &BRAIN, &SINGLE, true},
    [TILEMARK_C32] = {"c32", 8, 2, &SINGLE, &SINGLE, &SINGLE, false},
    [TILEMARK_C64] = {"c64", 16, 2, &DOUBLE, &DOUBLE, &DOUBLE, false},
};
const int precision_count = sizeof precisions / sizeof *precisions;

static const precision *stored_as(const number_format *format, int parts) {
    const precision *found = precisions;
    while (found->stored != format || found->parts != parts)
        found++;
    return found;
}

const precision *oracle_precision(const precision *of) { return stored_as(&DOUBLE, of->parts); }
const precision *unrounded_precision(const precision *of) { return stored_as(of->accumulator, of->parts); }

// Through memory, because GCC 12.2 compiles a pair of casts to float and back to nothing.
tilemark_scalar rounded_scalar(const precision *type, tilemark_scalar value) {
    double parts[] = {value.real, value.imag}, held[2];
    type->accumulator->store(held, parts, 2);
    type->accumulator->load(parts, held, 2);
    return (tilemark_scalar){parts[0], parts[1]};
}
