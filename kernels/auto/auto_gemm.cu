// `auto` for GEMM: whichever of our kernels the cost models expect to be fastest on this shape and device.
#include "auto/gemm.cuh"
#include "common/family.cuh"

namespace tilemark {
namespace {

constexpr const char *SUMMARY = "the fastest of our products for the case; any size, any GPU";

BestGemm best_gemm(const tilemark_call *call) { return {gemm_of<float>(*call->problem), *call->device}; }

tilemark_variant gemm_row() {
    tilemark_variant row =
        variant_row("auto", TILEMARK_GEMM, SUMMARY, [](const tilemark_call *call, tilemark_choice *choice) {
            const BestGemm best = best_gemm(call);
            best.describe(choice);
            return best.run(*call);
        });
    row.workspace = [](const tilemark_call *call) { return best_gemm(call).workspace(); };
    return row;
}

} // namespace

variant_list auto_gemm_variants() {
    static const tilemark_variant row = gemm_row();
    return {&row, 1};
}

} // namespace tilemark
