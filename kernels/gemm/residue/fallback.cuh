// Computes the tiles that the guard refuses with an ordinary FP64 main loop.
#pragma once

#include "gemm/residue/guard.cuh"
#include "gemm/tiled/kernel.cuh"

namespace tilemark::residue {

template <class Shape, class Product>
__global__ void __launch_bounds__(Shape::THREADS, blocks_to_budget_for(Shape::BLOCKS_PER_SM))
    residue_fallback(GemmOf<Shape> whole, TileGrid grid, Survey rows, Survey columns) {
    static_assert(GROUP % Shape::M == 0 && GROUP % Shape::N == 0 && Shape::WARPS_K == 1);
    const TilePosition tile = tile_position(static_cast<int>(blockIdx.x), grid.tile_rows, grid.tile_columns);
    follow_earlier_work();
    if (vouches_for<typename Shape::Value>(rows.at(tile.row * Shape::M), columns.at(tile.column * Shape::N)))
        return;
    const GemmOf<Shape> gemm = whole.from(tile.row * Shape::M, tile.column * Shape::N, 0);
    typename Shape::Accumulators sums;
    Product::template sum<Shape>(gemm, sums);
    store_tile<Shape>(gemm, sums);
}

template <class Shape, class Product>
const char *launch_fallback(const tilemark_call &call, const GemmOf<Shape> &gemm, Survey rows,
                            Survey columns) {
    const TileGrid tiles{ceil_div(gemm.m, Shape::M), ceil_div(gemm.n, Shape::N), gemm.k, 0};
    return launch(call, residue_fallback<Shape, Product>,
                  {dim3(tiles.tile_rows * tiles.tile_columns), dim3(Shape::THREADS),
                   sizeof(typename Shape::Shared), Start::EARLY},
                  gemm, tiles, rows, columns);
}

} // namespace tilemark::residue
