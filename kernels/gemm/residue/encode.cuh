// The second pass over an operand: it scales each value, rounds it to the nearest integer, and writes that
// integer's residues. Within a step, k is in the order in which threads hold it, the same for both operands.
#pragma once

#include "gemm/residue/planes.cuh"

namespace tilemark::residue {

// A value as a positive integer.
struct Digits {
    uint32_t low, high;

    Digits() = default;
    __device__ explicit Digits(double scaled) {
        const auto whole = static_cast<uint64_t>(llrint(scaled) + OFFSET);
        low = static_cast<uint32_t>(whole);
        high = static_cast<uint32_t>(whole >> 32);
    }

    // Below 2^19.
    __device__ __forceinline__ int32_t congruent(const PlaceValues &places) const {
        return static_cast<int32_t>(
            __dp4a(high, places.high_bytes, __dp4a(low, places.low_bytes, places.start)));
    }
};

// Whether any tile that uses this group is to be multiplied. If so, the group's values are finite.
template <class T>
__device__ __forceinline__ bool is_wanted(Roughness group, const Lines<T> &partner) {
    bool wanted = false;
    for (int other = static_cast<int>(threadIdx.x); other < partner.groups(); other += READER_THREADS)
        wanted |= vouches_for<T>(group, partner.survey.roughness[other]);
    return __syncthreads_or(wanted);
}

template <class T>
__device__ __forceinline__ void write_residues(const T (&values)[READER_VALUES], double scale,
                                               bool conjugated, const Encoding &code, unsigned char *to,
                                               int64_t plane_bytes) {
    Digits digits[READER_VALUES][PARTS<T>];
#pragma unroll
    for (int i = 0; i < READER_VALUES; i++)
        if constexpr (IS_COMPLEX<T>) {
            digits[i][0] = Digits(values[i].real * scale);
            digits[i][1] = Digits(values[i].imag * (conjugated ? -scale : scale));
        } else {
            digits[i][0] = Digits(values[i] * scale);
        }
#pragma unroll
    for (int modulus = 0; modulus < MODULI<T>; modulus++)
#pragma unroll
        for (int plane = 0; plane < PARTS<T>; plane++, to += plane_bytes)
            store_vector(reinterpret_cast<uint32_t *>(to), eight_residues(code.moduli[modulus], [&](int i) {
                             const auto part = [&](int p) {
                                 return digits[i][p].congruent(code.places[modulus][p]);
                             };
                             if constexpr (IS_COMPLEX<T>)
                                 return plane == 0 ? part(0) + part(1) : part(0) - part(1);
                             return part(0);
                         }));
}

// A block takes this many steps, which spreads the cost of asking the guard.
constexpr int ENCODED_STEPS = 4;

template <class T>
__global__ void __launch_bounds__(READER_THREADS)
    residue_encode(Lines<T> lines, Lines<T> partner, Planes planes, const __grid_constant__ Encoding code) {
    static_assert(READER_VALUES == sizeof(EightResidues));
    const int steps = ceil_div(lines.depth, STEP);
    const ReaderBlock block(ceil_div(steps, ENCODED_STEPS));
    const LineReader<T> reader(lines, block.first_line);
    follow_earlier_work();
    if (!is_wanted(lines.survey.at(block.first_line), partner) || reader.line >= lines.count)
        return;

    const double scale = lines.survey.scales[reader.line];
    const int first = block.stretch * ENCODED_STEPS, end = least(first + ENCODED_STEPS, steps);
#pragma unroll 1
    for (int step = first; step < end; step++) {
        T values[READER_VALUES];
        reader.read(step, values);
        write_residues(values, scale, lines.values.conjugated, code,
                       planes.at(0, reader.line, step * STEP + reader.place * READER_VALUES),
                       planes.plane_bytes);
    }
}

template <class T>
const char *encode(const tilemark_call &call, const Lines<T> &lines, const Lines<T> &partner,
                   const Planes &planes, const Encoding &code) {
    const dim3 grid = ReaderBlock::grid(lines.groups(), ceil_div(lines.depth, ENCODED_STEPS * STEP));
    return launch(call, residue_encode<T>, {grid, dim3(READER_THREADS), 0, Start::EARLY}, lines, partner,
                  planes, code);
}

} // namespace tilemark::residue
