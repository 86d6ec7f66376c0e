// Models of the instructions in cuda/swizzled_wgmma.cuh, which documents them.
#pragma once

#include "tma.cuh"

namespace emulator {

// A quarter of a step of an operand.
template <class T>
struct SwizzledQuarter {
    static constexpr int STEP = tilemark::SWIZZLE_BYTES / sizeof(T), DEPTH = STEP / 4;
    const void *start;
    bool along_k;
    int quarter;

    Factors<T> operator()(int line) const {
        const auto place = [&](int index) {
            const unsigned offset = index * sizeof(T);
            return static_cast<const char *>(start) + (offset ^ offset / tilemark::SWIZZLE_BYTES % 8 * 16);
        };
        const int first = quarter * DEPTH;
        if (along_k)
            return {place(line * STEP + first), place(line * STEP + first + DEPTH / 2)};
        Factors<T> gathered;
        for (int k = 0; k < DEPTH; k++)
            gathered.values[k] =
                *reinterpret_cast<const T *>(place((line / STEP * STEP + first + k) * STEP + line % STEP));
        return gathered;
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
    tilemark::defer_products(d, lines, a, b, accumulate, keep_as_wgmma<T, Sum>);
}

// Integer sums are exact in any order, so they take a whole step at once, and a chunk of a line at a time.
// `residue` makes dozens of such products for each one of its own.
[[gnu::noinline]] inline void defer_byte_products(tilemark::Int32 *d, int lines, const void *a, const void *b,
                                                  bool accumulate) {
    defer([=] {
        using Bytes = int8_t __attribute__((vector_size(16)));
        using Sums = int32_t __attribute__((vector_size(64)));
        const auto chunk = [](const void *operand, int line, int k) {
            return *reinterpret_cast<const Bytes *>(
                swizzled(static_cast<const char *>(operand) + (line * tilemark::SWIZZLE_BYTES + k)));
        };
        const int row = static_cast<int>(threadIdx.x % tilemark::WARPGROUP / 32) * 16 + lane() / 4,
                  column = 2 * (lane() % 4);
        std::memset(d, 0, accumulate ? 0 : lines / 2 * sizeof *d);
        for (int half = 0; half < 2; half++)
            for (int k = 0; k < tilemark::SWIZZLE_BYTES; k += sizeof(Bytes)) {
                const Bytes own = chunk(a, row + 8 * half, k);
                for (int i = 0; i < lines / 4 && bits_as<__int128_t>(own) != 0; i++) {
                    const Bytes other = chunk(b, i / 2 * 8 + column + i % 2, k);
                    if (bits_as<__int128_t>(other) == 0)
                        continue;
                    const Sums terms =
                        __builtin_convertvector(own, Sums) * __builtin_convertvector(other, Sums);
                    int32_t sum = 0;
#pragma GCC unroll 16
                    for (size_t e = 0; e < sizeof(Bytes); e++)
                        sum += terms[e];
                    d[i / 2 * 4 + 2 * half + i % 2] += sum;
                }
            }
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
    if constexpr (std::is_same_v<T, Int8>)
        emulator::defer_byte_products(d, LINES, a.start, b.start, accumulate);
    else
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
