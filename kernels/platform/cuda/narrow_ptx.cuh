// The PTX that portable kernels use on f16, bf16 and tf32. emulator/narrow_ptx.cuh models each on a CPU.
#pragma once

#include "ptx.cuh"

#include <type_traits>

namespace tilemark {

// Writes a value of 2 or 4 bytes to global memory, or does nothing, without a branch.
template <class T>
__device__ __forceinline__ void store_if(bool present, T *to, T value) {
    static_assert(sizeof(T) == sizeof(uint16_t) || sizeof(T) == sizeof(uint32_t));
    std::conditional_t<sizeof(T) == sizeof(uint16_t), uint16_t, uint32_t> bits;
    memcpy(&bits, &value, sizeof bits);
    if constexpr (sizeof bits == sizeof(uint16_t))
        asm volatile(
            "{.reg .pred present; setp.ne.b32 present, %2, 0; @present st.global.b16 [%0], %1;}" ::"l"(to),
            "h"(bits), "r"(int{present}));
    else
        asm volatile(
            "{.reg .pred present; setp.ne.b32 present, %2, 0; @present st.global.b32 [%0], %1;}" ::"l"(to),
            "r"(bits), "r"(int{present}));
}

#define NARROW_PRODUCT(shape_and_types)                                                                      \
    asm("mma.sync.aligned." shape_and_types " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"           \
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                                                     \
        : "r"(upper), "r"(lower), "r"(b))

// One warp adds A (16 rows) times B (8 columns) to D, over four 32-bit words of k. Lane 4g + t holds word t
// of A's rows g and g + 8 and of B's column g, and D as for mma_tf32. f16 needs sm_75, and the others sm_80.
template <class T>
__device__ __forceinline__ void mma_narrow([[maybe_unused]] float *d, [[maybe_unused]] uint32_t upper,
                                           [[maybe_unused]] uint32_t lower, [[maybe_unused]] uint32_t b) {
    if constexpr (std::is_same_v<T, Half>)
        NARROW_PRODUCT("m16n8k8.row.col.f32.f16.f16.f32");
#if __CUDA_ARCH__ >= 800
    else if constexpr (std::is_same_v<T, BFloat>)
        NARROW_PRODUCT("m16n8k8.row.col.f32.bf16.bf16.f32");
    else
        NARROW_PRODUCT("m16n8k4.row.col.f32.tf32.tf32.f32");
#else
    else
        __trap();
#endif
}

#undef NARROW_PRODUCT

} // namespace tilemark
