// Host-side sums for kernels that give each block a square tile: what fits a tile, a block and a grid.
#pragma once

#include "core/geometry.h"
#include "platform.cuh"

namespace tilemark {

// A grid that lays the tiles of a result's columns along its y dimension holds at most this many.
constexpr int64_t MAX_GRID_Y = 65535;

// Calls `run` with each piece, as a problem of its own that is at most `max_x` wide, until one fails.
// A problem with no results has no pieces.
template <class RunPiece>
const char *for_each_piece(const tilemark_problem &problem, int64_t max_x, RunPiece run) {
    const geometry whole = geometry_of(&problem);
    const cut pieces = geometry_cut(whole.size, {INT64_MAX, max_x, INT64_MAX});
    for (int64_t i = 0; i < geometry_piece_count(&pieces); i++) {
        const geometry part = geometry_part(&whole, geometry_piece(&pieces, i));
        if (const char *failure = run(geometry_problem(&problem, &part)))
            return failure;
    }
    return nullptr;
}

// Whether square tiles of that size cover the problem with nothing left over.
inline bool is_tile_multiple(const tilemark_problem &problem, int tile) {
    const extent size = geometry_of(&problem).size;
    return size.y % tile == 0 && size.x % tile == 0 && size.depth % tile == 0;
}

// The shared memory for a square tile of A and one of B.
inline size_t operand_tile_bytes(int tile, int padding) {
    const tile_set tiles = geometry_tiles({tile, tile, tile}, TILEMARK_F32, TILEMARK_LEFT, padding);
    return tiles.a.bytes + tiles.b.bytes;
}

// The row's tile, and the shared memory that it takes.
inline void set_square_tile(tilemark_variant &row, int tile, int padding) {
    row.tile_m = row.tile_n = row.tile_k = tile;
    row.shared_bytes = operand_tile_bytes(tile, padding);
}

inline const char *accepts_shared_memory(const tilemark_device &device, size_t shared_bytes) {
    return shared_bytes <= device.shared_bytes ? nullptr : "its tiles do not fit in shared memory";
}

} // namespace tilemark
