// Shared memory by its 32-bit addresses. Where strides are known only at run time, the compiler works out a
// pointer afresh for each access, and spends a branch on each condition. emulator/shared_place.cuh is the
// model.
#pragma once

#include "ptx.cuh"

namespace tilemark {

// It counts bytes, and the block's first is a multiple of 16.
using SharedPlace = uint32_t;

// Hides how a place was found, so that it is kept in a register from here on.
__device__ __forceinline__ SharedPlace settled(SharedPlace place) {
    asm volatile("" : "+r"(place));
    return place;
}

__device__ __forceinline__ SharedPlace first_shared_place() {
    return settled(shared_address(&shared_memory<char>()));
}

#define WHERE(operand, instruction)                                                                          \
    "{.reg .pred present; setp.ne.b32 present, " operand ", 0; @present " instruction ";}"

// Reads 16 bits into a word's low half, or gives zero and reads nothing.
__device__ __forceinline__ uint32_t load_shared_half(SharedPlace from, bool present) {
    uint32_t word = 0;
    asm volatile(WHERE("%2", "ld.shared.u16 %0, [%1]") : "+r"(word) : "r"(from), "r"(int{present}));
    return word;
}

// Reads an aligned value of 2 to 16 bytes, or gives zero and reads nothing.
template <class T>
__device__ __forceinline__ T load_shared(SharedPlace from, bool present = true) {
    uint32_t words[4] = {};
    if constexpr (sizeof(T) == 2)
        words[0] = load_shared_half(from, present);
    else if constexpr (sizeof(T) == 4)
        asm volatile(WHERE("%2", "ld.shared.b32 %0, [%1]") : "+r"(words[0]) : "r"(from), "r"(int{present}));
    else if constexpr (sizeof(T) == 8)
        asm volatile(WHERE("%3", "ld.shared.v2.b32 {%0, %1}, [%2]")
                     : "+r"(words[0]), "+r"(words[1])
                     : "r"(from), "r"(int{present}));
    else
        asm volatile(WHERE("%5", "ld.shared.v4.b32 {%0, %1, %2, %3}, [%4]")
                     : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3])
                     : "r"(from), "r"(int{present}));
    T value;
    memcpy(&value, words, sizeof value);
    return value;
}

// Writes one, or does nothing.
template <class T>
__device__ __forceinline__ void store_shared(SharedPlace to, T value, bool present) {
    std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t> words[4];
    memcpy(words, &value, sizeof value);
    if constexpr (sizeof(T) == 2)
        asm volatile(WHERE("%1", "st.shared.b16 [%0], %2")::"r"(to), "r"(int{present}), "h"(words[0]));
    else if constexpr (sizeof(T) == 4)
        asm volatile(WHERE("%1", "st.shared.b32 [%0], %2")::"r"(to), "r"(int{present}), "r"(words[0]));
    else if constexpr (sizeof(T) == 8)
        asm volatile(WHERE("%1", "st.shared.v2.b32 [%0], {%2, %3}")::"r"(to), "r"(int{present}),
                     "r"(words[0]), "r"(words[1]));
    else
        asm volatile(WHERE("%1", "st.shared.v4.b32 [%0], {%2, %3, %4, %5}")::"r"(to), "r"(int{present}),
                     "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]));
}

#undef WHERE

// Copies an aligned value of 4 to 16 bytes from global memory, as ptx.cuh's copies do. Only one of 16 bytes
// can stay out of L1.
template <class T>
__device__ __forceinline__ void copy_to_shared_async(SharedPlace to, const T *from,
                                                     [[maybe_unused]] bool through_l1 = true) {
#if __CUDA_ARCH__ >= 800
    if (sizeof(T) == 16 && !through_l1)
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(to), "l"(from));
    else
        asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;" ::"r"(to), "l"(from),
                     "n"(sizeof(T)));
#else
    store_shared(to, *from, true);
#endif
}

} // namespace tilemark
