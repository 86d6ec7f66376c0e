// `tensor`: GEMM in the precisions that tensor cores multiply as they are.
#include "auto/best_gemm.cuh"
#include "common/family.cuh"
#include "tensor/wgmma.cuh"

namespace tilemark {
namespace {

using TensorElements = Elements<double, Complex<double>, Tf32, Half, BFloat>;

const char *accepts(const tilemark_call *call) {
    return call->problem->precision == TILEMARK_F16 || usable_architecture(*call->device) >= 80
               ? nullptr
               : "needs sm_80 or later in every precision but f16";
}

// In the narrow types, all that `auto` can choose from here is ours.
size_t workspace(const tilemark_call *call) {
    return TensorElements::dispatch(call->problem->precision, [&](auto element) {
        using T = decltype(element);
        if constexpr (IS_NARROW<T>)
            return BestGemm<T>(gemm_of<T>(*call->problem), *call->device).workspace();
        else
            return tiled_workspace(tensor_family(element), *call);
    });
}

const char *run(const tilemark_call *call, tilemark_choice *choice) {
    return TensorElements::dispatch(call->problem->precision, [&](auto element) {
        using T = decltype(element);
        if constexpr (IS_NARROW<T>) {
            const BestGemm<T> best(gemm_of<T>(*call->problem), *call->device);
            best.describe(choice);
            return best.run(*call);
        } else {
            return run_tiled(tensor_family(element), *call, choice);
        }
    });
}

} // namespace

variant_list tensor_variants() {
    static const tilemark_variant row = [] {
        tilemark_variant made = batched_row<TensorElements>(
            "tensor", TILEMARK_GEMM,
            "native products on tensor cores; any size, sm_80 and later (f16: sm_75)", run);
        made.accepts = accepts;
        made.workspace = workspace;
        made.arithmetic = NARROW_ARITHMETIC<Half>;
        made.tile_m = tensor::WGMMA_ROWS;
        made.tile_n = tensor::WGMMA_COLUMNS;
        made.tile_k = 64;
        made.shared_bytes = tensor::WGMMA_SHARED_BYTES;
        return made;
    }();
    return {&row, 1};
}

} // namespace tilemark
