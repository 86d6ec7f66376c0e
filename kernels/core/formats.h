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
    tilemark_precision result;      // Of C, for inputs in this format.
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
};
// clang-format on

#undef FORMAT_TABLE

enum { FORMAT_TABLE_ROWS = sizeof FORMATS / sizeof *FORMATS };

static inline bool accumulates_in_double(tilemark_precision input) {
    return FORMATS[input].accumulator == TILEMARK_F64 || FORMATS[input].accumulator == TILEMARK_C64;
}

// Whether alpha or beta is zero once it is rounded to the accumulator's format.
static inline bool rounds_to_zero(tilemark_precision input, tilemark_scalar value) {
    const bool real_only = !FORMATS[input].is_complex;
    return accumulates_in_double(input) ? value.real == 0 && (real_only || value.imag == 0)
                                        : (float)value.real == 0 && (real_only || (float)value.imag == 0);
}
