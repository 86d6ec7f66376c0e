// GEMM in f16, bf16 and tf32 by mma.sync: for shapes too small for the wgmma kernel, and for other GPUs.
#include "narrow_ptx.cuh"
#include "tensor/carrier.cuh"
#include "tensor/direct_store.cuh"
#include "tiled/kernel.cuh"

#include <iterator>

namespace tilemark {
namespace {

using namespace tensor;

template <class T, int SIDE_, int WARP_M, int WARP_N>
struct Shape {
    static constexpr int SIDE = SIDE_, THREADS = 32 * (SIDE / WARP_M) * (SIDE / WARP_N);

    struct Stage {
        LineTile<T, SIDE> a, b;
    };

    // A thread's results, in the instruction's order: pieces of 16 x 8, down and then across.
    struct Sums {
        static constexpr int DOWN = WARP_M / 16, ACROSS = WARP_N / 8, COUNT = 4 * DOWN * ACROSS;
        float at[COUNT];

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

        template <class Stored>
        __device__ __forceinline__ void store(const Gemm<Stored> &tile) const {
            store_directly(*this, tile.from(warp_row() + g(), warp_column() + 2 * t(), 0));
        }
    };
};

// Any order of k will do, since both operands take the same one. Here lane t has words 8t to 8t + 7.
struct OnTensorCores {
    template <class T, class Stage, class Sums>
    static __device__ __forceinline__ void add(const Stage &stage, Sums &sums) {
#pragma unroll
        for (int first = 0; first < STEP_WORDS / 4; first += 4) {
            const auto words = [&](const T *line) {
                return load_vector<4>(reinterpret_cast<const uint32_t *>(line) + 8 * Sums::t() + first);
            };
            Words b[Sums::ACROSS];
#pragma unroll
            for (int j = 0; j < Sums::ACROSS; j++)
                b[j] = words(stage.b.at[Sums::warp_column() + 8 * j + Sums::g()]);
#pragma unroll
            for (int i = 0; i < Sums::DOWN; i++) {
                const int row = Sums::warp_row() + 16 * i + Sums::g();
                const Words upper = words(stage.a.at[row]), lower = words(stage.a.at[row + 8]);
#pragma unroll
                for (int word = 0; word < 4; word++)
#pragma unroll
                    for (int j = 0; j < Sums::ACROSS; j++)
                        mma_narrow<T>(&sums.at[4 * (j * Sums::DOWN + i)], upper[word], lower[word],
                                      b[j][word]);
            }
        }
    }
};

// For sm_75, whose tensor cores know neither bf16 nor tf32.
struct OnCores {
    template <class T, class Stage, class Sums>
    static __device__ __forceinline__ void add(const Stage &stage, Sums &sums) {
        const int row = Sums::warp_row() + Sums::g(), column = Sums::warp_column() + 2 * Sums::t();
#pragma unroll 2
        for (size_t k = 0; k < STEP_BYTES / sizeof(T); k++)
#pragma unroll
            for (int i = 0; i < Sums::COUNT; i++)
                sums.at[i] = fmaf(widen(stage.a.at[row + Sums::row(i)][k]),
                                  widen(stage.b.at[column + Sums::column(i)][k]), sums.at[i]);
    }
};

// Where k is cut, the plan passes the slices as C. They hold sums, and their strides count those.
template <class T>
__device__ Gemm<float> slices_of(const Gemm<T> &gemm) {
    const View<float> slices{reinterpret_cast<float *>(gemm.c.data), 1, gemm.c.column_stride,
                             gemm.c.entry_stride};
    return {{}, {}, slices, gemm.m, gemm.n, gemm.k, 1, 0};
}

// The next step's values are on their way while this one's are multiplied.
template <class T, class Shape, class Product, int BLOCKS_PER_SM>
__global__ void __launch_bounds__(Shape::THREADS, blocks_to_budget_for(BLOCKS_PER_SM))
    narrow_gemm(Gemm<T> whole, Slicing slicing) {
    const Gemm<T> gemm = block_share(whole, slicing, Shape::SIDE, Shape::SIDE);
    auto &stage = shared_memory<typename Shape::Stage>();
    Carrier<T, Shape::SIDE, Shape::THREADS> a(gemm.a, gemm.m, gemm.k), b(gemm.b.transposed(), gemm.n, gemm.k);
    follow_earlier_work();

    typename Shape::Sums sums = {};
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
            Product::template add<T>(stage, sums);
    }
    if (gridDim.y == 1)
        sums.store(gemm);
    else
        sums.store(block_share(slices_of(whole), slicing, Shape::SIDE, Shape::SIDE));
}

template <class T, class Product, int SIDE, int WARP_M, int WARP_N, int BLOCKS_PER_SM>
constexpr TiledKernel<T> kernel(TileCost cost) {
    using Square = Shape<T, SIDE, WARP_M, WARP_N>;
    return {narrow_gemm<T, Square, Product, BLOCKS_PER_SM>,
            SIDE,
            SIDE,
            STEP_BYTES / sizeof(T),
            Square::THREADS,
            BLOCKS_PER_SM,
            sizeof(typename Square::Stage),
            cost,
            false};
}

} // namespace

template <class T>
const TiledFamily<T> &narrow_family(const tilemark_device &device) {
    if constexpr (!std::is_same_v<T, Half>) {
        // An estimate: with one kernel in the family, the cost only decides how k is cut.
        static const TiledKernel<T> plain = kernel<T, OnCores, 64, 32, 32, 2>({2, 2.5, 2, 1.5});
        static const TiledFamily<T> on_cores{"widened", {TILEMARK_UNIT_CORES, 1}, &plain, 1, {0, 0, 0}};
        if (usable_architecture(device) < 80)
            return on_cores;
    }
    static const TiledKernel<T> kernels[] = {
        kernel<T, OnTensorCores, 128, 64, 32, 1>({1.5, 1.5, 2.05, 1.37}),
        kernel<T, OnTensorCores, 64, 32, 32, 3>({0.567, 0.917, 1.16, 1.05}),
        kernel<T, OnTensorCores, 32, 16, 16, 4>({0.22, 0.716, 0.574, 1.26}),
    };
    static const TiledFamily<T> family{
        "tensor", NARROW_ARITHMETIC<T>, kernels, std::size(kernels), {26.4, 79.7, 0}};
    return family;
}

template const TiledFamily<Tf32> &narrow_family(const tilemark_device &);
template const TiledFamily<Half> &narrow_family(const tilemark_device &);
template const TiledFamily<BFloat> &narrow_family(const tilemark_device &);

} // namespace tilemark
