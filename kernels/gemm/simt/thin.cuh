// GEMM with only a few columns, which is bound by reading A once. Nothing is staged: every thread keeps
// several loads of its own in flight.
#pragma once

#include "core/quad_reader.cuh"
#include "gemm/tiled/kernel.cuh"

namespace tilemark::thin {

constexpr int ROWS = 32, THREADS = 512;
constexpr int LAYERS = THREADS / (ROWS / 4); // Threads that share four rows, each with its own values of k.

template <int COLUMNS>
struct Shared {
    float sums[COLUMNS * ROWS][LAYERS + 1];
};

template <int COLUMNS, int UNROLL>
__global__ void __launch_bounds__(THREADS, 2) thin_gemm(Gemm<float> whole, TileGrid grid) {
    const Gemm<float> gemm = block_problem(whole, grid, ROWS, COLUMNS);
    const int thread = static_cast<int>(threadIdx.x);
    const bool down_columns = gemm.a.column_stride != 1; // Neighbouring threads read neighbouring addresses.
    const int row = 4 * (down_columns ? thread % (ROWS / 4) : thread / LAYERS);
    const int layer = down_columns ? thread / (ROWS / 4) : thread % LAYERS;
    follow_earlier_work();

    AccumulatorTile<4, 4, COLUMNS, 1, 1> sums = {};
#pragma unroll 1
    for (int64_t first = 0; first < gemm.k; first += UNROLL * LAYERS) {
        // Here a reader's quads run down the rows, and its lines are values of k.
        const int depth = gemm.k - static_cast<int>(first);
        QuadReader<UNROLL, LAYERS, 1, 0> reader(gemm.a.from(0, first).transposed(), depth, gemm.m, layer, row,
                                                grid.tile_columns == 1);
        typename decltype(reader)::Values a;
        reader.read(a, 0);
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
#pragma unroll
            for (int u = 0; u < UNROLL; u++) {
                const float *from = &gemm.b(first + layer + u * LAYERS, j);
                const float b = load_if(j < gemm.n && layer + u * LAYERS < depth, from);
#pragma unroll
                for (int i = 0; i < 4; i++)
                    sums.at[i][j] = fmaf(a.at[u][0][i], b, sums.at[i][j]);
            }
    }

    auto &shared = shared_memory<Shared<COLUMNS>>();
    sums.for_each([&](float &sum, int i, int j) { shared.sums[j * ROWS + row + i][layer] = sum; });
    __syncthreads();
    if (thread % ROWS < gemm.m && thread / ROWS < least(gemm.n, COLUMNS)) {
        float total = 0;
#pragma unroll 16
        for (int other = 0; other < LAYERS; other++)
            total += shared.sums[thread][other];
        gemm.store(total, thread % ROWS, thread / ROWS);
    }
}

template <int COLUMNS, int UNROLL>
TiledKernel kernel() {
    return tiled_row<float, thin_gemm<COLUMNS, UNROLL>>(
        {ROWS, COLUMNS, UNROLL * LAYERS, THREADS, 2, sizeof(Shared<COLUMNS>), "thin", true});
}

} // namespace tilemark::thin
