// The solution when alpha is zero, for which BLAS reads neither A nor B.
#pragma once

#include "core/problem.cuh"

namespace tilemark::chain {

constexpr int ZERO_THREADS = 256;

template <class T>
__global__ void write_zeros(View<T> b, int rows, int columns, int batch) {
    const int64_t index = int64_t{blockIdx.x} * ZERO_THREADS + threadIdx.x, column = index / rows;
    if (column / columns < batch)
        b.entry(column / columns)(index % rows, column % columns) = 0;
}

template <class T>
const char *solve_to_zero(const tilemark_call &call, const Trsm<T> &trsm) {
    if (trsm.empty())
        return nullptr;
    const int64_t count = int64_t{trsm.order} * trsm.n * trsm.batch;
    const LaunchShape shape{dim3(ceil_div<int64_t>(count, ZERO_THREADS)), ZERO_THREADS};
    return trsm.b.column_major()
               ? launch(call, write_zeros<T>, shape, trsm.b, trsm.order, trsm.n, trsm.batch)
               : launch(call, write_zeros<T>, shape, trsm.b.transposed(), trsm.n, trsm.order, trsm.batch);
}

} // namespace tilemark::chain
