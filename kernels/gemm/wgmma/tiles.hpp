// The tiles of the wgmma kernel, and the units in which it loads and stores them.
#pragma once

#include "core/formats.h"

namespace tilemark::wgmma {

constexpr int STEP_BYTES = 128; // Of k, in each line of an operand.
constexpr int STRIP_ROWS = 64;  // What one instruction multiplies.
constexpr int MOST_STAGES = 16, MOST_SLOTS = 8;

// Of all a consumer's strips together, if splits are to be summed in a cluster.
constexpr int MOST_CLUSTER_COLUMNS = 128;

// Results leave a strip in pieces of 32 columns, or fragments of 8, which are four values for each thread.
constexpr int PIECE_COLUMNS = 32, FRAGMENT_COLUMNS = 8, PIECE_FRAGMENTS = PIECE_COLUMNS / FRAGMENT_COLUMNS;
constexpr int FRAGMENT_BYTES = 4 * (STRIP_ROWS + 4) * 2 * 4;

// Up to this width a tile needs so few registers that two blocks fit a multiprocessor.
constexpr int COMPACT_COLUMNS = 64;

struct Tile {
    int rows, columns;
    bool for_fp8, for_others;

    constexpr bool serves(tilemark_precision input) const {
        return FORMATS[input].tensor_unit == TILEMARK_UNIT_TENSOR_F8 ? for_fp8 : for_others;
    }
    constexpr int consumers() const { return rows == STRIP_ROWS ? 1 : 2; }
    constexpr int strips() const { return rows / consumers() / STRIP_ROWS; } // Of each consumer.
    constexpr bool is_compact() const { return columns <= COMPACT_COLUMNS; }
};

// FP8 keeps a second set of sums for one strip, and its widths must divide a block of scales.
// clang-format off
constexpr Tile TILES[] = {
    {256, 128, true, false},
    {128, 256, false, true},
    {128, 224, false, true},
    {128, 192, false, true},
    {128, 160, false, true},
    {128, 128, true, true},
    {128,  96, false, true},
    {128,  64, true, true},
    {128,  32, true, true},
    {128,  16, true, true},
    { 64,  64, true, true},
    { 64,  32, true, true},
    { 64,  16, true, true},
    { 64,   8, true, true},
};
// clang-format on

// Tiles that differ only in their number of consumers share a main loop, which stands with the first of them.
constexpr bool has_own_loop(const Tile &tile, tilemark_precision input) {
    for (const Tile &first : TILES)
        if (first.serves(input) && first.columns == tile.columns && first.strips() == tile.strips())
            return &first == &tile;
    return false;
}

} // namespace tilemark::wgmma
