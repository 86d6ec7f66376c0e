// Launches a GEMM kernel that gives each block one tile of C, with or without split-K.
#pragma once

#include "core/problem.cuh"
#include "gemm/tiled/plan.hpp"

namespace tilemark {

// Tiles lie along the grid's x, splits of k along its y, and entries along its z.
struct TileGrid {
    int tile_rows, tile_columns;
    int depth;            // Of one split.
    int64_t split_stride; // Elements from one split's result to the next.
};

// For formats whose results are narrower than their accumulators, split-K needs a second copy of the kernel.
template <class T>
struct TiledEntries {
    void (*whole_k)(Gemm<T>, TileGrid);
    void (*split_k)(Gemm<T, Accumulator<T>>, TileGrid);
};

template <class T>
const char *launch_tiled(const tilemark_call &call, const Problem &problem, const TiledFacts &facts,
                         SplitK splits, TiledEntries<T> entries);

// A row of a family's table.
template <class T, auto WHOLE_K, auto SPLIT_K = WHOLE_K>
TiledKernel tiled_row(const TiledFacts &facts) {
    return {PRECISION<T>, facts,
            [](const tilemark_call &call, const Problem &gemm, const TiledFacts &own, SplitK splits) {
                return launch_tiled<T>(call, gemm, own, splits, {WHOLE_K, SPLIT_K});
            }};
}

} // namespace tilemark
