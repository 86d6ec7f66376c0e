// `auto` for GEMM: whichever of our kernels the cost models expect to be fastest on this shape and device.
#include "auto/best_gemm.cuh"
#include "common/family.cuh"

namespace tilemark {
namespace {

constexpr const char *SUMMARY = "the fastest of our products for the case; any size, any GPU";

// Returns use(the plan for the call).
template <class Use>
auto with_best(const tilemark_call *call, Use use) {
    return AllElements::dispatch(call->problem->precision, [&](auto value) {
        return use(BestGemm(gemm_of<decltype(value)>(*call->problem), *call->device));
    });
}

const char *run(const tilemark_call *call, tilemark_choice *choice) {
    return with_best(call, [&](const auto &best) {
        best.describe(choice);
        return best.run(*call);
    });
}

tilemark_variant gemm_row() {
    tilemark_variant row = batched_row<AllElements>("auto", TILEMARK_GEMM, SUMMARY, run);
    row.workspace = [](const tilemark_call *call) {
        return with_best(call, [](const auto &best) { return best.workspace(); });
    };
    return row;
}

} // namespace

variant_list auto_gemm_variants() {
    static const tilemark_variant row = gemm_row();
    return {&row, 1};
}

} // namespace tilemark
