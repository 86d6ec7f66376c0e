// The libraries that other variants are measured against.
#pragma once

#include "core/formats.h"
#include "core/geometry.h"
#include "core/variant_list.h"

// A build without CUDA has these rows too, so that the name is known; they decline everything.
variant_list cublas_variants(void);
variant_list cublaslt_variants(void);
variant_list openblas_variants(void);

// BLAS's own four types.
enum { BLAS_PRECISIONS = 1 << TILEMARK_F32 | 1 << TILEMARK_F64 | 1 << TILEMARK_C32 | 1 << TILEMARK_C64 };

// Alpha or beta as a library reads it through a pointer: a real type reads the first of a pair.
typedef union peer_scalar {
    _Alignas(16) float singles[2];
    double doubles[2];
    int32_t whole;
} peer_scalar;

static inline peer_scalar peer_scalar_of(const tilemark_problem *problem, tilemark_scalar value) {
    if (FORMATS[problem->precision].accumulator == TILEMARK_I32)
        return (peer_scalar){.whole = (int32_t)value.real};
    if (accumulates_in_double(problem->precision))
        return (peer_scalar){.doubles = {value.real, value.imag}};
    return (peer_scalar){.singles = {(float)value.real, (float)value.imag}};
}

static inline bool alpha_is_zero(const tilemark_problem *problem) {
    return rounds_to_zero(problem->precision, problem->alpha);
}

// Where one matrix of a batch starts.
static inline void *batch_entry(const tilemark_problem *problem, const void *first, int64_t stride,
                                int64_t entry) {
    return (void *)((uintptr_t)first + (size_t)(entry * stride) * FORMATS[problem->precision].bytes);
}
