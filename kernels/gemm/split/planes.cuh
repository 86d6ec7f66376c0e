// What the passes of `split` hand to each other in the workspace. docs/kernels.md derives the bounds.
//
// Each line of an operand is scaled by a power of two that puts its largest value below 2^15, and each
// value is stored as two FP16 numbers, high + low / 2048. That keeps FP32's precision down to 2^-13.
#pragma once

#include "core/tile_scheduler.cuh"
#include "gemm/split/schedule.cuh"
#include "gemm/split/slots.cuh"

namespace tilemark::split {

constexpr int TILE = 128; // Slots in a panel.
constexpr int DEPTH = 64;
constexpr int PACKING_LINES = 32;    // In one block of the packing passes.
constexpr int CLUSTER_STRETCHES = 8; // The most that one cluster of those blocks can take.
constexpr float LOW_SCALE = 2048;

// Lines in a panel, and the side of a tile of C.
template <class T>
constexpr int SIDE = TILE / PARTS<T>;

// Eight FP16 values of one slot.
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
    int panels;
    int lines;     // With those that pad the last panel.
    Slab *slabs;   // By panel, then step.
    Range *ranges; // By stretch, then line.
    float *guess;  // By line: the scale that it was first packed with.
    // By line: the inverse of its scale, or infinity if it holds an Inf or NaN.
    float *unscale;
    // By line: how large a scaled sum must be to dwarf all that the line's tiny values lost. Zero if they
    // lost nothing, and minus infinity if its results are right whatever the other line lost.
    float *floor;
};

// The results of one tile that are still to be written.
struct alignas(16) Doubts {
    static constexpr int WARPS = 8;
    int counts[WARPS]; // A warp's marks are written only if it has some.
    unsigned refused;  // By the guard, in the whole tile. The repair leaves this as it is.
    // Bit i of marks[column][t] stands for that thread's result i in that column.
    uint32_t marks[TILE][4];
};

struct DoubtedTile {
    int index, row, column; // Its first row and column of C.
};

// A tile's accumulators over one split of k, four at a time for each thread.
struct alignas(16) PartialSums {
    using Quads = float[16][32 * Doubts::WARPS][4];
    Quads leading, cross;
};

struct Counters {
    unsigned tiles_fed, tiles_doubted;
    unsigned splits_summed[TileSchedule::MOST_SPLIT_TILES][Doubts::WARPS];
};

struct Planes {
    PackedOperand a, b;
    Doubts *doubts;        // By tile.
    DoubtedTile *doubted;  // The tiles with any, in no fixed order.
    Counters *counters;    // Packing sets them to zero.
    PartialSums *partials; // By split tile, then split.
    TileSchedule schedule;

    int k, steps;
    int stretches, stretch_steps; // How the packing passes share out k.
    bool packs_in_clusters;       // Then one pass is enough.

    __host__ __device__ int tiles() const { return a.panels * b.panels; }
    __device__ TilePosition position(int tile) const { return tile_position(tile, a.panels, b.panels); }
};

template <class T>
const char *pack(const tilemark_call &call, const Gemm<T> &gemm, const Planes &planes);
template <class T>
const char *multiply(const tilemark_call &call, const Gemm<T> &gemm, const Planes &planes);
template <class T>
const char *repair(const tilemark_call &call, const Gemm<T> &gemm, const Planes &planes);

size_t product_shared_bytes();

} // namespace tilemark::split
