// Blends tensor cores' sums into a C of any alignment, straight from the registers that hold them.
#pragma once

#include "common/problem.cuh"
#include "narrow_ptx.cuh"

namespace tilemark::tensor {

// The thread's sums.at[i] belongs at (sums.row(i), sums.column(i)) of C. Each batch is loaded before any of
// it is stored, so that the latencies overlap.
template <class T, class Sums>
__device__ __forceinline__ void store_directly(const Sums &sums, const Gemm<T> &gemm) {
    constexpr int BATCH = least(Sums::COUNT, 16);
#pragma unroll
    for (int first = 0; first < Sums::COUNT; first += BATCH) {
        const int64_t stride = opaque(gemm.c.column_stride);
        float values[BATCH];
        const auto for_each = [&](auto visit) {
#pragma unroll
            for (int i = first; i < first + BATCH; i++)
                visit(values[i - first], gemm.c.data + sums.column(i) * stride + sums.row(i),
                      (sums.row(i) < gemm.m) & (sums.column(i) < gemm.n));
        };
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            values[i] = gemm.alpha * sums.at[first + i];
        if (gemm.beta != 0)
            for_each([&](float &value, const T *place, bool present) {
                value = fmaf(gemm.beta, widen(load_if(present, place)), value);
            });
        for_each([&](float value, T *place, bool present) { store_if(present, place, narrow<T>(value)); });
    }
}

} // namespace tilemark::tensor
