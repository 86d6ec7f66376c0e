// Matrices of residues, one plane for each modulus and part, and what multiplies them.
#pragma once

#include "gemm/residue/moduli.hpp"
#include "gemm/residue/reader.cuh"

namespace tilemark::residue {

template <class T>
constexpr int PARTS = IS_COMPLEX<T> ? 2 : 1;
template <class T>
constexpr int MODULI = IS_COMPLEX<T> ? COMPLEX_MODULI : REAL_MODULI;
template <class T>
constexpr int PLANES = MODULI<T> *PARTS<T>;

// The congruent number nearest to zero, for one of up to 2^29.
__device__ __forceinline__ int32_t reduced(int32_t number, Modulus by) {
    constexpr int64_t HALF = int64_t{1} << (Modulus::SHIFT - 1);
    return number -
           static_cast<int32_t>((int64_t{number} * by.reciprocal + HALF) >> Modulus::SHIFT) * by.value;
}

// The residues of number(0) to number(7), as signed bytes.
using EightResidues = Vector<2, uint32_t>;
template <class Number>
__device__ __forceinline__ EightResidues eight_residues(Modulus by, Number number) {
    const auto pair = [&](int i) {
        return __byte_perm(reduced(number(i), by), reduced(number(i + 1), by), 0x40);
    };
    return {{__byte_perm(pair(0), pair(2), 0x5410), __byte_perm(pair(4), pair(6), 0x5410)}};
}

// A plane of an operand has its lines one after another, and a plane of results the columns of C.
struct Planes {
    unsigned char *data;
    int64_t pitch, plane_bytes;

    __device__ __forceinline__ unsigned char *at(int plane, int line, int place) const {
        return data + plane * plane_bytes + line * pitch + place;
    }
};

// Tensor cores leave a thread two of every eight results along their N, which here runs down a column of C.
// It stores its eight of each run together, so a run is out of order: this is the row at each place.
constexpr int RUN = 32;
__device__ constexpr int row_at(int place) {
    return place / RUN * RUN + place % 8 / 2 * 8 + place % RUN / 8 * 2 + place % 2;
}

// One panel of C in residues: for each plane, C = A B modulo that plane's modulus. The results' planes are
// padded to whole tiles, and the tiles that the guard refuses are left out.
struct Products {
    Planes a, b, c;
    Survey rows, columns;
    int m, n, steps;
    Modulus moduli[MOST_MODULI];
};

// The two ways to multiply, each with the FP64 kernel for the tiles that the guard refuses.
template <class T>
struct OnWgmma {
    static const char *multiply(const tilemark_call &call, const Products &products);
    static const char *fall_back(const tilemark_call &call, const Gemm<T> &gemm, Survey rows, Survey columns);
};
template <class T>
struct OnMma {
    static const char *multiply(const tilemark_call &call, const Products &products);
    static const char *fall_back(const tilemark_call &call, const Gemm<T> &gemm, Survey rows, Survey columns);
};

} // namespace tilemark::residue
