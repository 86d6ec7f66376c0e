// Fetches the part of C that an epilogue will soon read.
#pragma once

#include "core/problem.cuh"

namespace tilemark::split {

// By a team of threads, for the tile at the top left of a column-major C. Without this the tensor cores wait
// while the old values come from memory.
template <class T>
__device__ __forceinline__ void prefetch_old_results(const Gemm<T> &gemm, int rows, int columns, int member,
                                                     int team) {
    constexpr int PER_FETCH = 64 / sizeof(T);
    if (!gemm.epilogue.reads_result() || gemm.c.row_stride != 1)
        return;
    const int per_column = rows / PER_FETCH;
#pragma unroll 2
    for (int i = member; i < per_column * least(columns, gemm.n); i += team)
        if (const int row = i % per_column * PER_FETCH; row < gemm.m)
            prefetch_to_l2(&gemm.c(row, i / per_column));
}

} // namespace tilemark::split
