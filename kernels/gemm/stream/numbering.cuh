// Turns the number of a block, a tile or a copy into its coordinates, without the cost of a division.
#pragma once

#include "core/integers.cuh"

namespace tilemark::stream {

// The least power of two that reaches a positive count, as its exponent.
inline int bits_for(int64_t count) { return count <= 1 ? 0 : 64 - __builtin_clzll(count - 1); }

// For a count that is not negative, which halves the work.
__device__ __forceinline__ int64_t steps(int count, int64_t stride) {
    return static_cast<int64_t>(static_cast<uint32_t>(count) * static_cast<uint64_t>(stride));
}

// How far a coordinate runs. It divides by Granlund and Montgomery's method, which is exact below 2^31.
class Radix {
public:
    int count = 1;

    Radix() = default;
    explicit Radix(int values)
        : count(values), bits(bits_for(values)),
          inverse(values <= 1 ? 1 : (((uint64_t{1} << bits) - values) << 32) / values + 1) {}

    // Returns the number's fastest coordinate, and leaves the number of the others.
    __device__ __forceinline__ int take_from(int &number) const {
        const auto whole = static_cast<uint32_t>(number);
        number = static_cast<int>((static_cast<uint32_t>(uint64_t{whole} * inverse >> 32) + whole) >> bits);
        return static_cast<int>(whole) - number * count;
    }

private:
    int bits = 0;
    uint32_t inverse = 1;
};

} // namespace tilemark::stream
