// `tensor`'s Hopper kernel, for its planner.
#pragma once

#include "common/problem.cuh"

namespace tilemark::tensor {

constexpr int WGMMA_ROWS = 128, WGMMA_COLUMNS = 256;
constexpr size_t WGMMA_SHARED_BYTES = 225 << 10;

// Where clusters of that many blocks lie above each other, and so round up the rows.
template <class T>
double wgmma_tile_count(const Gemm<T> &gemm, int blocks) {
    return 1.0 * blocks * ceil_div(gemm.m, blocks * WGMMA_ROWS) * ceil_div(gemm.n, WGMMA_COLUMNS) *
           gemm.batch;
}

// Pairs take 2 us longer to start, so they are for work of more than one wave, and an odd row of tiles leaves
// one block of its pair idle.
template <class T>
int blocks_per_cluster(const Gemm<T> &gemm, const tilemark_device &device) {
    constexpr int FEWEST_ODD_ROWS = 17;
    const int tile_rows = ceil_div(gemm.m, WGMMA_ROWS);
    const bool pairs = wgmma_tile_count(gemm, 1) > device.multiprocessors &&
                       (tile_rows % 2 == 0 || tile_rows >= FEWEST_ODD_ROWS);
    return pairs ? 2 : 1;
}

// The tensor cores transpose only 16-bit values, and only A can take the way round through registers.
template <class T>
constexpr bool readable_across_lines(bool is_a) {
    return is_a || sizeof(T) == 2;
}

// Whether the kernel can read an operand, indexed by (line, k), where it lies.
template <class T>
bool readable_in_boxes(View<const T> operand, bool is_a) {
    return operand.transposed().has_aligned_columns() ||
           (operand.has_aligned_columns() && readable_across_lines<T>(is_a));
}

// Whether results can leave by the copy engine. They must fill whole chunks of 16 bytes.
template <class T>
bool writable_in_boxes(const Gemm<T> &gemm) {
    return gemm.beta == 0 && gemm.c.has_aligned_columns() && gemm.m * sizeof(T) % 16 == 0;
}

// Both operands must be readable, and no size zero.
template <class T>
const char *run_wgmma(const tilemark_call &call, const Gemm<T> &gemm);

} // namespace tilemark::tensor
