// GEMM in the formats narrower than FP32 by mma.sync: for operands that TMA cannot read, and for other GPUs.
#include "gemm/tensor/direct_store.cuh"
#include "gemm/tensor/square.cuh"
#include "gemm/tensor/tensor.hpp"
#include "gemm/tiled/kernel.cuh"

namespace tilemark {
namespace {

using namespace tensor;

// For sm_75, whose tensor cores know neither bf16 nor tf32.
struct OnCores {
    template <class T, class Stage, class Accumulators>
    static __device__ __forceinline__ void add(const Stage &stage, Accumulators &sums) {
        const int row = Accumulators::warp_row() + Accumulators::g(),
                  column = Accumulators::warp_column() + 2 * Accumulators::t();
#pragma unroll 2
        for (size_t k = 0; k < STEP_BYTES / sizeof(T); k++)
#pragma unroll
            for (int i = 0; i < Accumulators::COUNT; i++)
                sums.at[i] = fmaf(widen(stage.a.at[row + Accumulators::row(i)][k]),
                                  widen(stage.b.at[column + Accumulators::column(i)][k]), sums.at[i]);
    }
};

template <class T, class Result, class Shape, class Product, int BLOCKS_PER_SM>
__global__ void __launch_bounds__(Shape::THREADS, blocks_to_budget_for(BLOCKS_PER_SM))
    narrow_gemm(Gemm<T, Result> whole, TileGrid grid) {
    const Gemm<T, Result> gemm = block_problem(whole, grid, Shape::SIDE, Shape::SIDE);
    typename Shape::Accumulators sums = {};
    sum_square<Shape, Product>(gemm, sums);
    store_directly(sums, Shape::Accumulators::corner(gemm));
}

template <class T, class Shape, class Product, int BLOCKS_PER_SM>
struct Copies {
    template <class Result>
    static TileKernel<T, Result> giving() {
        return narrow_gemm<T, Result, Shape, Product, BLOCKS_PER_SM>;
    }
};

template <class T, class Product, int SIDE, int WARP_M, int WARP_N, int BLOCKS_PER_SM>
TiledKernel kernel() {
    using Square = Shape<T, SIDE, WARP_M, WARP_N>;
    return tiled_row<T, Copies<T, Square, Product, BLOCKS_PER_SM>>(
        {SIDE, SIDE, STEP_BYTES / sizeof(T), Square::THREADS, BLOCKS_PER_SM, sizeof(typename Square::Stage)});
}

} // namespace

void add_narrow_mma(PlanList &list, const Family &family) {
    NarrowFormats::for_each([&](auto element) {
        using T = decltype(element);
        add_tiled(list, family, tensor_facts(PRECISION<T>), {50, 100, 200, 300, 400},
                  {kernel<T, OnTensorCores, 128, 64, 32, 1>(), kernel<T, OnTensorCores, 64, 32, 32, 3>(),
                   kernel<T, OnTensorCores, 32, 16, 16, 4>()});
    });
    ByteFormats::for_each([&](auto element) {
        using T = decltype(element);
        add_tiled(list, family, tensor_facts(IS_FP8<T> ? TILEMARK_F16 : PRECISION<T>), {100, 200, 400},
                  {kernel<T, OnTensorCores, 64, 32, 16, 2>()});
    });
}

void add_widened(PlanList &list) {
    static const Family family{"widened", TILEMARK_GEMM};
    add_tiled(list, family, {"", {}, {TILEMARK_UNIT_CORES, 1}}, {100, 200},
              {kernel<BFloat, OnCores, 64, 32, 32, 2>(), kernel<Tf32, OnCores, 64, 32, 32, 2>()});
}

} // namespace tilemark
