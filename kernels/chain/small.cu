// `chain.small`: TRSM with whole triangles in shared memory. How a batch is dealt out, and at what cost.
#include "chain/small.cuh"

#include "chain/small_kernel.cuh"
#include "chain/zero.cuh"

#include <climits>

namespace tilemark {
namespace {

using namespace small_chain;

constexpr int MIN_THREADS = 128; // With fewer right-hand sides than this, the rest help to copy.
constexpr int MAX_ORDER = 256;

// See common/cost.cuh.
struct Cost {
    double tile_us;      // For a warp alone to use a tile of the triangle.
    double busy_tile_us; // What that takes from a busy multiprocessor.
    double copy_ns;      // And what moving one value does.
};

// clang-format off
template <class T> constexpr Cost COST{};
template <> constexpr Cost COST<float>           = {0.101, 0.0128, 0.12};
template <> constexpr Cost COST<double>          = {0.131, 0.042, 0.135};
template <> constexpr Cost COST<Complex<float>>  = {0.185, 0.049, 0.177};
template <> constexpr Cost COST<Complex<double>> = {0.408, 0.0535, 0.363};
// clang-format on

struct Shape {
    Layout layout;
    int threads;
    int64_t blocks;
    size_t shared_bytes;
};

template <class T>
Shape shape_of(const SmallChainPlan &plan, const Trsm<T> &trsm) {
    Layout layout{};
    layout.order = trsm.order;
    layout.panels = ceil_div(trsm.n, plan.sides);
    const int width = ceil_div(trsm.n, layout.panels), entries = least(plan.sides / width, trsm.batch);
    const int threads = greatest(round_up(entries * width, 32), MIN_THREADS);
    layout.width = width;
    layout.entries = entries;

    // Odd pitches, in vectors and in values, keep neighbouring triangles and sides in different banks.
    layout.steps = ceil_div(trsm.order, STEP);
    layout.padding = STEP * layout.steps - trsm.order;
    layout.triangle_pitch = layout.steps * (layout.steps + 1) / 2 * TILE + PER_VECTOR<T>;
    layout.side_pitch = trsm.order | 1;

    const bool by_columns = trsm.b.column_major();
    layout.triangle_teams = {threads / 32, entries};
    layout.side_team_size = least(by_columns ? trsm.order : width, threads);
    layout.side_teams = {threads / layout.side_team_size.value, entries};
    layout.lines_in_part = ceil_div(by_columns ? width : trsm.order, layout.side_teams.parts);
    return {layout, threads, int64_t{layout.panels} * ceil_div(trsm.batch, entries),
            sizeof(T) * entries * (layout.triangle_pitch + width * layout.side_pitch)};
}

} // namespace

template <class T>
std::vector<SmallChainPlan> SmallChain<T>::plans() {
    return {{256}, {192}, {128}, {64}, {32}, {16}, {8}, {4}, {2}, {1}};
}

template <class T>
SmallChain<T>::SmallChain(const Trsm<T> &solve, const tilemark_device &device) : trsm(solve) {
    for (const SmallChainPlan &listed : plans()) {
        SmallChain other(trsm, listed);
        other.predicted_us = other.fits(device) ? other.predict_us(device) : INFINITY;
        if (other.predicted_us < predicted_us)
            *this = other;
    }
}

template <class T>
bool SmallChain<T>::fits(const tilemark_device &device) const {
    if (trsm.empty() || trsm.order > MAX_ORDER)
        return trsm.empty();
    const Shape shape = shape_of(plan, trsm);
    return shape.shared_bytes <= device.shared_bytes && shape.blocks <= INT_MAX;
}

// A block copies, solves and copies back in turn, so these overlap only as far as blocks share a
// multiprocessor.
template <class T>
double SmallChain<T>::predict_us(const tilemark_device &device) const {
    constexpr double START_US = 1.71, COPY_ROUND_US = 0.0111, RAGGED_COPY_FACTOR = 1.35,
                     LONE_BLOCK_LOSS = 0.204;
    if (trsm.empty())
        return 0;
    const auto [layout, threads, blocks, shared_bytes] = shape_of(plan, trsm);
    const double turns = std::ceil(static_cast<double>(blocks) / device.multiprocessors);
    const double resident =
        least<size_t>(device.shared_bytes / shared_bytes, BLOCKS<T> * MAX_THREADS / threads);
    const int sides = layout.entries * layout.width.value, warps = ceil_div(sides, 32);
    const double tiles = trsm.order * (trsm.order + STEP) / (2.0 * TILE);
    const double values = layout.entries * layout.triangle_pitch + 2 * sides * trsm.order;

    const double block_us = START_US + tiles * COST<T>.tile_us + values / threads * COPY_ROUND_US;
    const double copy_us = values * COST<T>.copy_ns / 1000 * (layout.padding == 0 ? 1 : RAGGED_COPY_FACTOR);
    const double work_us = overlapped(std::ceil(turns / resident) * block_us,
                                      turns * (warps * tiles * COST<T>.busy_tile_us + copy_us));
    return LAUNCH_US +
           (1 + LONE_BLOCK_LOSS / resident) * overlapped(work_us, memory_us(trsm_bytes(trsm), device));
}

template <class T>
const char *SmallChain<T>::run(const tilemark_call &call) const {
    if (trsm.empty() || trsm.alpha == 0)
        return chain::solve_to_zero(call, trsm);
    const auto [layout, threads, blocks, shared_bytes] = shape_of(plan, trsm);
    const LaunchShape shape{dim3(blocks), dim3(threads), shared_bytes, Start::EARLY};
    return launch(call, solve_small<T>, spread_out(shape, *call.device), trsm.as_lower(), layout);
}

template <class T>
void SmallChain<T>::describe(tilemark_choice *choice) const {
    const Layout layout = trsm.empty() ? Layout{} : shape_of(plan, trsm).layout;
    std::snprintf(choice->kernel, sizeof choice->kernel, "chain.small %d of %dx%d", layout.entries,
                  trsm.order, layout.width.value);
    choice->arithmetic = {TILEMARK_UNIT_CORES, 1};
}

template class SmallChain<float>;
template class SmallChain<double>;
template class SmallChain<Complex<float>>;
template class SmallChain<Complex<double>>;

variant_list small_chain_variants() {
    static const tilemark_variant row = [] {
        tilemark_variant made = planned_row<BlasElements, SmallChain>(
            "chain.small", TILEMARK_TRSM,
            "a thread for each right-hand side; triangles that fit in shared memory");
        made.accepts = [](const tilemark_call *call) {
            return with_planner<BlasElements, SmallChain>(*call, [&](const auto &planner) {
                return planner.fits(*call->device) ? nullptr : "the triangle does not fit in shared memory";
            });
        };
        made.tile_m = made.tile_k = STEP;
        made.tile_n = 1;
        return made;
    }();
    return {&row, 1};
}

} // namespace tilemark
