// GEMM for batches of small matrices. A tile belongs to a team of SIDE lanes, so a block holds several
// entries and needs no barrier. There is no pipeline: while one warp waits for memory, the others run.
#pragma once

#include "gemm/tiled/kernel.cuh"

namespace tilemark::small {

constexpr int THREADS = 64;

template <class T, int SIDE>
struct Shared {
    OperandTiles<T, SIDE, SIDE, SIDE> teams[THREADS / SIDE];
};

template <class T, int SIDE, int BLOCKS_PER_SM>
__global__ void __launch_bounds__(THREADS, blocks_to_budget_for(BLOCKS_PER_SM))
    small_gemm(Gemm<T> whole, TileGrid grid) {
    // A lane holds one vector of rows in each of a run of columns.
    constexpr int VECTOR = PER_VECTOR<T>, COLUMNS = SIDE / VECTOR;
    const int team = static_cast<int>(threadIdx.x / SIDE), member = static_cast<int>(threadIdx.x % SIDE);
    const int row = member % COLUMNS * VECTOR, column = member / COLUMNS * COLUMNS;
    const int entry = static_cast<int>(blockIdx.z) * (THREADS / SIDE) + team;
    Gemm<T> gemm = block_problem(whole, grid, SIDE, SIDE, entry);
    if (entry >= whole.batch)
        gemm.m = gemm.n = 0;
    follow_earlier_work();

    auto &tiles = shared_memory<Shared<T, SIDE>>().teams[team];
    OperandStreams<T, SIDE, SIDE, SIDE, SIDE> streams(gemm, member);
    AccumulatorTile<VECTOR, SIDE, COLUMNS, COLUMNS, SIDE, T> sums = {};
#pragma unroll 1
    for (int depth_left = gemm.k; depth_left > 0; depth_left -= SIDE) {
        streams.copy_next(tiles);
        commit_copies();
        wait_for_copies<0>();
        __syncwarp();
#pragma unroll 8
        for (int k = 0; k < SIDE; k++)
            add_outer_product(&tiles.a.at[k][row], &tiles.b.at[k][column], conjugates_b(gemm), sums);
        __syncwarp();
    }
    settle_conjugates(gemm, sums);
    sums.store_alone(gemm.from(row, column, 0));
}

template <class T, int SIDE, int BLOCKS_PER_SM>
TiledKernel kernel() {
    return tiled_row<T, small_gemm<T, SIDE, BLOCKS_PER_SM>>(
        {SIDE, SIDE, SIDE, THREADS, BLOCKS_PER_SM, sizeof(Shared<T, SIDE>), "small", false, THREADS / SIDE});
}

} // namespace tilemark::small
