// `chain`: TRSM in one launch, by substitution on CUDA cores. Its shapes, their costs, and the launch.
#include "chain/chain.cuh"

#include "chain/kernel.cuh"
#include "chain/zero.cuh"

#include <climits>

namespace tilemark {
namespace {

using namespace chain;

constexpr size_t TICKET_BYTES = 256;

// What a link costs. See common/cost.cuh.
struct LinkCost {
    double solve_us, subtract_us; // For a warp alone.
    // What it takes from a busy multiprocessor: for each link above, and to be loaded, solved and stored.
    double busy_subtract_us, share_us;
};

template <class T>
struct Kernel {
    void (*entry)(Trsm<T>, Layout);
    int rows, width, max_warps;
    size_t block_bytes, warp_bytes; // Of shared memory.
    LinkCost cost;
};

template <class T, int ROWS, int WIDTH>
constexpr Kernel<T> kernel_row(LinkCost cost) {
    using Link = LinkShape<T, ROWS, WIDTH>;
    return {solve_chain<Link>,       ROWS, WIDTH, Link::MAX_WARPS, offsetof(Shared<Link>, triangle),
            sizeof(WarpTiles<Link>), cost};
}

using C32 = Complex<float>;
using C64 = Complex<double>;

template <class T>
struct Table;

template <>
struct Table<float> {
    static constexpr Kernel<float> KERNELS[] = {
        kernel_row<float, 32, 4>({0.77, 0.264, 0.113, 0.363}),
        kernel_row<float, 32, 8>({0.808, 0.357, 0.153, 0.378}),
        kernel_row<float, 32, 16>({1.01, 0.473, 0.203, 0.463}),
        kernel_row<float, 32, 32>({1.29, 0.645, 0.277, 0.658}),
    };
};

template <>
struct Table<double> {
    static constexpr Kernel<double> KERNELS[] = {
        kernel_row<double, 16, 4>({0.372, 0.141, 0.0717, 0.213}),
        kernel_row<double, 16, 16>({0.481, 0.499, 0.161, 0.263}),
        kernel_row<double, 32, 8>({0.966, 0.838, 0.334, 0.774}),
        kernel_row<double, 32, 16>({1.18, 1.34, 0.512, 0.875}),
        kernel_row<double, 32, 32>({1.61, 1.88, 0.736, 1.1}),
    };
};

template <>
struct Table<C32> {
    static constexpr Kernel<C32> KERNELS[] = {
        kernel_row<C32, 16, 4>({0.556, 0.156, 0.0734, 0.295}),
        kernel_row<C32, 16, 16>({0.899, 0.499, 0.196, 0.353}),
        kernel_row<C32, 16, 32>({1.09, 0.962, 0.326, 0.445}),
    };
};

template <>
struct Table<C64> {
    static constexpr Kernel<C64> KERNELS[] = {
        kernel_row<C64, 16, 4>({1.0, 0.196, 0.138, 0.515}),
        kernel_row<C64, 16, 16>({0.922, 1.53, 0.486, 0.845}),
    };
};

template <class T>
ChainPlan plan_of(int index, int warps) {
    const Kernel<T> &kernel = Table<T>::KERNELS[index];
    return {index, kernel.rows, kernel.width, warps, kernel.block_bytes + warps * kernel.warp_bytes};
}

template <class T>
Layout layout_of(const ChainPlan &plan, const Trsm<T> &trsm) {
    const int links = ceil_div(trsm.order, plan.rows), panels = ceil_div(trsm.n, plan.width);
    return {links,   plan.warps, ceil_div(links, plan.warps), panels, int64_t{panels} * trsm.batch,
            nullptr, nullptr};
}

} // namespace

template <class T>
std::vector<ChainPlan> Chain<T>::plans() {
    std::vector<ChainPlan> all;
    for (int index = 0; index < static_cast<int>(std::size(Table<T>::KERNELS)); index++)
        for (int warps = 2; warps <= Table<T>::KERNELS[index].max_warps; warps *= 2)
            all.push_back(plan_of<T>(index, warps));
    return all;
}

template <class T>
Chain<T>::Chain(const Trsm<T> &solve, const tilemark_device &device) : trsm(solve), plan(plan_of<T>(0, 1)) {
    if (trsm.empty()) {
        predicted_us = 0;
        return;
    }
    for (const ChainPlan &listed : plans()) {
        Chain other(trsm, plan_of<T>(listed.kernel, least(listed.warps, ceil_div(trsm.order, listed.rows))));
        other.predicted_us = other.fits(device) ? other.predict_us(device) : INFINITY;
        if (other.predicted_us < predicted_us)
            *this = other;
    }
}

template <class T>
bool Chain<T>::fits(const tilemark_device &device) const {
    const Layout layout = layout_of(plan, trsm);
    return plan.shared_bytes <= device.shared_bytes && layout.panels * layout.groups <= INT_MAX;
}

// The path down one panel and the work of all panels overlap.
template <class T>
double Chain<T>::predict_us(const tilemark_device &device) const {
    constexpr double START_US = 0.905, HAND_OVER_US = 0.628, CLEARING_US = 2.02, CROWDING_PER_WARP = 0.45;
    const Kernel<T> &kernel = Table<T>::KERNELS[plan.kernel];
    const LinkCost &cost = kernel.cost;
    const Layout layout = layout_of(plan, trsm);
    const double links = layout.links, blocks = static_cast<double>(layout.panels) * layout.groups;
    const double turns = std::ceil(blocks / device.multiprocessors);

    const double crowd = CROWDING_PER_WARP * least<double>(turns * plan.warps, kernel.max_warps);
    const double path_us = START_US + links * cost.solve_us +
                           (links - 1) * greatest(cost.subtract_us, crowd * cost.busy_subtract_us) +
                           (layout.groups - 1) * HAND_OVER_US;
    const double panel_us = links * ((links - 1) / 2 * cost.busy_subtract_us + cost.share_us);
    const double busy_us = overlapped(turns * panel_us / layout.groups, memory_us(trsm_bytes(trsm), device));
    const double mail_us =
        layout.groups == 1 ? 0 : CLEARING_US + memory_us(static_cast<double>(workspace()), device);
    return LAUNCH_US + mail_us + overlapped(path_us, busy_us);
}

template <class T>
size_t Chain<T>::workspace() const {
    const Layout layout = layout_of(plan, trsm);
    return layout.groups <= 1 || trsm.alpha == 0
               ? 0
               : TICKET_BYTES + sizeof(T) * layout.panels * plan.width * layout.links * plan.rows;
}

template <class T>
const char *Chain<T>::run(const tilemark_call &call) const {
    if (trsm.empty() || trsm.alpha == 0)
        return solve_to_zero(call, trsm);

    Layout layout = layout_of(plan, trsm);
    if (layout.groups > 1) {
        layout.ticket = static_cast<unsigned *>(call.workspace);
        layout.mail = static_cast<float *>(call.workspace) + TICKET_BYTES / sizeof(float);
        if (const char *failure = fill_bytes(call, call.workspace, UNSENT_BYTE, workspace()))
            return failure;
    }
    const LaunchShape shape{dim3(layout.panels * layout.groups), dim3(32 * plan.warps), plan.shared_bytes,
                            Start::EARLY};
    return launch(call, Table<T>::KERNELS[plan.kernel].entry, spread_out(shape, *call.device),
                  trsm.as_lower(), layout);
}

template <class T>
void Chain<T>::describe(tilemark_choice *choice) const {
    std::snprintf(choice->kernel, sizeof choice->kernel, "chain %dx%d", plan.rows * plan.warps, plan.width);
    choice->arithmetic = {TILEMARK_UNIT_CORES, 1};
}

template class Chain<float>;
template class Chain<double>;
template class Chain<C32>;
template class Chain<C64>;

variant_list chain_variants() {
    static const tilemark_variant row = [] {
        tilemark_variant made = planned_row<BlasElements, Chain>(
            "chain", TILEMARK_TRSM, "substitution in one launch, on CUDA cores; any size");
        const ChainPlan typical = plan_of<float>(std::size(Table<float>::KERNELS) - 1, 4);
        made.tile_m = made.tile_k = typical.rows;
        made.tile_n = typical.width;
        made.shared_bytes = typical.shared_bytes;
        return made;
    }();
    return {&row, 1};
}

} // namespace tilemark
