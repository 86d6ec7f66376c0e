// The guard: whether rounding two groups of lines to integers can spoil any of their dot products.
//
// A line is a row of A or a column of B. docs/residue.md derives the bound.
#pragma once

#include "core/problem.cuh"

namespace tilemark::residue {

// Lines are judged in groups, and C in tiles of a group by a group.
constexpr int GROUP = 256;

// What rounding the operands may add to a test ratio. The other roundings of one piece of k add at most 2,
// and no limit is below 16.
constexpr double LARGEST_RATIO = 12;

// Of the square roots of a scaled line's magnitudes. A group has the largest of each figure, and a line of
// zeros has neither.
struct Roughness {
    double step;      // One over the square of their mean: the integers' spacing beside a typical value.
    double variation; // Their standard deviation over their mean. Infinite if the line cannot be scaled.
};

// Every pass must come to the same verdict. So this is symmetric to the last bit, and leaves the compiler no
// product to fuse with a sum.
template <class T>
__device__ __forceinline__ bool vouches_for(Roughness a, Roughness b) {
    constexpr double EPS = 0x1p-52, ROUNDING = IS_COMPLEX<T> ? 1 : 0.5;
    const auto from_rounding = [](Roughness rounded, Roughness other) {
        return fma(fma(other.variation, other.variation, 1.0), rounded.step,
                   rounded.step * other.step * (ROUNDING / 2));
    };
    const double error = ROUNDING * (from_rounding(a, b) + from_rounding(b, a));
    const double overlap = fma(-a.variation, b.variation, 1.0);
    return overlap > 0 && error <= LARGEST_RATIO * EPS * overlap * overlap;
}

// One operand's lines, as the survey leaves them.
struct Survey {
    double *scales;       // For each line, a power of two.
    Roughness *roughness; // For each group.

    // The line is the first of a group.
    __host__ __device__ Survey from(int line) const { return {scales + line, roughness + line / GROUP}; }
    __device__ Roughness at(int line) const { return roughness[line / GROUP]; }
};

} // namespace tilemark::residue
