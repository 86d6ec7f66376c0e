// The tile scheduler: which tiles of C a block takes, and in what order.
#pragma once

#include "core/integers.cuh"

namespace tilemark {

struct TilePosition {
    int row, column;
};

// Tiles are numbered down bands of a few rows, so that those in progress together share operands in L2.
template <int BAND = 12>
__device__ TilePosition tile_position(int index, int tile_rows, int tile_columns) {
    const int first_row = index / tile_columns / BAND * BAND, height = least(BAND, tile_rows - first_row);
    const int in_band = index - first_row * tile_columns;
    return {first_row + in_band % height, in_band / height};
}

// For a persistent kernel, whose blocks stay on their multiprocessors: calls visit(index) for each of the
// running block's tiles.
template <class Visit>
__device__ __forceinline__ void for_each_own_tile(int tiles, Visit visit) {
    for (int index = static_cast<int>(blockIdx.x); index < tiles; index += static_cast<int>(gridDim.x))
        visit(index);
}

} // namespace tilemark
