// A block's share of a tiled GEMM, and the kernel that `simt`, `split.mma` and FP64 `tensor` build on it.
#pragma once

#include "core/tile_scheduler.cuh"
#include "gemm/tiled/launch.cuh"
#include "gemm/tiled/tile.cuh"

namespace tilemark {

template <class Accumulators>
__device__ __forceinline__ bool all_finite(Accumulators &sums) {
    float zero = 0;
    sums.for_each([&](float &sum, int, int) { zero = fmaf(sum, 0.0F, zero); });
    return zero == 0;
}

// A block computes one tile of one entry over one split of k, and each split writes its own matrix. Returns
// the problem that has the block's tile at its top left.
template <class T, class Result>
__device__ Gemm<T, Result> block_problem(const Gemm<T, Result> &whole, const TileGrid &grid, int rows,
                                         int columns, unsigned entry = blockIdx.z) {
    const TilePosition tile = tile_position(static_cast<int>(blockIdx.x), grid.tile_rows, grid.tile_columns);
    Gemm<T, Result> gemm = whole.entry(entry).from(tile.row * rows, tile.column * columns,
                                                   static_cast<int>(blockIdx.y) * grid.depth);
    gemm.k = least(gemm.k, grid.depth);
    gemm.c.data += blockIdx.y * grid.split_stride;
    return gemm;
}

template <class Shape, class Product>
__global__ void __launch_bounds__(Shape::THREADS, blocks_to_budget_for(Shape::BLOCKS_PER_SM))
    tiled_gemm(GemmOf<Shape> whole, TileGrid grid) {
    const GemmOf<Shape> gemm = block_problem(whole, grid, Shape::M, Shape::N);
    follow_earlier_work();

    typename Shape::Accumulators sums;
    Product::template sum<Shape>(gemm, sums);
    if constexpr (Shape::WARPS_K > 1)
        gather_layers<Shape>(sums);
    store_tile<Shape>(gemm, sums);
}

// A row of a family's table: a product, a shape, its stages, and the blocks that share a multiprocessor.
template <class T, class Product, class Block, class Warp, int STAGES, int BLOCKS_PER_SM>
TiledKernel tiled_kernel() {
    using Shape = TileShape<T, Block, Warp, STAGES, BLOCKS_PER_SM>;
    return tiled_row<T, tiled_gemm<Shape, Product>>(
        {Shape::M, Shape::N, Shape::DEPTH, Shape::THREADS, BLOCKS_PER_SM, sizeof(typename Shape::Shared)});
}

} // namespace tilemark
