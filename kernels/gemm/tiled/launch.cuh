// Launches a GEMM kernel that gives each block one tile of C, with or without split-K.
#pragma once

#include "gemm/tiled/plan.hpp"
#include "gemm/tiled/reduction.cuh"

namespace tilemark {

// Tiles lie along the grid's x, splits of k along its y, and entries along its z.
struct TileGrid {
    int tile_rows, tile_columns;
    int depth;            // Of one split.
    int64_t split_stride; // Elements from one split's result to the next.
};

template <class T, class Result>
using TileKernel = void (*)(Gemm<T, Result>, TileGrid);

template <class T, class Result>
const char *launch_tiles(const tilemark_call &call, TileKernel<T, Result> kernel, const TiledFacts &facts,
                         const Gemm<T, Result> &gemm, SplitK splits) {
    const TileGrid tiles{ceil_div(gemm.m, facts.m), ceil_div(gemm.n, facts.n), splits.depth,
                         gemm.c.column_stride * gemm.n};
    const dim3 grid(int64_t{tiles.tile_rows} * tiles.tile_columns, splits.count,
                    ceil_div(gemm.batch, facts.entries));
    const LaunchShape shape{grid, dim3(facts.threads), facts.shared_bytes, Start::EARLY};
    return launch(call, kernel, spread_out(shape, *call.device), gemm, tiles);
}

// Entries lie along the grid's z, so a long batch takes several launches. Split-K needs the copy of the
// kernel whose results are as wide as its sums.
template <class T, class Result>
const char *launch_tiled(const tilemark_call &call, const Problem &problem, const TiledFacts &facts,
                         SplitK splits, TileKernel<T, Result> whole_k,
                         TileKernel<T, Accumulator<T>> split_k) {
    const Gemm<T, Result> gemm = gemm_of<T, Result>(problem);
    const auto partials = partial_results<Accumulator<T>>(call, problem.signature, splits.count);
    const int64_t most = splits.count == 1 ? MAX_GRID_Z * facts.entries : MAX_GRID_Z;
    const char *failure = nullptr;
    for (int64_t first = 0; !failure && first < gemm.batch; first += most) {
        Gemm<T, Result> part = gemm;
        part.a.data = gemm.a.entry(first).data;
        part.b.data = gemm.b.entry(first).data;
        part.c.data = gemm.c.entry(first).data;
        part.batch = static_cast<int>(least(gemm.batch - first, most));
        failure = splits.count == 1 ? launch_tiles(call, whole_k, facts, part, splits)
                                    : launch_tiles(call, split_k, facts, part.product_into(partials), splits);
        if (!failure && splits.count > 1)
            failure = add_up_splits(call, part.without_operands(), partials, splits.count);
    }
    return failure;
}

// A row of a family's table. Copies::giving<Result>() is the kernel for each format of the result.
template <class T, class Copies>
TiledKernel tiled_row(const TiledFacts &facts) {
    return {PRECISION<T>, facts,
            [](const tilemark_call &call, const Problem &gemm, const TiledFacts &own, SplitK splits) {
                return ResultsOf<T>::dispatch(gemm.signature.result, [&](auto result) {
                    using Result = decltype(result);
                    return launch_tiled<T, Result>(call, gemm, own, splits, Copies::template giving<Result>(),
                                                   Copies::template giving<Accumulator<T>>());
                });
            }};
}

// The same for the BLAS types, which have one format throughout.
template <auto KERNEL>
struct OneCopy {
    template <class Result>
    static auto giving() {
        return KERNEL;
    }
};
template <class T, auto KERNEL>
TiledKernel tiled_row(const TiledFacts &facts) {
    return tiled_row<T, OneCopy<KERNEL>>(facts);
}

} // namespace tilemark
