// Split-K's partial results in the workspace, and their sum.
#pragma once

#include "core/problem.cuh"
#include "gemm/tiled/facts.hpp"

namespace tilemark {

constexpr int MAX_GRID_Z = 65535;

// The first split's. An entry has one for each split, each n columns after the last.
template <class Sum>
View<Sum> partial_results(const tilemark_call &call, const Signature &gemm, int splits) {
    const int64_t pitch = partial_pitch(gemm);
    return {static_cast<Sum *>(call.workspace), 1, pitch, splits * pitch * gemm.n};
}

// For up to MAX_GRID_Z entries. T is the result's format.
template <class T>
const char *add_up_splits(const tilemark_call &call, const Gemm<T> &gemm, View<Accumulator<T>> partials,
                          int splits);

} // namespace tilemark
