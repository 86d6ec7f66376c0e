// The last pass: it rebuilds each sum from its residues, takes the scales off, and finishes C.
#pragma once

#include "gemm/residue/planes.cuh"

namespace tilemark::residue {

// A thread takes a word of each plane at a time, and a block some columns of a tile.
constexpr int DECODER_THREADS = 256, COLUMN_DECODERS = GROUP / 4, DECODED_COLUMNS = 16;

// The integer nearest to zero that has the residues residue(0), residue(1), ...
//
// Every sum of limbs is exact. Joining the lower two loses less than 2^40, and nothing if the integer is a
// multiple of that, so a product of small whole numbers is exact even where it is zero.
template <int COUNT, class Residue>
__device__ __forceinline__ double rebuilt(const Decoding &code, int part, Residue residue) {
    static_assert(LIMBS == 3 && (int64_t{COUNT} * 256 << LIMB_BITS) <= int64_t{1} << 52);
    double limbs[LIMBS] = {};
#pragma unroll
    for (int modulus = 0; modulus < COUNT; modulus++) {
        const double value = residue(modulus);
#pragma unroll
        for (int i = 0; i < LIMBS; i++)
            limbs[i] = fma(value, code.weights[modulus][part][i], limbs[i]);
    }
    const double laps = rint(limbs[0] * code.per_top_limb);
#pragma unroll
    for (int i = 0; i < LIMBS; i++)
        limbs[i] = fma(-laps, code.product[i], limbs[i]);
    constexpr double BASE = int64_t{1} << LIMB_BITS;
    return fma(limbs[0], BASE * BASE, fma(limbs[1], BASE, limbs[2]));
}

// The sum whose residues are that byte of each word, times `unscale`.
template <class T>
__device__ __forceinline__ T sum_of(const uint32_t (&words)[PLANES<T>], int byte, double unscale,
                                    const Decoding &code) {
    const auto plane = [&](int which) { return int{static_cast<int8_t>(words[which] >> 8 * byte)}; };
    if constexpr (IS_COMPLEX<T>)
        return {unscale * rebuilt<MODULI<T>>(code, 0, [&](int i) { return plane(2 * i) + plane(2 * i + 1); }),
                unscale *
                    rebuilt<MODULI<T>>(code, 1, [&](int i) { return plane(2 * i) - plane(2 * i + 1); })};
    else
        return unscale * rebuilt<MODULI<T>>(code, 0, plane);
}

template <class T>
__global__ void __launch_bounds__(DECODER_THREADS)
    residue_decode(Gemm<T> gemm, Planes sums, Survey rows, Survey columns,
                   const __grid_constant__ Decoding code) {
    const int thread = static_cast<int>(threadIdx.x), block = static_cast<int>(blockIdx.x),
              groups = ceil_div(gemm.m, GROUP);
    const int place = block % groups * GROUP + thread % COLUMN_DECODERS * 4,
              first = block / groups * DECODED_COLUMNS;
    follow_earlier_work();
    if (row_at(place) >= gemm.m || !vouches_for<T>(rows.at(place), columns.at(first)))
        return;

    double row_unscales[4];
#pragma unroll
    for (int byte = 0; byte < 4; byte++)
        row_unscales[byte] = 1 / rows.scales[row_at(place + byte)];
#pragma unroll 1
    for (int column = first + thread / COLUMN_DECODERS; column < least(first + DECODED_COLUMNS, gemm.n);
         column += DECODER_THREADS / COLUMN_DECODERS) {
        uint32_t words[PLANES<T>];
#pragma unroll
        for (int plane = 0; plane < PLANES<T>; plane++)
            words[plane] = *reinterpret_cast<const uint32_t *>(sums.at(plane, column, place));
        T old[4];
#pragma unroll
        for (int byte = 0; byte < 4; byte++)
            old[byte] = load_if(gemm.epilogue.reads_result() && row_at(place + byte) < gemm.m,
                                &gemm.c(row_at(place + byte), column));
        const double column_unscale = 1 / columns.scales[column];
#pragma unroll
        for (int byte = 0; byte < 4; byte++)
            if (const int row = row_at(place + byte); row < gemm.m) {
                const T sum = sum_of<T>(words, byte, row_unscales[byte] * column_unscale, code);
                gemm.finish(gemm.epilogue.scaled(sum), row, column, old[byte]);
                gemm.c(row, column) = old[byte];
            }
    }
}

// For the panel at the top left of `gemm`.
template <class T>
const char *decode(const tilemark_call &call, Gemm<T> gemm, const Products &panel, const Decoding &code) {
    gemm.m = panel.m;
    gemm.n = panel.n;
    const dim3 grid(ceil_div(gemm.m, GROUP) * ceil_div(gemm.n, DECODED_COLUMNS));
    return launch(call, residue_decode<T>, {grid, dim3(DECODER_THREADS), 0, Start::EARLY}, gemm, panel.c,
                  panel.rows, panel.columns, code);
}

} // namespace tilemark::residue
