// A block's share of a tiled GEMM, and the kernel that `simt`, `split.mma` and FP64 `tensor` build on it.
#pragma once

#include "tiled/plan.cuh"
#include "tiled/tile.cuh"

namespace tilemark {

template <class Sums>
__device__ __forceinline__ bool all_finite(Sums &sums) {
    float zero = 0;
    sums.for_each([&](float &sum, int, int) { zero = fmaf(sum, 0.0F, zero); });
    return zero == 0;
}

// A block computes one tile of one entry over one slice of k, and each slice writes its own matrix. Returns
// the problem that has the block's tile at its top left.
template <class T>
__device__ Gemm<T> block_share(const Gemm<T> &whole, const Slicing &slicing, int rows, int columns,
                               unsigned entry = blockIdx.z) {
    const TilePosition tile =
        tile_position(static_cast<int>(blockIdx.x), slicing.tile_rows, slicing.tile_columns);
    Gemm<T> gemm = whole.entry(entry).from(tile.row * rows, tile.column * columns,
                                           static_cast<int>(blockIdx.y) * slicing.depth);
    gemm.k = least(gemm.k, slicing.depth);
    gemm.c.data += blockIdx.y * slicing.c_stride;
    return gemm;
}

template <class Shape, class Product>
__global__ void __launch_bounds__(Shape::THREADS, blocks_to_budget_for(Shape::BLOCKS_PER_SM))
    tiled_gemm(GemmOf<Shape> whole, Slicing slicing) {
    const GemmOf<Shape> gemm = block_share(whole, slicing, Shape::M, Shape::N);
    follow_earlier_work();

    typename Shape::Sums sums;
    Product::template sum<Shape>(gemm, sums);
    if constexpr (Shape::WARPS_K > 1)
        gather_layers<Shape>(sums);
    store_tile<Shape>(gemm, sums);
}

// A row of a family's table: a product, a shape, its stages, and the blocks that share a multiprocessor.
template <class T, class Product, class Block, class Warp, int STAGES, int BLOCKS_PER_SM>
constexpr TiledKernel<T> tiled_kernel(TileCost cost) {
    using Shape = TileShape<T, Block, Warp, STAGES, BLOCKS_PER_SM>;
    return {tiled_gemm<Shape, Product>,     Shape::M, Shape::N, Shape::DEPTH, Shape::THREADS, BLOCKS_PER_SM,
            sizeof(typename Shape::Shared), cost,     false};
}

} // namespace tilemark
