// Dividing by a triangle's diagonal: by a reciprocal where that loses nothing, and in earnest elsewhere.
#pragma once

#include "core/problem.cuh"

namespace tilemark::chain {

// The larger of a value's parts.
template <class T>
__device__ __forceinline__ auto size_of(T value) {
    if constexpr (IS_COMPLEX<T>)
        return greatest(size_of(value.real), size_of(value.imag));
    else
        return std::fabs(value);
}

// Whether the pivot and its reciprocal are both normal numbers, with room for a complex one's sums.
template <class T>
__device__ __forceinline__ bool has_reciprocal(T pivot) {
    const auto size = size_of(pivot);
    constexpr auto LARGEST = static_cast<decltype(size)>(sizeof size == sizeof(float) ? 0x1p124 : 0x1p1020);
    return size >= 1 / LARGEST && size <= LARGEST;
}

// Complex division adds parts, which near either end of the range would overflow or lose digits. Scaling both
// sides by a power of two first changes nothing else.
template <class T>
__device__ T quotient(T value, T pivot) {
    if constexpr (IS_COMPLEX<T>) {
        const auto size = greatest(size_of(pivot), size_of(value));
        const decltype(size) scale = size > 0x1p60F ? 0x1p-1F : size < 1 ? 0x1p60F : 1;
        return T(value.real * scale, value.imag * scale) / T(pivot.real * scale, pivot.imag * scale);
    } else
        return value / pivot;
}

// Substitution by division, for a triangle with a pivot that has no reciprocal. `a(i, j)` gives the triangle,
// and `x(i)` refers to the right-hand side, which becomes the solution.
template <class Triangle, class Side>
__device__ __forceinline__ void substitute_dividing(int order, Triangle a, Side x) {
#pragma unroll 1
    for (int i = 0; i < order; i++) {
        std::decay_t<decltype(a(0, 0))> sum = 0;
#pragma unroll 1
        for (int j = 0; j < i; j++)
            sum = multiply_add(a(i, j), x(j), sum);
        x(i) = quotient(x(i) - sum, a(i, i));
    }
}

// Substitution on one right-hand side, in registers, from row `start` on. `a` is a tile by column, then row,
// whose diagonal holds reciprocals. The products are summed apart from the right-hand side, and on top of
// what `sums` holds.
template <class T, int ROWS, int PITCH>
__device__ __forceinline__ void substitute(const T (*a)[PITCH], T (&values)[ROWS], T (&sums)[ROWS],
                                           int start = 0) {
    constexpr int RUN = PER_VECTOR<T>;
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        if (j < start)
            continue;
#pragma unroll
        for (int first = j / RUN * RUN; first < ROWS; first += RUN) {
            const Vector<RUN, T> factors = load_vector<RUN>(&a[j][first]);
#pragma unroll
            for (int i = first; i < first + RUN; i++)
                if (i == j)
                    values[j] = (values[j] - sums[j]) * factors[i - first];
                else if (i > j)
                    sums[i] = multiply_add(factors[i - first], values[j], sums[i]);
        }
    }
}

// The same arithmetic by a whole warp, in which lane 4g + t has rows 4g to 4g + 3 of some right-hand sides.
// In step g every lane solves its own four rows, but only those of g have all their sums. They keep the
// answer, and the lanes below add its products.
template <int PITCH, int SIDES>
__device__ __forceinline__ void substitute_together(const float (*a)[PITCH], float (&values)[4][SIDES],
                                                    float (&sums)[4][SIDES]) {
    const int own_first = static_cast<int>(threadIdx.x % 32 / 4 * 4), t = static_cast<int>(threadIdx.x % 4);
    Vector<4> own[4], factors[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        own[k] = load_vector<4>(&a[own_first + k][own_first]);
        factors[k] = load_vector<4>(&a[k][own_first]);
    }
#pragma unroll 1
    for (int first = 0; first < 32; first += 4) {
        float own_sums[4][SIDES];
        memcpy(own_sums, sums, sizeof own_sums);
#pragma unroll
        for (int k = 0; k < 4; k++) {
#pragma unroll
            for (int j = 0; j < SIDES; j++) {
                const float x = (values[k][j] - own_sums[k][j]) * own[k][k];
                const float solved = __shfl_sync(WHOLE_WARP, x, first + t);
                values[k][j] = first == own_first ? x : values[k][j];
#pragma unroll
                for (int i = 0; i < 4; i++) {
                    if (i > k)
                        own_sums[i][j] = fmaf(own[k][i], x, own_sums[i][j]);
                    sums[i][j] = fmaf(factors[k][i], solved, sums[i][j]);
                }
            }
            factors[k] = load_vector<4>(&a[((first + 4) & 31) + k][own_first]);
        }
    }
}

} // namespace tilemark::chain
