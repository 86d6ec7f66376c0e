// One block's tile of a GEMM, summed in registers: its shape, its main loop and its way out to C.
#pragma once

#include "core/accumulator_tile.cuh"
#include "core/tile_stream.cuh"

namespace tilemark {

template <int M_, int N_, int K_>
struct Size {
    static constexpr int M = M_, N = N_, K = K_;
};

// A block's tile is cut among its warps along all three sides. Warps that differ only in k add up at the end.
template <class T, class Block, class Warp, int STAGES_, int BLOCKS_PER_SM_, class Threads_ = WholeBlock>
struct TileShape {
    using Value = T;
    using Threads = Threads_;
    static constexpr int M = Block::M, N = Block::N, DEPTH = Block::K;
    static constexpr int WARP_M = Warp::M, WARP_N = Warp::N, WARP_DEPTH = Warp::K;
    static constexpr int STAGES = STAGES_, BLOCKS_PER_SM = BLOCKS_PER_SM_;
    static constexpr int WARPS_M = M / WARP_M, WARPS_N = N / WARP_N, WARPS_K = DEPTH / WARP_DEPTH;
    static constexpr int THREADS = 32 * WARPS_M * WARPS_N * WARPS_K;
    static constexpr int VECTOR = PER_VECTOR<T>;
    static_assert(WARP_M % (8 * VECTOR) == 0 && WARP_N % 8 == 0);

    // Lane 4g + t holds vector g of every 8 down the rows, and a run of columns from t RUN in every 4 RUN.
    // The runs are those that the tensor cores give: see split/mma.cu and tensor/f64.cu.
    static constexpr int ROWS = WARP_M / 8, COLUMNS = WARP_N / 4, RUN = least(COLUMNS, VECTOR == 4 ? 8 : 2);
    using Accumulators = AccumulatorTile<ROWS, 8 * VECTOR, COLUMNS, RUN, 4 * RUN, T>;

    using Stage = OperandTiles<T, M, N, DEPTH>;
    struct Shared {
        union {
            Stage stages[STAGES];
            Vector<VECTOR, T> handed_over[WARPS_K > 1 ? (WARPS_K - 1) * M *N / VECTOR : 1];
        };
        typename Accumulators::Turntable turntables[WARPS_M * WARPS_N];
    };
};

template <class Shape>
using GemmOf = Gemm<typename Shape::Value>;

template <class Shape, template <class, int, int, int> class Stream = TileStream>
using StreamsOf =
    OperandStreams<typename Shape::Value, Shape::M, Shape::N, Shape::DEPTH, Shape::THREADS, Stream>;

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
    __device__ int row(int i) const { return warp_row + Shape::VECTOR * g + Shape::Accumulators::row(i); }
    __device__ int column(int j) const {
        return warp_column + t * Shape::RUN + Shape::Accumulators::column(j);
    }
    __device__ GemmOf<Shape> corner(const GemmOf<Shape> &tile) const {
        return tile.from(row(0), column(0), 0);
    }
    __device__ int first_k() const { return layer * Shape::WARP_DEPTH; }
};

// conj(a) b is conj(a conj(b)). So main loops leave A alone and conjugate B where this says so, and the sums
// are conjugated afterwards where A should have been.
template <class T>
__device__ __forceinline__ bool conjugates_b(const Gemm<T> &gemm) {
    return gemm.a.conjugated != gemm.b.conjugated;
}

template <class T, class Accumulators>
__device__ __forceinline__ void settle_conjugates(const Gemm<T> &gemm, Accumulators &sums) {
    sums.for_each([&](T &sum, int, int) { sum = conjugate_if(gemm.a.conjugated, sum); });
}

// Adds the products for one value of k to a thread's accumulators. `a` and `b` point to its first row and its
// first column.
template <class T, class Accumulators>
__device__ __forceinline__ void add_outer_product(const T *a, const T *b, bool conjugate_b,
                                                  Accumulators &sums) {
    constexpr int HEIGHT = PER_VECTOR<T>, WIDTH = least(Accumulators::RUN, HEIGHT);
    Vector<HEIGHT, T> rows[Accumulators::ROWS / HEIGHT];
    Vector<WIDTH, T> columns[Accumulators::COLUMNS / WIDTH];
#pragma unroll
    for (int i = 0; i < Accumulators::ROWS; i += HEIGHT)
        rows[i / HEIGHT] = load_vector<HEIGHT>(a + Accumulators::row(i));
#pragma unroll
    for (int j = 0; j < Accumulators::COLUMNS; j += WIDTH)
        columns[j / WIDTH] = load_vector<WIDTH>(b + Accumulators::column(j));
#pragma unroll
    for (int j = 0; j < Accumulators::COLUMNS; j++) {
        const T factor = conjugate_if(conjugate_b, columns[j / WIDTH][j % WIDTH]);
        // Rows are walked back and forth, so that each product shares a register with the one before.
#pragma unroll
        for (int step = 0; step < Accumulators::ROWS; step++) {
            const int i = j % 2 ? Accumulators::ROWS - 1 - step : step;
            sums.at[i][j] = multiply_add(rows[i / HEIGHT][i % HEIGHT], factor, sums.at[i][j]);
        }
    }
}

// Clears the sums, then calls add(stage) for each step of the tile at the top left of `gemm`.
template <class Shape, class Add>
__device__ __forceinline__ void sum_stages(const GemmOf<Shape> &gemm, typename Shape::Accumulators &sums,
                                           Add add) {
    auto &stages = shared_memory<typename Shape::Shared>().stages;
    StreamsOf<Shape> streams(gemm, static_cast<int>(threadIdx.x));
    sums = {};
    run_pipeline<Shape::STAGES, typename Shape::Threads>(
        ceil_div(gemm.k, Shape::DEPTH), [&](int stage) { streams.copy_next(stages[stage]); },
        [&](int stage) { add(stages[stage]); });
}

// A product sums the tile at the top left of `gemm`. This one uses CUDA cores, UNROLL values of k at a time.
template <int UNROLL>
struct CoreProduct {
    template <class Shape>
    static __device__ __forceinline__ void sum(const GemmOf<Shape> &gemm,
                                               typename Shape::Accumulators &sums) {
        const Seat<Shape> seat;
        sum_stages<Shape>(gemm, sums, [&](const typename Shape::Stage &stage) {
#pragma unroll(UNROLL)
            for (int k = 0; k < Shape::WARP_DEPTH; k++)
                add_outer_product(&stage.a.at[seat.first_k() + k][seat.row(0)],
                                  &stage.b.at[seat.first_k() + k][seat.column(0)], conjugates_b(gemm), sums);
        });
        settle_conjugates(gemm, sums);
    }
};

// Stores the sums of layer 0 into the tile at the top left of C.
template <class Shape>
__device__ __forceinline__ void store_tile(const GemmOf<Shape> &gemm, typename Shape::Accumulators &sums) {
    const Seat<Shape> seat;
    if (seat.layer == 0)
        sums.store(gemm.from(seat.warp_row, seat.warp_column, 0), seat.g, seat.t,
                   shared_memory<typename Shape::Shared>().turntables[threadIdx.x / 32]);
}

// Adds the sums of warps that differ only in k into those of layer 0, in a fixed order.
template <class Shape>
__device__ __forceinline__ void gather_layers(typename Shape::Accumulators &sums) {
    using T = typename Shape::Value;
    constexpr int LAYER_THREADS = Shape::THREADS / Shape::WARPS_K, VECTOR = Shape::VECTOR;
    const int layer = Seat<Shape>().layer;
    const auto place = [](int from_layer, int i, int j) -> T & {
        const int index =
            (from_layer - 1) * (Shape::COLUMNS * Shape::ROWS / VECTOR) + (j * Shape::ROWS + i) / VECTOR;
        return shared_memory<typename Shape::Shared>()
            .handed_over[index * LAYER_THREADS + threadIdx.x % LAYER_THREADS][i % VECTOR];
    };
    __syncthreads();
    if (layer > 0)
        sums.for_each([&](T &sum, int i, int j) { place(layer, i, j) = sum; });
    __syncthreads();
    if (layer == 0)
#pragma unroll 1
        for (int other = 1; other < Shape::WARPS_K; other++)
            sums.for_each([&](T &sum, int i, int j) { sum += place(other, i, j); });
}

} // namespace tilemark
