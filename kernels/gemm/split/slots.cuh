// The order in which lines are shown to Hopper's tensor cores, and how a thread's sums become its results.
//
// Of every 16 slots of A, lane 4g + t gets the sums for 2t, 2t + 1, 2t + 8 and 2t + 9. Of every 16 of B, it
// gets those for g and g + 8.
//
// Real rows are placed so that the four are neighbours in C, and can be stored as one vector. A complex line
// is two real ones, 8 slots apart, so a thread has all four real sums that make up a complex result.
#pragma once

#include "core/accumulator_tile.cuh"

namespace tilemark::split {

template <class T>
constexpr int PARTS = IS_COMPLEX<T> ? 2 : 1;

__device__ constexpr int slot_of_row(int row) {
    return row / 16 * 16 + row % 16 / 4 * 2 + row % 4 / 2 * 8 + row % 2;
}
__device__ constexpr int row_of_slot(int slot) {
    return slot / 16 * 16 + slot % 8 / 2 * 4 + slot % 16 / 8 * 2 + slot % 2;
}
__device__ constexpr int slot_of_part(int line, int part) { return line / 8 * 16 + part * 8 + line % 8; }

// A thread's results, where A has that many slots. Their rows start at t vectors.
template <class T, int SLOTS>
using ThreadResults = std::conditional_t<IS_COMPLEX<T>, AccumulatorTile<SLOTS / 8, 8, 1, 1, 1, T>,
                                         AccumulatorTile<SLOTS / 4, 16, 2, 1, 8, T>>;

// Where the results of a thread of the two multiplying warpgroups start, within their tile.
template <class T>
struct Place {
    static constexpr int WARP_COLUMNS = 16 / PARTS<T>;
    int warp, g, t;

    __device__ explicit Place(int thread) : warp(thread / 32), g(thread % 32 / 4), t(thread % 4) {}
    __device__ int row() const { return PER_VECTOR<T> * t; }
    __device__ int column() const { return WARP_COLUMNS * warp + g; }
};

// Which of a thread's accumulators belongs to its result (i, j). A complex one has four: `which` is twice
// B's part, plus A's.
template <class T>
__device__ constexpr int accumulator_of(int i, int j, int which = 0) {
    return IS_COMPLEX<T> ? i / 2 * 8 + which % 2 * 4 + which / 2 * 2 + i % 2 : i / 2 * 4 + 2 * j + i % 2;
}

// Makes a thread's results from sum(accumulator). Conjugates cost only the signs here.
template <class Results, class T, class Sum>
__device__ __forceinline__ Results results_from([[maybe_unused]] const Gemm<T> &gemm, Sum sum) {
    Results results;
    results.for_each([&](T &result, int i, int j) {
        const auto part = [&](int which) { return sum(accumulator_of<T>(i, j, which)); };
        if constexpr (IS_COMPLEX<T>) {
            const float a_sign = gemm.a.conjugated ? -1 : 1, b_sign = gemm.b.conjugated ? -1 : 1;
            result = {fmaf(-a_sign * b_sign, part(3), part(0)), fmaf(a_sign, part(1), b_sign * part(2))};
        } else {
            result = part(0);
        }
    });
    return results;
}

// Zero for a finite value, and otherwise NaN.
__device__ __forceinline__ float zero_if_finite(float value) { return value * 0.0F; }
__device__ __forceinline__ float zero_if_finite(Complex<float> value) {
    return fmaf(value.real, 0.0F, value.imag * 0.0F);
}

} // namespace tilemark::split
