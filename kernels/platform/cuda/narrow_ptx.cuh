// The PTX that portable kernels use on the formats narrower than FP32. emulator/narrow_ptx.cuh models each on
// a CPU.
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
// of A's rows g and g + 8 and of B's column g, and D as for mma_tf32. bf16 and tf32 need sm_80.
// FP8 is multiplied as f16, which every GPU can do, with sums in full FP32.
template <class T, class Sum>
__device__ __forceinline__ void mma_narrow([[maybe_unused]] Sum *d, [[maybe_unused]] uint32_t upper,
                                           [[maybe_unused]] uint32_t lower, [[maybe_unused]] uint32_t b) {
    if constexpr (std::is_same_v<T, Half>)
        NARROW_PRODUCT("m16n8k8.row.col.f32.f16.f16.f32");
    else if constexpr (std::is_same_v<T, Int8>)
#if __CUDA_ARCH__ >= 800
        asm("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, "
            "%3};"
#else
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%4}, {%6}, {%0, %1};"
            "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%2, %3}, {%5}, {%6}, {%2, %3};"
#endif
            : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
            : "r"(upper), "r"(lower), "r"(b));
    else if constexpr (sizeof(T) == 1)
#pragma unroll
        for (int shift = 0; shift < 32; shift += 16)
            mma_narrow<Half>(d, halves_of<T>(upper >> shift), halves_of<T>(lower >> shift),
                             halves_of<T>(b >> shift));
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
