// `tensor`'s kernels for f64 and c64: tiled GEMM on FP64 tensor cores, from sm_80.
#include "tiled/kernel.cuh"

#include <iterator>

namespace tilemark {
namespace {

// A vector of A is two rows of doubles, or the two parts of one complex row. Either way it is the
// instruction's rows g and g + 8, and its results are the same vector of C in two columns.
__device__ __forceinline__ void add_product(Floats<2, double> a, double b, double (&d)[4]) {
    mma_f64(d, a.values, b);
}

// (x + iy)(u + iv) = (x + iy) u + (-y + ix) v.
__device__ __forceinline__ void add_product(Floats<1, Complex<double>> a, Complex<double> b, double (&d)[4]) {
    mma_f64(d, {a[0].real, a[0].imag}, b.real);
    mma_f64(d, {-a[0].imag, a[0].real}, b.imag);
}

// A warp's operands for four values of k. Which line and which k a lane's slot stands for is ours to choose.
// The choice here makes every load a vector without bank conflicts, and leaves the results where a Seat
// expects them.
template <class Shape>
struct Fragments {
    using T = typename Shape::Value;
    static constexpr int VECTOR = Shape::VECTOR, DOWN = Shape::ROWS / VECTOR,
                         ACROSS = Shape::COLUMNS / Shape::RUN;
    static constexpr int WIDTH = Shape::RUN / 2; // Instructions whose columns interleave.
    static constexpr int PER_STAGE = Shape::WARP_DEPTH / 4;
    static_assert(PER_STAGE % 2 == 0);

    Floats<VECTOR, T> a[DOWN];
    Floats<WIDTH, T> b[ACROSS];

    __device__ __forceinline__ void load(const typename Shape::Stage &stage, const Seat<Shape> &seat,
                                         int index) {
        const int k = seat.first_k() + index / 2 * 8 + 2 * seat.t + index % 2;
#pragma unroll
        for (int i = 0; i < DOWN; i++)
            a[i] = load_floats<VECTOR>(&stage.a.at[k][seat.row(i * VECTOR)]);
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            b[j] = load_floats<WIDTH>(&stage.b.at[k][seat.warp_column + WIDTH * (8 * j + seat.g)]);
    }

    // The results of the instructions that share one vector of A.
    using Band = double[ACROSS * WIDTH][4];

    __device__ __forceinline__ void add_to(Band (&sums)[DOWN], bool conjugate_b) const {
#pragma unroll
        for (int j = 0; j < ACROSS * WIDTH; j++)
#pragma unroll
            for (int i = 0; i < DOWN; i++)
                add_product(a[i], conjugate_if(conjugate_b, b[j / WIDTH][j % WIDTH]), sums[i][j]);
    }

    // Row i of the band, and column j of the thread's patch.
    static __device__ __forceinline__ T result(const Band &band, int i, int j) {
        const double(&d)[4] = band[j / Shape::RUN * WIDTH + j % WIDTH];
        const int side = j % Shape::RUN / WIDTH;
        if constexpr (IS_COMPLEX<T>)
            return {d[side], d[2 + side]};
        else
            return d[2 * i + side];
    }
};

template <class Shape>
__device__ __forceinline__ void prefetch_results(const GemmOf<Shape> &gemm) {
    constexpr int PER_LINE = 128 / sizeof(typename Shape::Value), LINES = Shape::M / PER_LINE;
#pragma unroll 1
    for (int line = static_cast<int>(threadIdx.x); line < LINES * least(gemm.n, Shape::N);
         line += Shape::THREADS)
        if (line % LINES * PER_LINE < gemm.m)
            prefetch_to_l2(&gemm.c(line % LINES * PER_LINE, line / LINES));
}

// The large tile leaves each tensor core only two warps, which cannot hide a wait from it. So a warp holds
// one set of fragments back over the barrier, to multiply while the next arrives, and the two issue their
// copies at different points of the step.
struct TensorProduct {
    static constexpr int PREFETCH_DEPTH = 128; // C is called into L2 this far from the end of k.

    template <class Shape>
    static __device__ __forceinline__ void sum(const GemmOf<Shape> &gemm, typename Shape::Sums &results) {
        using Operands = Fragments<Shape>;
        auto &stages = shared_memory<typename Shape::Shared>().stages;
        const Seat<Shape> seat;
        StreamsOf<Shape> streams(gemm, static_cast<int>(threadIdx.x));
#pragma unroll 1
        for (int stage = 0; stage < Shape::STAGES - 1; stage++) {
            streams.copy_next(stages[stage]);
            commit_copies();
        }

        const int steps = ceil_div(gemm.k, Shape::DEPTH);
        const int prefetching = gemm.beta != 0 ? least(steps, PREFETCH_DEPTH / Shape::DEPTH) : 0;
        const bool copies_first = Shape::THREADS <= 128 || threadIdx.x / 128 % 2 == 0;
        typename Operands::Band sums[Operands::DOWN] = {};
        Operands held = {};
        int filling = Shape::STAGES - 1;
#pragma unroll 1
        for (int left = steps; left > 0; left--) {
            const int stage = filling + 1 == Shape::STAGES ? 0 : filling + 1;
            wait_for_copies<Shape::STAGES - 2>();
            __syncthreads();
#pragma unroll
            for (int index = 0; index < Operands::PER_STAGE; index++) {
                Operands next;
                next.load(stages[stage], seat, index);
                held.add_to(sums, conjugates_b(gemm));
                held = next;
                if (index == (copies_first ? 0 : Operands::PER_STAGE / 2))
                    streams.copy_next(stages[filling]);
            }
            commit_copies();
            if (left == prefetching)
                prefetch_results<Shape>(gemm);
            filling = stage;
        }
        held.add_to(sums, conjugates_b(gemm));
        wait_for_copies<0>(); // The last ones only write zeros, but the stages have other uses.
        results.for_each([&](auto &result, int i, int j) {
            result = Operands::result(sums[i / Shape::VECTOR], i % Shape::VECTOR, j);
        });
        settle_conjugates(gemm, results);
    }
};

constexpr tilemark_arithmetic ARITHMETIC{TILEMARK_UNIT_TENSOR_F64, 1};

} // namespace

const TiledFamily<double> &tensor_family(double) {
    using T = double;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, TensorProduct, Size<128, 128, 16>, Size<64, 32, 16>, 4, 1>({1.15, 1.15, 4, 1.5}),
        tiled_kernel<T, TensorProduct, Size<128, 64, 16>, Size<64, 32, 16>, 3, 2>({0.61, 0.7, 3, 1.4}),
        tiled_kernel<T, TensorProduct, Size<64, 64, 16>, Size<32, 32, 16>, 3, 3>({0.35, 0.42, 2, 1.3}),
        tiled_kernel<T, TensorProduct, Size<32, 32, 32>, Size<32, 16, 16>, 4, 3>({0.25, 0.35, 1.5, 1.2}),
        tiled_kernel<T, TensorProduct, Size<64, 16, 32>, Size<32, 16, 16>, 3, 3>({0.3, 0.4, 1.5, 1.05}),
        tiled_kernel<T, TensorProduct, Size<16, 64, 32>, Size<16, 32, 16>, 3, 3>({0.3, 0.4, 1.5, 1.05}),
    };
    static const TiledFamily<T> family{"tensor", ARITHMETIC, kernels, std::size(kernels), {0, 0, 0}};
    return family;
}

const TiledFamily<Complex<double>> &tensor_family(Complex<double>) {
    using T = Complex<double>;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, TensorProduct, Size<64, 64, 8>, Size<32, 32, 8>, 4, 2>({0.6, 0.7, 3, 1.4}),
        tiled_kernel<T, TensorProduct, Size<32, 32, 16>, Size<16, 16, 16>, 3, 3>({0.35, 0.45, 1.5, 1.2}),
    };
    static const TiledFamily<T> family{"tensor", ARITHMETIC, kernels, std::size(kernels), {0, 0, 0}};
    return family;
}

} // namespace tilemark
