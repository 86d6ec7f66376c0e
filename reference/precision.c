// The table of precisions, and the formats that they are made of.
#include "precision.h"

static const number_format HALF, BRAIN, E4M3, E5M2;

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

// ---- Integers ----
// Storing saturates, and takes NaN for the least number.

static double saturated(double value, double reach) { return fmin(fmax(rint(value), -reach), reach - 1); }

static void load_int8(double *to, const void *from, size_t count) {
    const int8_t *values = from;
    for (size_t i = 0; i < count; i++)
        to[i] = values[i];
}

static void store_int8(void *to, const double *from, size_t count) {
    int8_t *values = to;
    for (size_t i = 0; i < count; i++)
        values[i] = (int8_t)saturated(from[i], 0x1p7);
}

static void load_int32(double *to, const void *from, size_t count) {
    const int32_t *values = from;
    for (size_t i = 0; i < count; i++)
        to[i] = values[i];
}

static void store_int32(void *to, const double *from, size_t count) {
    int32_t *values = to;
    for (size_t i = 0; i < count; i++)
        values[i] = (int32_t)saturated(from[i], 0x1p31);
}

// ---- 16-bit and 8-bit formats ----
// Below the sign bit, their codes count the numbers up from zero: each binade has 2^(digits - 1) of them.

// E4M3 has no infinity, and its last code is its only NaN. Storing in it saturates.
static bool has_infinity(const number_format *format) { return format != &E4M3; }

static int first_non_finite_code(const number_format *format) {
    return ((format->max_exponent - format->min_exponent + 1) << (format->digits - 1)) -
           !has_infinity(format);
}

static inline double value_of_code(const number_format *format, int bits, int sign_bit) {
    const int shift = format->digits - 1, end = first_non_finite_code(format);
    const int code = bits & ~sign_bit, binade = code >> shift ? (code >> shift) - 1 : 0;
    const double size = (code - (binade << shift)) * power_of_two(format->min_exponent + binade - shift);
    const double sign = 1 - 2 * (bits >= sign_bit);
    return sign * (code < end ? size : code == end && has_infinity(format) ? INFINITY : NAN);
}

static inline int code_of_value(const number_format *format, double value, int sign_bit) {
    const int shift = format->digits - 1, end = first_non_finite_code(format);
    const double size = fabs(rounded_to(format, value));
    int code = isnan(size) ? end | 1 << (shift - 1) : end;
    if (size < power_of_two(format->max_exponent)) {
        const int exponent = exponent_in(format, size);
        code = ((exponent - format->min_exponent) << shift) + (int)(size * power_of_two(shift - exponent));
    }
    if (!has_infinity(format) && code == end && !isnan(size))
        code--;
    return code | (signbit(value) ? sign_bit : 0);
}

static inline void load_words(const number_format *format, double *to, const uint16_t *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = value_of_code(format, from[i], 0x8000);
}

static inline void store_words(const number_format *format, uint16_t *to, const double *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = (uint16_t)code_of_value(format, from[i], 0x8000);
}

static inline void load_bytes(const number_format *format, double *to, const uint8_t *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = value_of_code(format, from[i], 0x80);
}

static inline void store_bytes(const number_format *format, uint8_t *to, const double *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = (uint8_t)code_of_value(format, from[i], 0x80);
}

static void load_half(double *to, const void *from, size_t count) { load_words(&HALF, to, from, count); }
static void store_half(void *to, const double *from, size_t count) { store_words(&HALF, to, from, count); }
static void load_brain(double *to, const void *from, size_t count) { load_words(&BRAIN, to, from, count); }
static void store_brain(void *to, const double *from, size_t count) { store_words(&BRAIN, to, from, count); }
static void load_e4m3(double *to, const void *from, size_t count) { load_bytes(&E4M3, to, from, count); }
static void store_e4m3(void *to, const double *from, size_t count) { store_bytes(&E4M3, to, from, count); }
static void load_e5m2(double *to, const void *from, size_t count) { load_bytes(&E5M2, to, from, count); }
static void store_e5m2(void *to, const double *from, size_t count) { store_bytes(&E5M2, to, from, count); }

// ---- The tables ----

static const number_format SINGLE = {24, -126, 128, 0x7FA5A5A5, load_single, store_single, false};
static const number_format DOUBLE = {53, -1022, 1024, 0x7FF5A5A5, load_double, store_double, false};
static const number_format HALF = {11, -14, 16, 0x7DA57DA5, load_half, store_half, false};
static const number_format BRAIN = {8, -126, 128, 0x7FA57FA5, load_brain, store_brain, false};
static const number_format TENSOR_FLOAT = {.digits = 11, -126, 128}; // It is never stored as such.
static const number_format E4M3 = {4, -6, 9, 0x7F7F7F7F, load_e4m3, store_e4m3, false};
static const number_format E5M2 = {3, -14, 16, 0x7D7D7D7D, load_e5m2, store_e5m2, false};
static const number_format INT8 = {8, 7, 8, 0xA5A5A5A5, load_int8, store_int8, true};
static const number_format INT32 = {32, 31, 32, 0xA5A5A5A5, load_int32, store_int32, true};

const precision precisions[] = {
    [TILEMARK_F32] = {"f32", 4, 1, &SINGLE, &SINGLE, &SINGLE, false, TILEMARK_F32, false},
    [TILEMARK_F64] = {"f64", 8, 1, &DOUBLE, &DOUBLE, &DOUBLE, false, TILEMARK_F64, false},
    [TILEMARK_TF32] = {"tf32", 4, 1, &TENSOR_FLOAT, &SINGLE, &SINGLE, true, TILEMARK_F32, false},
    [TILEMARK_F16] = {"f16", 2, 1, &HALF, &HALF, &SINGLE, true, TILEMARK_F16, false},
    [TILEMARK_BF16] = {"bf16", 2, 1, &BRAIN, &BRAIN, &SINGLE, true, TILEMARK_BF16, false},
    [TILEMARK_C32] = {"c32", 8, 2, &SINGLE, &SINGLE, &SINGLE, false, TILEMARK_C32, false},
    [TILEMARK_C64] = {"c64", 16, 2, &DOUBLE, &DOUBLE, &DOUBLE, false, TILEMARK_C64, false},
    [TILEMARK_E4M3] = {"e4m3", 1, 1, &E4M3, &E4M3, &SINGLE, true, TILEMARK_BF16, true},
    [TILEMARK_E5M2] = {"e5m2", 1, 1, &E5M2, &E5M2, &SINGLE, true, TILEMARK_BF16, true},
    [TILEMARK_I8] = {"i8", 1, 1, &INT8, &INT8, &INT32, true, TILEMARK_I32, false},
    [TILEMARK_I32] = {"i32", 4, 1, &INT32, &INT32, &INT32, true, TILEMARK_I32, false},
};
const int precision_count = TILEMARK_I32;

const precision *result_precision(const tilemark_problem *problem) {
    const tilemark_precision formats[] = {[TILEMARK_OUTPUT_DEFAULT] = precisions[problem->precision].result,
                                          [TILEMARK_OUTPUT_F32] = TILEMARK_F32,
                                          [TILEMARK_OUTPUT_F16] = TILEMARK_F16,
                                          [TILEMARK_OUTPUT_BF16] = TILEMARK_BF16,
                                          [TILEMARK_OUTPUT_I32] = TILEMARK_I32};
    return &precisions[formats[problem->output]];
}

bool can_give(const precision *inputs, const precision *result) {
    return result == &precisions[inputs->result] || result == unrounded_precision(inputs) ||
           (inputs->has_scales && result->stored == &HALF);
}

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
