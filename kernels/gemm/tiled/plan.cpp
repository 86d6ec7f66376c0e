// The tiled GEMMs' plans, and the search among them.
#include "gemm/tiled/plan.hpp"

#include "gemm/tiled/cost.hpp"

#include <cstdio>
#include <cstring>
#include <deque>

namespace tilemark {
namespace {

using namespace tiled;

constexpr int WHOLE_K = 0, IN_CLUSTER = -1; // These stand in for a fill.

// Kernels that are predicted together.
struct Group {
    Kernels kernels;
    int count = 0;
    // In the series, each kernel's plan with k whole. One for each fill follows it, and then any for
    // clusters.
    size_t first_plans[LANES] = {};
};

float wanted_blocks(int fill, const tilemark_device &device) {
    const int whole_blocks = fill * device.multiprocessors / 100;
    return whole_blocks;
}

class TiledSeries final : public Series {
public:
    std::deque<Group> groups[2]; // By whether they run the transposed problem. A deque never moves them.
    std::vector<int> fills;
    bool has_clusters = false;
    std::unique_ptr<const KindCost> cost;

    Choice fastest(const Signature &gemm, Planner &planner, double to_beat_us) const override {
        Choice best{nullptr, to_beat_us};
        if (!is_quick_enough(gemm, planner, to_beat_us))
            return best;
        for (const bool transposed : {false, true})
            if (!groups[transposed].empty()) {
                const Work work(transposed ? gemm.transposed() : gemm, *cost, planner);
                for (const Group &group : groups[transposed])
                    improve(best, group, work, planner);
            }
        return best;
    }

private:
    // Whether any kernel would beat that time if it had only to multiply, and wasted no part of a tile.
    bool is_quick_enough(const Signature &gemm, const Planner &planner, double to_beat_us) const {
        const double products =
            double{1} * gemm.m * gemm.n * gemm.k * gemm.batch * planner.per_multiprocessor;
        const Lanes allowed_us = in_each(to_beat_us - cost->device.launch_us(planner));
        for (const Group &group : groups[false]) {
            const Kernels &kernels = group.kernels;
            const Lanes per_step = kernels.m * kernels.n * kernels.depth * kernels.entries;
            if (any(in_each(products) * values_of(kernels.shared_step, planner) < allowed_us * per_step))
                return true;
        }
        return false;
    }

    void improve(Choice &best, const Group &group, const Work &work, const Planner &planner) const {
        const auto may_win = [&](Lanes time_us) { return time_us < static_cast<float>(best.time_us); };
        Estimate estimate(work, group.kernels, planner);
        if (!any(may_win(estimate.floor_us)))
            return;
        estimate.complete();
        take_fastest(best, estimate.whole_us(),
                     [&](int lane) { return plans[group.first_plans[lane]].get(); });
        if (has_clusters && any(estimate.tiling.blocks <= work.multiprocessors / 2))
            take_fastest(best,
                         estimate.cluster_us(estimate.tiling.cluster_steps(planner.device.multiprocessors)),
                         [&](int lane) { return plans[group.first_plans[lane] + 1 + fills.size()].get(); });
        const Lanes split_floor_us = estimate.floor_us + (work.reduction + 2 * work.reduction_split);
        Lanes last_steps = estimate.tiling.steps;
        for (size_t i = 0; i < fills.size() && any(may_win(split_floor_us)); i++) {
            const Lanes steps =
                estimate.tiling.split_steps(wanted_blocks(fills[i], planner.device), work.most_splits);
            if (any(may_win(split_floor_us) & (steps < last_steps)))
                take_fastest(best, estimate.split_us(steps),
                             [&](int lane) { return plans[group.first_plans[lane] + 1 + i].get(); });
            last_steps = steps;
        }
    }
};

class TiledPlan final : public Plan {
public:
    struct Place {
        const TiledSeries &series;
        const Group &group;
        int lane;
        bool transposed;
    };

    TiledPlan(PlanFacts own, const TiledKernel &tiled, const Place &among, int fill_percent)
        : Plan(std::move(own)), kernel(tiled), place(among), fill(fill_percent) {}

    const char *declines(const Signature &gemm, const tilemark_device &device) const override {
        return fill == WHOLE_K || split_of(oriented(gemm), device).count > 1
                   ? nullptr
                   : "k is too short to split, or its tiles fill the GPU";
    }

    double predict_us(const Signature &gemm, Planner &planner, double /*to_beat_us*/) const override {
        const Work work(oriented(gemm), *place.series.cost, planner);
        Estimate estimate(work, place.group.kernels, planner);
        estimate.complete();
        if (fill == WHOLE_K)
            return estimate.whole_us()[place.lane];
        if (fill == IN_CLUSTER)
            return estimate.cluster_us(
                estimate.tiling.cluster_steps(planner.device.multiprocessors))[place.lane];
        return estimate.split_us(
            estimate.tiling.split_steps(wanted_blocks(fill, planner.device), work.most_splits))[place.lane];
    }

    size_t workspace(const Signature &asked, Planner &planner) const override {
        const Signature gemm = oriented(asked);
        return fill == WHOLE_K || fill == IN_CLUSTER
                   ? 0
                   : split_of(gemm, planner.device).count * static_cast<size_t>(partial_bytes(gemm));
    }

    const char *run(const Problem &asked, const tilemark_call &call, Planner &planner) const override {
        const Problem gemm = place.transposed ? asked.transposed() : asked;
        if (gemm.signature.empty())
            return nullptr;
        return kernel.launch(call, gemm, kernel.facts, split_of(gemm.signature, planner.device));
    }

    void describe(const Signature &gemm, Planner &planner, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel,
                      fill == WHOLE_K      ? "%s %dx%d"
                      : fill == IN_CLUSTER ? "%s %dx%d, k/%d in a cluster"
                                           : "%s %dx%d, k/%d",
                      place.series.family->name, tile_m, tile_n,
                      split_of(oriented(gemm), planner.device).count);
    }

private:
    Signature oriented(const Signature &gemm) const { return place.transposed ? gemm.transposed() : gemm; }

    // The depth is the model's, and the count follows from it exactly, so that no split is empty. Past 2^24 a
    // float may have lost the end of k, which must not add a split.
    SplitK split_of(const Signature &gemm, const tilemark_device &device) const {
        if (fill == WHOLE_K)
            return {1, gemm.k};
        const Tiling tiling(gemm.m, gemm.n, gemm.k, gemm.batch, place.group.kernels);
        const int most_splits = Work::most_splits_of(partial_bytes(gemm));
        const float steps =
            (fill == IN_CLUSTER ? tiling.cluster_steps(device.multiprocessors)
                                : tiling.split_steps(wanted_blocks(fill, device), most_splits))[place.lane];
        if (!(steps < tiling.steps[place.lane]))
            return {1, gemm.k};
        const int64_t depth = static_cast<int64_t>(steps * (gemm.k > 1 << 24 ? 1.001F : 1)) * tile_k;
        return {static_cast<int>((gemm.k + depth - 1) / depth), static_cast<int>(depth), fill == IN_CLUSTER};
    }

    TiledKernel kernel;
    Place place;
    int fill;
};

void add_oriented(PlanList &list, TiledSeries &series, PlanFacts own, const TiledKernel &kernel,
                  bool transposed) {
    const TiledFacts &tile = kernel.facts;
    const std::string prefix = list.prefix(kernel.input);
    const std::string name =
        prefix + "." + size_name({tile.m, tile.n, tile.depth}) + (tile.entries > 1 ? ".small" : "");
    std::deque<Group> &groups = series.groups[transposed];
    Group &group = groups.empty() || groups.back().count == LANES ? groups.emplace_back() : groups.back();
    const TiledPlan::Place place{series, group, group.count++, transposed};
    list.begin_cost_group();
    series.cost = std::make_unique<KindCost>(list, prefix + "." + tile.kind);
    group.kernels.set(place.lane, tile, list, name);
    group.first_plans[place.lane] = series.plans.size();

    own.name = name + (transposed ? ".transposed" : "");
    own.input = kernel.input;
    own.shared_bytes = tile.shared_bytes;
    own.tile_m = transposed ? tile.n : tile.m;
    own.tile_n = transposed ? tile.m : tile.n;
    own.tile_k = tile.depth;
    list.add<TiledPlan>(own, kernel, place, WHOLE_K);
    for (const int fill : series.fills) {
        PlanFacts split = own;
        split.name += ".splitk.fill" + std::to_string(fill);
        list.add<TiledPlan>(split, kernel, place, fill);
    }
    if (tile.sums_in_clusters) {
        own.name += ".cluster";
        list.add<TiledPlan>(own, kernel, place, IN_CLUSTER);
    }
}

} // namespace

void add_tiled(PlanList &list, const Family &family, const PlanFacts &common, const std::vector<int> &fills,
               std::initializer_list<TiledKernel> kernels) {
    TiledSeries *series = nullptr;
    const TiledKernel *last = nullptr;
    for (const TiledKernel &kernel : kernels) {
        if (!last || last->input != kernel.input || std::strcmp(last->facts.kind, kernel.facts.kind) != 0) {
            series = &list.begin_series<TiledSeries>(family);
            series->fills = fills;
            series->has_clusters = kernel.facts.sums_in_clusters;
        }
        last = &kernel;
        add_oriented(list, *series, common, kernel, false);
        if (kernel.facts.takes_row_major_c)
            add_oriented(list, *series, common, kernel, true);
    }
}

} // namespace tilemark
