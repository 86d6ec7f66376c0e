// What the passes of `split` hand to each other in the workspace. docs/kernels.md derives the bounds.
//
// Each line of an operand is scaled by a power of two that puts its largest value in [2^14, 2^15), and each
// value is stored as two FP16 numbers, high + low / 2048. That keeps FP32's precision down to 2^-13.
#pragma once

#include "core/problem.cuh"
#include "gemm/split/slots.cuh"

namespace tilemark::split {

constexpr int TILE = 128; // Lines in a panel, and the side of a tile of C.
constexpr int DEPTH = 64;
constexpr int PACKING_LINES = 32; // In one block of the packing passes.
constexpr float LOW_SCALE = 2048;

// Eight FP16 values of one line.
struct alignas(16) Chunk {
    uint32_t pairs[4];
};

// One step along k of one panel, laid out as the tensor cores read it, so that one bulk copy loads it.
struct Slab {
    Chunk high[DEPTH / 8][TILE], low[DEPTH / 8][TILE];
};

// The magnitudes in a stretch of a line, as FP32 bit patterns. Zeros do not count towards the smallest.
struct alignas(8) Range {
    uint32_t largest, smallest_less_one;
};

struct PackedOperand {
    View<const float> source; // By (line, k).
    int lines, panels;
    Slab *slabs;   // By panel, then step.
    Range *ranges; // By stretch, then line.
    // By line: the inverse of its scale, or NaN if it holds an Inf or NaN.
    float *unscale;
    // By line: how large a scaled sum must be to dwarf all that the line's tiny values lost. Zero if they
    // lost nothing.
    float *floor;
};

// The results of one tile that the product could not vouch for, and so left unwritten.
struct alignas(16) Doubts {
    static constexpr int GROUPS = TILE / 16, WHOLE_GROUP = 16 * TILE;
    int counts[GROUPS]; // For each 16 columns. Their marks count only if it is neither none nor all.
    // Row 16 quad + 4 t + i of a column is bit 4 quad + i of its word t.
    uint32_t marks[TILE][4];

    __device__ static int row_of(int word, int bit) { return bit / 4 * 16 + 4 * word + bit % 4; }
    __device__ bool marked(int row, int column) const {
        const int count = counts[column / 16];
        return count == WHOLE_GROUP ||
               (count != 0 && (marks[column][row % 16 / 4] >> (row / 16 * 4 + row % 4) & 1));
    }
};

struct Planes {
    PackedOperand a, b;
    Doubts *doubts;      // By tile.
    unsigned *tiles_fed; // Packing sets it to zero.

    int k, steps;
    int stretches, stretch_steps; // How the packing passes share out k.

    __host__ __device__ int tiles() const { return a.panels * b.panels; }
};

const char *pack(const tilemark_call &call, const Planes &planes);
const char *multiply(const tilemark_call &call, const Gemm<float> &gemm, const Planes &planes);
const char *repair(const tilemark_call &call, const Gemm<float> &gemm, const Planes &planes);

size_t product_shared_bytes();

} // namespace tilemark::split
