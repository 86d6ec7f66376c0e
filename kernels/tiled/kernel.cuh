// The GEMM kernel that `simt` and `split.mma` share. They differ in how a stage is multiplied.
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

// A block computes one tile over one slice of k, and each slice writes its own matrix. Returns the problem
// that has the block's tile at its top left.
__device__ inline Gemm<float> block_share(const Gemm<float> &whole, const Slicing &slicing, int rows,
                                          int columns) {
    const TilePosition tile =
        tile_position(static_cast<int>(blockIdx.x), slicing.tile_rows, slicing.tile_columns);
    Gemm<float> gemm =
        whole.from(tile.row * rows, tile.column * columns, static_cast<int>(blockIdx.y) * slicing.depth);
    gemm.k = least(gemm.k, slicing.depth);
    gemm.c.data += blockIdx.y * slicing.c_stride;
    return gemm;
}

template <class Shape, class Product>
__global__ void __launch_bounds__(Shape::THREADS, blocks_to_budget_for(Shape::BLOCKS_PER_SM))
    tiled_gemm(Gemm<float> whole, Slicing slicing) {
    const Gemm<float> gemm = block_share(whole, slicing, Shape::M, Shape::N);
    follow_earlier_work();

    typename Shape::Sums sums;
    multiply_tile<Shape, Product>(gemm, sums);
    if constexpr (!Product::HAS_FULL_RANGE)
        if (__syncthreads_or(!all_finite(sums)))
            multiply_tile<Shape, CoreProduct<1>>(gemm, sums);

    if constexpr (Shape::WARPS_K > 1)
        gather_layers<Shape>(sums);
    store_tile<Shape>(gemm, sums);
}

template <class Shape, class Product>
constexpr TiledKernel tiled_kernel(TileCost cost) {
    return {tiled_gemm<Shape, Product>,
            Shape::M,
            Shape::N,
            Shape::DEPTH,
            Shape::THREADS,
            Shape::BLOCKS_PER_SM,
            sizeof(typename Shape::Shared),
            cost,
            false};
}

} // namespace tilemark
