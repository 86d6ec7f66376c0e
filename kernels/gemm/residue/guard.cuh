// The guard: whether rounding two groups of lines to integers can spoil any of their dot products.
//
// A line is a row of A or a column of B. docs/residue.md derives the bound.
#pragma once

#include "core/problem.cuh"

namespace tilemark::residue {

// Lines are judged in groups, and C in tiles of a group by a group.
constexpr int GROUP = 256;

// What rounding the operands may add to a test ratio. The other roundings add at most 2, and no limit is
// below 16.
constexpr double LARGEST_RATIO = 12;

// Of the square roots of a scaled line's magnitudes. A group has the largest of each figure, and a line of
// zeros has neither.
struct Roughness {
    double step;      // One over the square of their mean: the integers' spacing beside a typical value.
    double variation; // Their standard deviation over their mean. Infinite if the line cannot be scaled.
};

template <class T>
__device__ __forceinline__ bool vouches_for(Roughness a, Roughness b) {
    constexpr double EPS = 0x1p-52, ROUNDING = IS_COMPLEX<T> ? 1 : 0.5;
    const double error = ROUNDING * ((1 + a.variation * a.variation) * b.step +
                                     (1 + b.variation * b.variation) * a.step + ROUNDING * a.step * b.step);
    const double overlap = 1 - a.variation * b.variation;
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
