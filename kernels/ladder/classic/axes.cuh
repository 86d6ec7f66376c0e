// The axes of the classic kernels. Each is a choice among small policies round one kernel body.
#pragma once

#include "core/problem.cuh"
#include "ladder/classic/table.cuh"
#include "ladder/classic/textures.cuh"
#include "multiply24.cuh"

namespace tilemark::classic {

constexpr unsigned THREADS = 256;

// ---- base, fast, small: the tile, and the arithmetic that finds an element ----

struct Base {
    static constexpr unsigned TILE = 32;
    static __device__ int64_t index(unsigned line, int64_t pitch, unsigned place) {
        return line * pitch + place;
    }
};

struct Fast {
    static constexpr unsigned TILE = 32;
    static __device__ unsigned index(unsigned line, int64_t pitch, unsigned place) {
        return multiply24(line, static_cast<unsigned>(pitch)) + place;
    }
    // Whether that is exact for every element of a matrix of so many lines of that length.
    static bool reaches(int64_t lines, int64_t pitch, int64_t length) {
        constexpr int64_t FACTORS = int64_t{1} << 24, INDICES = int64_t{1} << 32;
        return lines <= FACTORS && pitch < FACTORS && (lines - 1) * pitch + length <= INDICES;
    }
};

struct Small : Fast {
    static constexpr unsigned TILE = 16;
};

enum TierId { BASE, FAST, SMALL };
using Tiers = Axis<Base, Fast, Small>;

// ---- gld, tex: how an operand is read ----

struct GlobalLoads {
    template <class Index>
    static __device__ float read(const float *data, Texture /*texture*/, Index index) {
        return data[index];
    }
};

struct TextureFetches {
    template <class Index>
    static __device__ float read(const float * /*data*/, Texture texture, Index index) {
        return fetch(texture.object, static_cast<int>(texture.first + index));
    }
};

using Readers = Axis<GlobalLoads, TextureFetches>;

// ---- hw, sw: which block takes which tile ----

struct HardwareGrid {
    static constexpr unsigned BLOCKS_PER_MULTIPROCESSOR = 0; // As a launch bound: left to the compiler.

    static dim3 grid(dim3 tiles, const tilemark_device & /*device*/) { return tiles; }

    template <class Work>
    static __device__ void for_each_tile(dim3 /*tiles*/, Work work) {
        work(blockIdx.x, blockIdx.y);
    }
};

struct SoftwareGrid {
    // As many as every GPU keeps resident: sm_75 holds 1024 threads on a multiprocessor.
    static constexpr unsigned BLOCKS_PER_MULTIPROCESSOR = 1024 / THREADS;

    static dim3 grid(dim3 /*tiles*/, const tilemark_device &device) {
        return {device.multiprocessors * BLOCKS_PER_MULTIPROCESSOR};
    }

    // The count cannot overflow: 2^32 tiles would be terabytes of results.
    template <class Work>
    static __device__ void for_each_tile(dim3 tiles, Work work) {
#pragma unroll 1
        for (unsigned tile = blockIdx.x; tile < tiles.x * tiles.y; tile += gridDim.x)
            work(tile % tiles.x, tile / tiles.x);
    }
};

using Grids = Axis<HardwareGrid, SoftwareGrid>;

// ---- full, edge: whether a tile can hang over the edge of its matrix ----

struct FullTiles {
    static __device__ bool within(unsigned /*place*/, unsigned /*length*/) { return true; }
    static __device__ unsigned clip(unsigned tile, unsigned /*left*/) { return tile; }
};

struct EdgeTests {
    static __device__ bool within(unsigned place, unsigned length) { return place < length; }
    static __device__ unsigned clip(unsigned tile, unsigned left) { return least(tile, left); }
};

using Boundaries = Axis<FullTiles, EdgeTests>;

// ---- The way that an operand lies, which is what remains of transposes, sides and layouts ----

struct ByColumns {
    static constexpr bool BY_ROWS = false;
};

struct ByRows {
    static constexpr bool BY_ROWS = true;
};

using Orders = Axis<ByColumns, ByRows>;

template <class T>
bool by_rows(const View<T> &view) {
    return !view.column_major();
}

// ---- A variant: one position on each axis that has a name ----

struct Axes {
    TierId tier;
    bool tex, sw, edge;

    unsigned tile() const { return tier == SMALL ? Small::TILE : Base::TILE; }
};

// Each queues the table's kernel for a problem that has results and fits one grid.
const char *launch_gemm(const tilemark_call &call, Axes axes, const Gemm<float> &gemm);
const char *launch_trsm(const tilemark_call &call, Axes axes, const Trsm<float> &trsm);

} // namespace tilemark::classic
