// Models of the instructions in cuda/swizzled_wgmma.cuh, which documents them.
#pragma once

#include "tma.cuh"

#include <algorithm>

namespace emulator {

// A quarter of a step of an operand.
template <class T>
struct SwizzledQuarter {
    static constexpr int STEP = tilemark::SWIZZLE_BYTES / sizeof(T), DEPTH = STEP / 4;
    const void *start;
    bool along_k;
    int quarter;

    float operator()(int line, int k) const {
        k += quarter * DEPTH;
        const int index = along_k ? line * STEP + k : (line / STEP * STEP + k) * STEP + line % STEP;
        return factor_of(*reinterpret_cast<const T *>(swizzled(static_cast<const T *>(start) + index)));
    }
};

// FP8's sums are cut to 14 bits.
template <class T, class Sum>
void keep_as_wgmma(Sum &place, double sum) {
    keep(place, sum);
    if constexpr (sizeof(T) == 1 && std::is_same_v<Sum, float>)
        place = std::isnan(place) ? place : __uint_as_float(__float_as_uint(place) & 0xfffffc00U);
}

template <class T, class Sum>
[[gnu::noinline]] void defer_swizzled_products(Sum *d, int lines, SwizzledQuarter<T> a, SwizzledQuarter<T> b,
                                               bool accumulate) {
    defer([=] {
        constexpr int DEPTH = SwizzledQuarter<T>::DEPTH;
        const int row = static_cast<int>(threadIdx.x % tilemark::WARPGROUP / 32) * 16 + lane() / 4;
        float rows[2][DEPTH];
        for (int i = 0; i < 2 * DEPTH; i++)
            rows[i / DEPTH][i % DEPTH] = a(row + i / DEPTH * 8, i % DEPTH);
        // Rows past an operand's edge are zeros, and among integers those add nothing.
        const auto is_zero = [](const float(&values)[DEPTH]) {
            return std::all_of(values, values + DEPTH, [](float value) { return value == 0; });
        };
        if (std::is_integral_v<Sum> && accumulate && is_zero(rows[0]) && is_zero(rows[1]))
            return;
        tilemark::add_products(d, lines, rows, b, accumulate, keep_as_wgmma<T, Sum>);
    });
}

} // namespace emulator

namespace tilemark {

template <bool ALONG_K>
struct SwizzledOperand {
    const void *start;

    explicit SwizzledOperand(const void *first) : start(first) { emulator::require_alignment(first, 1024); }
};

template <class T, int LINES, bool A_ALONG_K, bool B_ALONG_K, class Sum>
void wgmma_swizzled(Sum *d, SwizzledOperand<A_ALONG_K> a, SwizzledOperand<B_ALONG_K> b, bool accumulate) {
    for (int quarter = 0; quarter < 4; quarter++)
        emulator::defer_swizzled_products<T>(d, LINES, {a.start, A_ALONG_K, quarter},
                                             {b.start, B_ALONG_K, quarter}, accumulate || quarter > 0);
}

template <int LINES>
void wgmma_swizzled(float *d, const float (&a)[4][4], SwizzledOperand<true> b, bool accumulate) {
    for (int quarter = 0; quarter < 4; quarter++)
        defer_tf32_products(d, LINES, a[quarter], emulator::SwizzledQuarter<Tf32>{b.start, true, quarter},
                            accumulate || quarter > 0);
}

} // namespace tilemark
