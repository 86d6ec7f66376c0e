// `split.mma`: FP32 GEMM as three TF32 products, split in registers. One launch, on sm_80 and later.
#include "core/tf32.cuh"
#include "gemm/split/split.hpp"
#include "gemm/tiled/kernel.cuh"

namespace tilemark {
namespace {

// Tensor cores truncate as they add, so their sums span only 16 values of k; CUDA cores add those up.
//
// Which line and which k a fragment's slot stands for is ours to choose. The choice here lets one vector
// load from shared memory fill several fragments, and leaves the results where a Seat expects them.
struct SplitProduct {
    static constexpr int SPAN = 16, HALVES = SPAN / 8;

    // A value outside the pieces' range makes a sum non-finite. Then CUDA cores compute the tile again.
    template <class Shape>
    static __device__ __forceinline__ void sum(const Gemm<float> &gemm, typename Shape::Accumulators &sums) {
        const Seat<Shape> seat;
        sum_stages<Shape>(gemm, sums, [&](const typename Shape::Stage &stage) { add(stage, seat, sums); });
        if (__syncthreads_or(!all_finite(sums)))
            CoreProduct<1>::sum<Shape>(gemm, sums);
    }

    template <class Shape>
    static __device__ __forceinline__ void add(const typename Shape::Stage &stage, const Seat<Shape> &seat,
                                               typename Shape::Accumulators &sums) {
        constexpr int B_TILES = Shape::WARP_N / 8;
        static_assert(B_TILES <= 4 && Shape::WARP_DEPTH % SPAN == 0);
#pragma unroll 1
        for (int span = 0; span < Shape::WARP_DEPTH; span += SPAN) {
            const auto k_of = [&](int slot) {
                return seat.first_k() + span + slot / 2 * 8 + 2 * seat.t + slot % 2;
            };
            Pieces<2> b[B_TILES][HALVES];
#pragma unroll
            for (int slot = 0; slot < 2 * HALVES; slot++) {
                const auto values =
                    load_vector<B_TILES>(&stage.b.at[k_of(slot)][seat.warp_column + B_TILES * seat.g]);
#pragma unroll
                for (int tile = 0; tile < B_TILES; tile++)
                    b[tile][slot / 2].set(slot % 2, values[tile]);
            }
#pragma unroll
            for (int i = 0; i < Shape::ROWS; i += 4) {
                Pieces<4> a[2][HALVES];
#pragma unroll
                for (int slot = 0; slot < 2 * HALVES; slot++) {
                    const auto values = load_vector<4>(&stage.a.at[k_of(slot)][seat.row(i)]);
#pragma unroll
                    for (int row = 0; row < 4; row++)
                        a[row / 2][slot / 2].set(2 * (slot % 2) + row % 2, values[row]);
                }
                add_rows(a[0], b, sums.at[i], sums.at[i + 1]);
                add_rows(a[1], b, sums.at[i + 2], sums.at[i + 3]);
            }
        }
    }

    // The small cross terms go first, while the sum is still small enough to keep their bits.
    template <int B_TILES>
    static __device__ __forceinline__ void
    add_rows(const Pieces<4> (&a)[HALVES], const Pieces<2> (&b)[B_TILES][HALVES], float (&upper)[2 * B_TILES],
             float (&lower)[2 * B_TILES]) {
        float parts[B_TILES][4] = {};
#pragma unroll
        for (int term = 0; term < 3 * HALVES; term++) {
            const int half = term % HALVES, kind = term / HALVES;
#pragma unroll
            for (int tile = 0; tile < B_TILES; tile++)
                mma_tf32(parts[tile], kind == 0 ? a[half].low : a[half].high,
                         kind == 1 ? b[tile][half].low : b[tile][half].high);
        }
#pragma unroll
        for (int j = 0; j < 2 * B_TILES; j++) {
            upper[j] = fmaf(parts[j % B_TILES][j / B_TILES], UNLIFT_PRODUCT, upper[j]);
            lower[j] = fmaf(parts[j % B_TILES][2 + j / B_TILES], UNLIFT_PRODUCT, lower[j]);
        }
    }
};

} // namespace

void add_split_mma(PlanList &list) {
    static const Family family{"split.mma", TILEMARK_GEMM,
                               "three TF32 products, split in registers; any size, sm_80 and later"};
    PlanFacts common{"", {}, {TILEMARK_UNIT_TENSOR_TF32, 3}, FROM_SM_80};
    common.needs_fast_tensor_cores = true;
    add_tiled(list, family, common, {100, 200},
              {
                  tiled_kernel<float, SplitProduct, Size<128, 64, 32>, Size<64, 32, 32>, 3, 2>(),
                  tiled_kernel<float, SplitProduct, Size<64, 64, 32>, Size<32, 32, 32>, 3, 3>(),
                  tiled_kernel<float, SplitProduct, Size<32, 32, 64>, Size<32, 16, 16>, 3, 2>(),
                  tiled_kernel<float, SplitProduct, Size<32, 16, 128>, Size<32, 16, 16>, 2, 2>(),
                  tiled_kernel<float, SplitProduct, Size<128, 16, 32>, Size<32, 16, 16>, 3, 2>(),
              });
}

} // namespace tilemark
