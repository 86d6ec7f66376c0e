// `chain`: TRSM in one launch, by substitution on CUDA cores. Its kernels, and their launch.
#include "trsm/chain/chain.hpp"

#include "trsm/chain/kernel.cuh"
#include "trsm/chain/zero.cuh"

namespace tilemark {
namespace {

using namespace chain;

template <class Link>
const char *launch_chain(const tilemark_call &call, const Problem &problem, Partition partition,
                         size_t shared_bytes, size_t mail_bytes) {
    const auto trsm = trsm_of<typename Link::T>(problem);
    if (!problem.signature.has_product())
        return solve_to_zero(call, trsm);
    if (partition.groups > 1) {
        partition.ticket = static_cast<unsigned *>(call.workspace);
        partition.mail = static_cast<float *>(call.workspace) + TICKET_BYTES / sizeof(float);
        if (const char *failure = fill_bytes(call, call.workspace, UNSENT_BYTE, mail_bytes))
            return failure;
    }
    const LaunchShape shape{dim3(partition.panels * partition.groups), dim3(32 * partition.warps),
                            shared_bytes, Start::EARLY};
    return launch(call, solve_chain<Link>, spread_out(shape, *call.device), trsm.as_lower(), partition);
}

// For links of that many rows and right-hand sides.
template <class T, int ROWS, int WIDTH>
Kernel kernel() {
    using Link = LinkShape<T, ROWS, WIDTH>;
    return {PRECISION<T>,
            ROWS,
            WIDTH,
            Link::MAX_WARPS,
            offsetof(Shared<Link>, triangle),
            sizeof(WarpTiles<Link>),
            launch_chain<Link>};
}

} // namespace

void add_chain(PlanList &list) {
    static const Family family{"chain", TILEMARK_TRSM, "substitution in one launch, on CUDA cores; any size"};
    using C32 = Complex<float>;
    using C64 = Complex<double>;
    add_plans(list, family,
              {kernel<float, 32, 32>(), kernel<float, 32, 16>(), kernel<float, 32, 8>(),
               kernel<float, 32, 4>(), kernel<double, 32, 32>(), kernel<double, 32, 16>(),
               kernel<double, 32, 8>(), kernel<double, 16, 16>(), kernel<double, 16, 4>(),
               kernel<C32, 16, 32>(), kernel<C32, 16, 16>(), kernel<C32, 16, 4>(), kernel<C64, 16, 16>(),
               kernel<C64, 16, 4>()});
}

} // namespace tilemark
