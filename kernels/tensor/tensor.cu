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

template <class T>
struct InDoubles : BestTiled<T, tensor_family> {
    using BestTiled<T, tensor_family>::BestTiled;
};

// Wherever this variant takes a narrow type, all of `auto`'s kernels for it use tensor cores.
template <class T>
using Tensor = std::conditional_t<IS_NARROW<T>, BestGemm<T>, InDoubles<T>>;

} // namespace

variant_list tensor_variants() {
    static const tilemark_variant row = [] {
        tilemark_variant made = planned_row<TensorElements, Tensor>(
            "tensor", TILEMARK_GEMM,
            "native products on tensor cores; any size, sm_80 and later (f16: sm_75)");
        made.accepts = accepts;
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
