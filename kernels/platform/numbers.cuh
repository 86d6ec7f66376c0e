// The hardware's number types that C++ lacks, on either platform. Included by platform.cuh.
#pragma once

namespace tilemark {

struct Half {
    uint16_t bits;
};
struct BFloat {
    uint16_t bits;
};
struct E4m3 {
    uint8_t bits;
};
struct E5m2 {
    uint8_t bits;
};
struct Int8 {
    uint8_t bits;
};
// Two's complement, in the type whose overflow wraps round as the tensor cores' does.
using Int32 = uint32_t;
// A float that is rounded to its top 19 bits when it is multiplied.
struct Tf32 {
    float value;
};

// To the nearest, ties away from zero.
__device__ __forceinline__ Tf32 round_to_tf32(Tf32 number) {
    if (number.value == number.value)
        number.value = __uint_as_float((__float_as_uint(number.value) + 0x1000) & 0xffffe000);
    return number;
}

} // namespace tilemark
