// `auto` for TRSM: whichever of our kernels the cost models expect to be fastest on this shape and device.
#include "chain/small.cuh"
#include "recursive/recursive.cuh"

namespace tilemark {
namespace {

template <class T>
using BestSolve = FasterOf<BestChain<T>, Recursive<T>>;

} // namespace

variant_list auto_trsm_variants() {
    static const tilemark_variant row =
        solver_row<BestSolve>("auto", "the fastest of our solves for the case; any size, any GPU");
    return {&row, 1};
}

} // namespace tilemark
