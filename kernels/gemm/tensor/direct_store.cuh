// Stores tensor cores' accumulators to a C of any alignment, straight from the registers that hold them.
#pragma once

#include "core/problem.cuh"
#include "narrow_ptx.cuh"

namespace tilemark::tensor {

// The thread's sums.at[i] belongs at (sums.row(i), sums.column(i)) of C. Each batch is loaded before any of
// it is stored, so that the latencies overlap.
template <class T, class Result, class Accumulators>
__device__ __forceinline__ void store_directly(const Accumulators &sums, const Gemm<T, Result> &gemm) {
    using Sum = Accumulator<T>;
    constexpr int BATCH = least(Accumulators::COUNT, 16);
#pragma unroll
    for (int first = 0; first < Accumulators::COUNT; first += BATCH) {
        const int64_t stride = opaque(gemm.c.column_stride);
        Sum values[BATCH];
        const auto for_each = [&](auto visit) {
#pragma unroll
            for (int i = first; i < first + BATCH; i++)
                visit(values[i - first], gemm.c.data + sums.column(i) * stride + sums.row(i),
                      (sums.row(i) < gemm.m) & (sums.column(i) < gemm.n));
        };
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            values[i] = gemm.epilogue.scaled(sums.at[first + i]);
        if (gemm.bias.exists())
#pragma unroll
            for (int i = first; i < first + BATCH; i++)
                values[i - first] += gemm.bias.at(sums.row(i), sums.column(i),
                                                  (sums.row(i) < gemm.m) & (sums.column(i) < gemm.n));
        if (gemm.epilogue.reads_result())
            for_each([&](Sum &value, const Result *place, bool present) {
                value = gemm.epilogue.with_old(value, load_if(present, place));
            });
        for_each(
            [&](Sum value, Result *place, bool present) { store_if(present, place, narrow<Result>(value)); });
    }
}

} // namespace tilemark::tensor
