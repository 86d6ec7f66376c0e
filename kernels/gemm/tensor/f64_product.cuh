// The main loop of a tiled GEMM on FP64 tensor cores, from sm_80.
#pragma once

#include "gemm/tiled/steady_stream.cuh"
#include "gemm/tiled/tile.cuh"

namespace tilemark {

// A warp's operands for four values of k. Which line and which k a lane's slot stands for is ours to choose.
// The choice here has no bank conflicts, and leaves the results where a Seat expects them.
//
// A vector of A is the instruction's rows g and g + 8: two real rows, or the two parts of a complex one. Each
// part of a complex B has an instruction of its own, so the four real products meet only in the result.
template <class Shape>
struct Fragments {
    using T = typename Shape::Value;
    static constexpr int DOWN = Shape::ROWS / Shape::VECTOR, ACROSS = Shape::COLUMNS / 2,
                         PARTS = IS_COMPLEX<T> ? 2 : 1;
    static constexpr int PER_STAGE = Shape::WARP_DEPTH / 4;
    static_assert(Shape::RUN == 2 && PER_STAGE % 2 == 0);

    // The sums of one vector of A with two columns.
    using Accumulators = double[PARTS][4];

    Vector<2, double> a[DOWN];
    Vector<PARTS, double> b[ACROSS];

    __device__ __forceinline__ void load(const typename Shape::Stage &stage, const Seat<Shape> &seat,
                                         int index) {
        const int k = seat.first_k() + index / 2 * 8 + 2 * seat.t + index % 2;
        const auto parts_of = [](const T &value) { return reinterpret_cast<const double *>(&value); };
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            b[j] = load_vector<PARTS>(parts_of(stage.b.at[k][seat.warp_column + 8 * j + seat.g]));
#pragma unroll
        for (int i = 0; i < DOWN; i++)
            a[i] = load_vector<2>(parts_of(stage.a.at[k][seat.row(i * Shape::VECTOR)]));
    }

    __device__ __forceinline__ void add_to(Accumulators (&sums)[DOWN][ACROSS]) const {
#pragma unroll
        for (int i = 0; i < DOWN; i++)
#pragma unroll
            for (int j = 0; j < ACROSS * PARTS; j++)
                mma_f64(sums[i][j / PARTS][j % PARTS], a[i].values, b[j / PARTS][j % PARTS]);
    }
};

// The result in that row of a vector and that column of a pair.
__device__ __forceinline__ double result_of(const double (&sums)[1][4], int row, int column,
                                            bool /*conjugate_b*/) {
    return sums[0][2 * row + column];
}

__device__ __forceinline__ Complex<double> result_of(const double (&sums)[2][4], int /*row*/, int column,
                                                     bool conjugate_b) {
    const Complex<double> by_real(sums[0][column], sums[0][2 + column]),
        by_imag(-sums[1][2 + column], sums[1][column]);
    return conjugate_b ? by_real - by_imag : by_real + by_imag;
}

// Large tiles leave each tensor core only two warps, and one alone cannot keep it busy. So a warp never stops
// multiplying: its copies go between the products, and its fragments are loaded one set ahead, even over the
// barrier. Copies past the end of k read nothing.
struct TensorProduct {
    template <class Shape>
    static __device__ __forceinline__ void sum(const GemmOf<Shape> &gemm,
                                               typename Shape::Accumulators &results) {
        using Operands = Fragments<Shape>;
        constexpr int LAST = Operands::PER_STAGE - 1;
        auto &stages = shared_memory<typename Shape::Shared>().stages;
        const Seat<Shape> seat;
        StreamsOf<Shape, SteadyStream> streams(gemm, static_cast<int>(threadIdx.x));
#pragma unroll 1
        for (int stage = 0; stage < Shape::STAGES - 1; stage++) {
            streams.copy_next(stages[stage]);
            commit_copies();
        }
        wait_for_copies<Shape::STAGES - 2>();
        __syncthreads();

        typename Operands::Accumulators sums[Operands::DOWN][Operands::ACROSS] = {};
        Operands held;
        held.load(stages[0], seat, 0);
        int current = 0, filling = Shape::STAGES - 1;
#pragma unroll 1
        for (int left = ceil_div(gemm.k, Shape::DEPTH); left > 0; left--) {
#pragma unroll
            for (int index = 0; index <= LAST; index++) {
                if (index == LAST) {
                    wait_for_copies<Shape::STAGES - 2>();
                    __syncthreads();
                    filling = current;
                    current = current + 1 == Shape::STAGES ? 0 : current + 1;
                }
                Operands next;
                next.load(stages[current], seat, index == LAST ? 0 : index + 1);
                if (index == 0) {
                    streams.copy_next(stages[filling]);
                    commit_copies();
                }
                held.add_to(sums);
                held = next;
            }
        }
        wait_for_copies<0>(); // The stages have other uses.
        results.for_each([&](auto &result, int i, int j) {
            result = result_of(sums[i / Shape::VECTOR][j / 2], i % Shape::VECTOR, j % 2, conjugates_b(gemm));
        });
        settle_conjugates(gemm, results);
    }
};

} // namespace tilemark
