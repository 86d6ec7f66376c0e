// `auto`: whichever of our kernels the cost models expect to be fastest on this shape and device.
#include "auto/best_gemm.cuh"
#include "chain/small.cuh"
#include "recursive/recursive.cuh"

namespace tilemark {
namespace {

template <class T>
using BestSolve = FasterOf<BestChain<T>, Recursive<T>>;

} // namespace

variant_list auto_variants() {
    static const tilemark_variant rows[] = {
        planned_row<AllElements, BestGemm>("auto", TILEMARK_GEMM,
                                           "the fastest of our products for the case; any size, any GPU"),
        planned_row<BlasElements, BestSolve>("auto", TILEMARK_TRSM,
                                             "the fastest of our solves for the case; any size, any GPU")};
    return {rows, std::size(rows)};
}

} // namespace tilemark
