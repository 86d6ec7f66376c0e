// `tensor`'s Hopper kernel, for its plans.
#pragma once

#include "core/problem.cuh"

namespace tilemark::tensor {

constexpr int WGMMA_ROWS = 128, WGMMA_COLUMNS = 256, WGMMA_STEP_BYTES = 128;
constexpr size_t WGMMA_SHARED_BYTES = 225 << 10;

// Where clusters of that many blocks lie above each other, and so round up the rows.
inline double wgmma_tile_count(const Signature &gemm, int blocks) {
    return 1.0 * blocks * ceil_div(gemm.m, blocks * WGMMA_ROWS) * ceil_div(gemm.n, WGMMA_COLUMNS) *
           gemm.batch;
}

// Pairs take 2 us longer to start, so they are for work of more than one wave, and an odd row of tiles leaves
// one block of its pair idle.
inline int blocks_per_cluster(const Signature &gemm, const tilemark_device &device) {
    constexpr int FEWEST_ODD_ROWS = 17;
    const int tile_rows = ceil_div(gemm.m, WGMMA_ROWS);
    const bool pairs = wgmma_tile_count(gemm, 1) > device.multiprocessors &&
                       (tile_rows % 2 == 0 || tile_rows >= FEWEST_ODD_ROWS);
    return pairs ? 2 : 1;
}

// Whether results can leave by TMA. They must fill whole chunks of 16 bytes.
inline bool writable_by_tma(const Signature &gemm) {
    return !gemm.reads_result && gemm.c.has_aligned_columns() &&
           gemm.m * FORMATS[gemm.result].bytes % 16 == 0;
}

// TMA must be able to load both operands, and no size may be zero.
template <class T>
const char *run_wgmma(const tilemark_call &call, const Gemm<T> &gemm, const Signature &size);

} // namespace tilemark::tensor
