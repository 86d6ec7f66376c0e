// The table of element formats: all that the kernels and the library know of each precision.
#pragma once

#include "tilemark.h"

#include <stdbool.h>

#ifdef __cplusplus
#define FORMAT_TABLE inline constexpr
#else
#define FORMAT_TABLE static const
#endif

typedef struct format_facts {
    tilemark_precision precision;
    const char *name;
    size_t bytes;
    bool is_complex, has_trsm;
    tilemark_precision accumulator; // Of sums, alpha and beta.
    tilemark_precision result;      // Of C, for inputs in this format, unless the problem names another.
    // The tensor cores that multiply it as it is, if any do, and the first architecture that has them.
    tilemark_unit tensor_unit;
    int tensor_architecture;
    bool wgmma_transposes; // wgmma reads it from shared memory whether or not it runs along k.
} format_facts;

// Indexed by tilemark_precision.
// clang-format off
FORMAT_TABLE format_facts FORMATS[] = {
    {TILEMARK_F32,  "f32",   4, false, true,  TILEMARK_F32, TILEMARK_F32,  TILEMARK_UNIT_UNKNOWN,      0, false},
    {TILEMARK_F64,  "f64",   8, false, true,  TILEMARK_F64, TILEMARK_F64,  TILEMARK_UNIT_TENSOR_F64,  80, false},
    {TILEMARK_TF32, "tf32",  4, false, false, TILEMARK_F32, TILEMARK_F32,  TILEMARK_UNIT_TENSOR_TF32, 80, false},
    {TILEMARK_F16,  "f16",   2, false, false, TILEMARK_F32, TILEMARK_F16,  TILEMARK_UNIT_TENSOR_F16,  75, true},
    {TILEMARK_BF16, "bf16",  2, false, false, TILEMARK_F32, TILEMARK_BF16, TILEMARK_UNIT_TENSOR_F16,  80, true},
    {TILEMARK_C32,  "c32",   8, true,  true,  TILEMARK_C32, TILEMARK_C32,  TILEMARK_UNIT_UNKNOWN,      0, false},
    {TILEMARK_C64,  "c64",  16, true,  true,  TILEMARK_C64, TILEMARK_C64,  TILEMARK_UNIT_TENSOR_F64,  80, false},
    {TILEMARK_E4M3, "e4m3",  1, false, false, TILEMARK_F32, TILEMARK_BF16, TILEMARK_UNIT_TENSOR_F8,   89, false},
    {TILEMARK_E5M2, "e5m2",  1, false, false, TILEMARK_F32, TILEMARK_BF16, TILEMARK_UNIT_TENSOR_F8,   89, false},
    {TILEMARK_I8,   "i8",    1, false, false, TILEMARK_I32, TILEMARK_I32,  TILEMARK_UNIT_TENSOR_I8,   75, false},
    {TILEMARK_I32,  "i32",   4, false, false, TILEMARK_I32, TILEMARK_I32,  TILEMARK_UNIT_UNKNOWN,      0, false},
};
// clang-format on

// Indexed by tilemark_output. The default depends on the inputs.
FORMAT_TABLE tilemark_precision OUTPUT_FORMATS[] = {TILEMARK_F32, TILEMARK_F32, TILEMARK_F16, TILEMARK_BF16,
                                                    TILEMARK_I32};

#undef FORMAT_TABLE

enum { FORMAT_TABLE_ROWS = sizeof FORMATS / sizeof *FORMATS };

// A block of scales is this long on each side. FP8 sums move from the tensor cores to FP32 as often.
enum { SCALE_BLOCK = 128 };

static inline bool is_input_format(tilemark_precision format) { return format != TILEMARK_I32; }
static inline bool has_scales(tilemark_precision input) {
    return FORMATS[input].tensor_unit == TILEMARK_UNIT_TENSOR_F8;
}

// Of C and the bias.
static inline tilemark_precision result_format(const tilemark_problem *problem) {
    return problem->output == TILEMARK_OUTPUT_DEFAULT ? FORMATS[problem->precision].result
                                                      : OUTPUT_FORMATS[problem->output];
}

// Whether a GEMM of those inputs can have that result.
static inline bool gives_result(tilemark_precision input, tilemark_precision format) {
    return format == FORMATS[input].result || format == FORMATS[input].accumulator ||
           (has_scales(input) && format == TILEMARK_F16);
}

// The distance from one row of A's block scales to the next.
static inline int64_t block_scale_pitch(int64_t k) {
    const int64_t four_blocks = 4 * (int64_t)SCALE_BLOCK;
    return (k + four_blocks - 1) / four_blocks * 4;
}

static inline bool accumulates_in_double(tilemark_precision input) {
    return FORMATS[input].accumulator == TILEMARK_F64 || FORMATS[input].accumulator == TILEMARK_C64;
}

// Whether alpha or beta is zero once it is rounded to the accumulator's format.
static inline bool rounds_to_zero(tilemark_precision input, tilemark_scalar value) {
    const bool real_only = !FORMATS[input].is_complex;
    return accumulates_in_double(input) ? value.real == 0 && (real_only || value.imag == 0)
                                        : (float)value.real == 0 && (real_only || (float)value.imag == 0);
}
