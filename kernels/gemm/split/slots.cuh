// The order in which rows of A are shown to Hopper's tensor cores.
//
// Of every 16 slots, lane t of four gets the results for 2t, 2t + 1, 2t + 8 and 2t + 9. Filling those with
// four neighbouring rows lets it store them to C as one vector.
#pragma once

#include "platform.cuh"

namespace tilemark::split {

__device__ constexpr int slot_of_row(int row) {
    return row / 16 * 16 + row % 16 / 4 * 2 + row % 4 / 2 * 8 + row % 2;
}
__device__ constexpr int row_of_slot(int slot) {
    return slot / 16 * 16 + slot % 8 / 2 * 4 + slot % 16 / 8 * 2 + slot % 2;
}

// Which of a thread's accumulators holds its row i, in its column j of two.
__device__ constexpr int accumulator_of(int i, int j) { return i / 2 * 4 + 2 * j + i % 2; }

} // namespace tilemark::split
