// A block's square tile of a product in a narrow format, summed by mma.sync.
#pragma once

#include "gemm/tensor/carrier.cuh"
#include "narrow_ptx.cuh"

namespace tilemark::tensor {

template <class T, int SIDE_, int WARP_M, int WARP_N>
struct Shape {
    static constexpr int SIDE = SIDE_, THREADS = 32 * (SIDE / WARP_M) * (SIDE / WARP_N);

    struct Stage {
        LineTile<T, SIDE> a, b;
    };

    // A thread's results, in the instruction's order: pieces of 16 x 8, down and then across.
    struct Accumulators {
        static constexpr int DOWN = WARP_M / 16, ACROSS = WARP_N / 8, COUNT = 4 * DOWN * ACROSS;
        Accumulator<T> at[COUNT];

        static __device__ int g() { return static_cast<int>(threadIdx.x % 32 / 4); }
        static __device__ int t() { return static_cast<int>(threadIdx.x % 4); }
        static __device__ int warp_row() {
            return static_cast<int>(threadIdx.x / 32) % (SIDE / WARP_M) * WARP_M;
        }
        static __device__ int warp_column() {
            return static_cast<int>(threadIdx.x / 32) / (SIDE / WARP_M) * WARP_N;
        }
        static __device__ constexpr int row(int i) { return i / 4 % DOWN * 16 + i / 2 % 2 * 8; }
        static __device__ constexpr int column(int i) { return i / 4 / DOWN * 8 + i % 2; }

        template <class Result>
        static __device__ __forceinline__ Gemm<T, Result> corner(const Gemm<T, Result> &tile) {
            return tile.from(warp_row() + g(), warp_column() + 2 * t(), 0);
        }
    };
};

// Any order of k will do, since both operands take the same one. Here lane t has words 8t to 8t + 7.
struct OnTensorCores {
    template <class T, class Stage, class Accumulators>
    static __device__ __forceinline__ void add(const Stage &stage, Accumulators &sums) {
#pragma unroll
        for (int first = 0; first < STEP_WORDS / 4; first += 4) {
            const auto words = [&](const T *line) {
                return load_vector<4>(reinterpret_cast<const uint32_t *>(line) + 8 * Accumulators::t() +
                                      first);
            };
            Words b[Accumulators::ACROSS];
#pragma unroll
            for (int j = 0; j < Accumulators::ACROSS; j++)
                b[j] = words(stage.b.at[Accumulators::warp_column() + 8 * j + Accumulators::g()]);
#pragma unroll
            for (int i = 0; i < Accumulators::DOWN; i++) {
                const int row = Accumulators::warp_row() + 16 * i + Accumulators::g();
                const Words upper = words(stage.a.at[row]), lower = words(stage.a.at[row + 8]);
#pragma unroll
                for (int word = 0; word < 4; word++)
#pragma unroll
                    for (int j = 0; j < Accumulators::ACROSS; j++)
                        mma_narrow<T>(&sums.at[4 * (j * Accumulators::DOWN + i)], upper[word], lower[word],
                                      b[j][word]);
            }
        }
    }
};

// A step of FP8 is one block of scales.
template <class Product, class T, class Result, class Stage, class Accumulators>
__device__ __forceinline__ void add_step([[maybe_unused]] const Gemm<T, Result> &tile,
                                         [[maybe_unused]] int step, const Stage &stage, Accumulators &sums) {
    if constexpr (IS_FP8<T>) {
        static_assert(STEP_BYTES == SCALE_BLOCK);
        Accumulators unscaled = {};
        Product::template add<T>(stage, unscaled);
        const Gemm<T, Result> own = Accumulators::corner(tile);
#pragma unroll
        for (int i = 0; i < Accumulators::COUNT; i += 4) {
            const int row = Accumulators::row(i), column = Accumulators::column(i);
            const float down[] = {own.a_scales.at(row, step, row < own.m),
                                  own.a_scales.at(row + 8, step, row + 8 < own.m)};
            const float across[] = {own.b_scales.at(column, step, column < own.n),
                                    own.b_scales.at(column + 1, step, column + 1 < own.n)};
#pragma unroll
            for (int e = 0; e < 4; e++)
                sums.at[i + e] = fmaf(down[e / 2] * across[e % 2], unscaled.at[i + e], sums.at[i + e]);
        }
    } else {
        Product::template add<T>(stage, sums);
    }
}

// Adds the tile at the top left of `gemm` to the sums, once earlier work has finished. The next step's values
// are on their way while this one's are multiplied.
template <class Shape, class Product, class T, class Result>
__device__ __forceinline__ void sum_square(const Gemm<T, Result> &gemm, typename Shape::Accumulators &sums) {
    auto &stage = shared_memory<typename Shape::Stage>();
    Carrier<T, Shape::SIDE, Shape::THREADS> a(gemm.a, gemm.m, gemm.k), b(gemm.b.transposed(), gemm.n, gemm.k);
    follow_earlier_work();

    const int steps = ceil_div<int>(gemm.k, STEP_BYTES / sizeof(T));
#pragma unroll 1
    for (int step = 0; step <= steps; step++) {
        if (step > 0) {
            __syncthreads();
            a.deliver(stage.a);
            b.deliver(stage.b);
            __syncthreads();
        }
        if (step < steps) {
            a.fetch();
            b.fetch();
        }
        if (step > 0)
            add_step<Product>(gemm, step - 1, stage, sums);
    }
}

} // namespace tilemark::tensor
