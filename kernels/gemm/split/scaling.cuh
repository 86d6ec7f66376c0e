// The power of two that `split` scales a line by, from the range of its values. docs/kernels.md derives it.
#pragma once

#include "gemm/split/planes.cuh"

namespace tilemark::split {

// Scaled values are below the first, and keep FP32's precision down to the second.
constexpr float SCALED_LIMIT = 0x1p15F, LEAST_PRECISE = 0x1p-13F;

constexpr Range EMPTY_RANGE{0, 0xffffffff};

__device__ inline Range joined(Range a, Range b) {
    return {greatest(a.largest, b.largest), least(a.smallest_less_one, b.smallest_less_one)};
}

template <class Values>
__device__ __forceinline__ Range joined_with_values(Range range, const Values &values) {
#pragma unroll
    for (const auto &part : values.at)
#pragma unroll
        for (const Vector<4> &quad : part)
#pragma unroll
            for (const float value : quad.values) {
                const uint32_t magnitude = __float_as_uint(value) & 0x7fffffff;
                range = joined(range, {magnitude, magnitude - 1});
            }
    return range;
}

struct Scaling {
    float scale, unscale, floor;

    // Whether a value that is not zero might have a high piece that is.
    __device__ bool could_vanish() const { return floor != 0; }
};

__device__ inline float largest_of(Range range) { return __uint_as_float(range.largest); }
__device__ inline float smallest_of(Range range) { return __uint_as_float(range.smallest_less_one + 1); }
__device__ inline float inverse_of(float power_of_two) {
    return __uint_as_float(0x7f000000 - __float_as_uint(power_of_two));
}

// Gives the largest value that exponent, as far as a float can.
__device__ inline float scale_to(int exponent, Range range) {
    const int shift = least(exponent - (static_cast<int>(range.largest >> 23) - 127), 126);
    return __uint_as_float((shift + 127) << 23);
}

// A scaled value below 2^-13 is off by up to 2^-36, and by as much again through the low x low product that
// is left out. Against values below 2^15, that many terms stay within 2^-23 of any sum of 8 for each.
__device__ inline Scaling scaling_for(Range range, float terms) {
    if (range.largest == 0)
        return {1, 1, -INFINITY};
    if (!(largest_of(range) < INFINITY))
        return {0x1p-126F, INFINITY, -INFINITY}; // Only the signs of its finite values matter.
    const float scale = scale_to(14, range);
    return {scale, inverse_of(scale), smallest_of(range) * scale < LEAST_PRECISE ? 8 * terms : 0};
}

// From a few of a line's values, with room for others that are eight times as large.
__device__ inline float guess_scale(Range sample) { return scale_to(11, sample); }

// Whether all those values keep their precision under that scale.
__device__ inline bool suits(float scale, Range range) {
    return range.largest == 0 ||
           (largest_of(range) * scale < SCALED_LIMIT && smallest_of(range) * scale >= LEAST_PRECISE);
}

} // namespace tilemark::split
