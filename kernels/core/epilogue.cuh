// The epilogue: how every GEMM kernel turns an accumulator into a value of C.
#pragma once

#include "core/format.cuh"

namespace tilemark {

// alpha sum + beta old, rounded once to the result's format. It comes in two steps, so that a kernel can load
// many old values between them.
template <class Sum>
struct Epilogue {
    Sum alpha, beta;

    // BLAS forbids reading C when beta is zero.
    __host__ __device__ bool reads_result() const { return beta != 0; }

    __device__ __forceinline__ Sum scaled(Sum sum) const { return sum * alpha; }

    // Only if reads_result().
    template <class Result>
    __device__ __forceinline__ Sum with_old(Sum scaled_sum, Result old) const {
        return multiply_add(beta, widen(old), scaled_sum);
    }

    // The second step for one value.
    template <class Result>
    __device__ __forceinline__ void store_scaled(Sum scaled_sum, Result &place) const {
        place = narrow<Result>(reads_result() ? with_old(scaled_sum, place) : scaled_sum);
    }

    // Both steps for one value.
    template <class Result>
    __device__ __forceinline__ void store(Sum sum, Result &place) const {
        store_scaled(scaled(sum), place);
    }
};

} // namespace tilemark
