// One block's tile of a GEMM, summed in registers: its shape, its main loop and its way out to C.
#pragma once

#include "common/epilogue.cuh"
#include "common/tile_stream.cuh"

namespace tilemark {

template <int M_, int N_, int K_>
struct Size {
    static constexpr int M = M_, N = N_, K = K_;
};

// A block's tile is cut among its warps along all three sides. Warps that differ only in k add up at the end.
template <class Block, class Warp, int STAGES_, int BLOCKS_PER_SM_>
struct TileShape {
    static constexpr int M = Block::M, N = Block::N, DEPTH = Block::K;
    static constexpr int WARP_M = Warp::M, WARP_N = Warp::N, WARP_DEPTH = Warp::K;
    static constexpr int STAGES = STAGES_, BLOCKS_PER_SM = BLOCKS_PER_SM_;
    static constexpr int WARPS_M = M / WARP_M, WARPS_N = N / WARP_N, WARPS_K = DEPTH / WARP_DEPTH;
    static constexpr int THREADS = 32 * WARPS_M * WARPS_N * WARPS_K;
    static_assert(WARP_M % 32 == 0 && WARP_N % 8 == 0);

    // Lane 4g + t holds a run of 4 rows from 4g in every 32, and a run of columns from t RUN in every 4 RUN.
    static constexpr int ROWS = WARP_M / 8, COLUMNS = WARP_N / 4, RUN = least(COLUMNS, 8);
    using Sums = Patch<ROWS, 32, COLUMNS, RUN, 4 * RUN>;

    struct Stage {
        OperandTile<M, DEPTH> a;
        OperandTile<N, DEPTH> b;
    };
    struct Shared {
        union {
            Stage stages[STAGES];
            Floats<4> handed_over[WARPS_K > 1 ? (WARPS_K - 1) * M *N / 4 : 1];
        };
        typename Sums::Turntable turntables[WARPS_M * WARPS_N];
    };
};

// Where the running thread works within the block's tile.
template <class Shape>
struct Seat {
    int g, t, warp_row, warp_column, layer;

    __device__ Seat() {
        const int thread = static_cast<int>(threadIdx.x), warp = thread / 32;
        g = thread % 32 / 4;
        t = thread % 4;
        warp_row = warp % Shape::WARPS_M * Shape::WARP_M;
        warp_column = warp / Shape::WARPS_M % Shape::WARPS_N * Shape::WARP_N;
        layer = Shape::WARPS_K == 1 ? 0 : warp / (Shape::WARPS_M * Shape::WARPS_N);
    }
    __device__ int row(int i) const { return warp_row + 4 * g + Shape::Sums::row(i); }
    __device__ int column(int j) const { return warp_column + t * Shape::RUN + Shape::Sums::column(j); }
    __device__ Gemm<float> corner(const Gemm<float> &tile) const { return tile.from(row(0), column(0), 0); }
    __device__ int first_k() const { return layer * Shape::WARP_DEPTH; }
};

// Multiplies a stage by plain FP32 arithmetic, UNROLL values of k at a time.
template <int UNROLL>
struct CoreProduct {
    static constexpr bool HAS_FULL_RANGE = true;

    template <class Shape>
    static __device__ __forceinline__ void add(const typename Shape::Stage &stage, const Seat<Shape> &seat,
                                               typename Shape::Sums &sums) {
        constexpr int WIDTH = least(Shape::RUN, 4);
#pragma unroll(UNROLL)
        for (int k = 0; k < Shape::WARP_DEPTH; k++) {
            Floats<4> a[Shape::ROWS / 4];
            Floats<WIDTH> b[Shape::COLUMNS / WIDTH];
#pragma unroll
            for (int i = 0; i < Shape::ROWS; i += 4)
                a[i / 4] = load_floats<4>(&stage.a.at[seat.first_k() + k][seat.row(i)]);
#pragma unroll
            for (int j = 0; j < Shape::COLUMNS; j += WIDTH)
                b[j / WIDTH] = load_floats<WIDTH>(&stage.b.at[seat.first_k() + k][seat.column(j)]);
                // Rows are walked back and forth, so that each product shares a register with the one before.
#pragma unroll
            for (int j = 0; j < Shape::COLUMNS; j++)
#pragma unroll
                for (int step = 0; step < Shape::ROWS; step++) {
                    const int i = j % 2 ? Shape::ROWS - 1 - step : step;
                    sums.at[i][j] = fmaf(a[i / 4][i % 4], b[j / WIDTH][j % WIDTH], sums.at[i][j]);
                }
        }
    }
};

// Sums the products for the tile at the top left of `gemm`.
template <class Shape, class Product>
__device__ __forceinline__ void multiply_tile(const Gemm<float> &gemm, typename Shape::Sums &sums) {
    auto &stages = shared_memory<typename Shape::Shared>().stages;
    const Seat<Shape> seat;
    TileStream<Shape::M, Shape::DEPTH, Shape::THREADS> a(gemm.a, gemm.m, gemm.k);
    TileStream<Shape::N, Shape::DEPTH, Shape::THREADS> b(gemm.b.transposed(), gemm.n, gemm.k);
    sums = {};
    run_pipeline<Shape::STAGES>(
        ceil_div(gemm.k, Shape::DEPTH),
        [&](int stage) {
            a.copy_next(stages[stage].a);
            b.copy_next(stages[stage].b);
        },
        [&](int stage) { Product::add(stages[stage], seat, sums); });
}

// Blends the sums of layer 0 into the tile at the top left of C.
template <class Shape>
__device__ __forceinline__ void store_tile(const Gemm<float> &gemm, typename Shape::Sums &sums) {
    const Seat<Shape> seat;
    if (seat.layer == 0)
        sums.store(gemm.from(seat.warp_row, seat.warp_column, 0), seat.g, seat.t,
                   shared_memory<typename Shape::Shared>().turntables[threadIdx.x / 32]);
}

// Adds the sums of warps that differ only in k into those of layer 0, in a fixed order.
template <class Shape>
__device__ __forceinline__ void gather_layers(typename Shape::Sums &sums) {
    constexpr int LAYER_THREADS = Shape::THREADS / Shape::WARPS_K, QUADS = Shape::ROWS * Shape::COLUMNS / 4;
    const int layer = Seat<Shape>().layer;
    const auto quad = [](int from_layer, int i, int j) -> Floats<4> & {
        const int index = (from_layer - 1) * QUADS + (j * Shape::ROWS + i) / 4;
        return shared_memory<typename Shape::Shared>()
            .handed_over[index * LAYER_THREADS + threadIdx.x % LAYER_THREADS];
    };
    __syncthreads();
    if (layer > 0)
        sums.for_each([&](float &sum, int i, int j) { quad(layer, i, j)[i % 4] = sum; });
    __syncthreads();
    if (layer == 0)
#pragma unroll 1
        for (int other = 1; other < Shape::WARPS_K; other++)
            sums.for_each([&](float &sum, int i, int j) { sum += quad(other, i, j)[i % 4]; });
}

} // namespace tilemark
