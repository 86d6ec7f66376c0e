// The 24-bit integer multiply of the first CUDA GPUs, where a 32-bit one cost four times as much.
#pragma once

#include "platform.cuh"

namespace tilemark {

// The low 32 bits of the product of the low 24 bits of each. This names the instruction because nvcc turns
// __umul24 into masks and a 32-bit multiply, and then drops whichever masks it can.
__device__ __forceinline__ unsigned multiply24(unsigned a, unsigned b) {
    unsigned product;
    asm("mul24.lo.u32 %0, %1, %2;" : "=r"(product) : "r"(a), "r"(b));
    return product;
}

} // namespace tilemark
