// Splits an FP32 value into two TF32 pieces, whose three leading products have FP32's accuracy.
#pragma once

#include "platform.cuh"

namespace tilemark {

// Lifts the smallest FP32 value to the smallest normal one, so that no piece of a value is ever subnormal.
// The price is overflow for values above 2^91 or partial sums above 2^82. That shows as a non-finite sum,
// as an Inf or NaN in the operands does, and sends the tile to the CUDA cores.
constexpr float LIFT = 0x1p23F, UNLIFT_PRODUCT = 1 / (LIFT * LIFT);

template <int N>
struct Pieces {
    float high[N], low[N];

    // Veltkamp's splitting: LIFT x = high + low exactly, and high has TF32's 11 significant bits.
    __device__ __forceinline__ void set(int i, float x) {
        high[i] = fmaf(x, -8192 * LIFT, x * (8193 * LIFT));
        low[i] = fmaf(x, LIFT, -high[i]);
    }

    // The same for values up to 2^104, in one more instruction.
    __device__ __forceinline__ void set_wide(int i, float x) {
        high[i] = fmaf(x, -8192, x * 8193) * LIFT;
        low[i] = fmaf(x, LIFT, -high[i]);
    }
};

} // namespace tilemark
