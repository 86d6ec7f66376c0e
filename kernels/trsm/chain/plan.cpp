// The plans of `chain`, and their cost model.
#include "trsm/chain/plan.hpp"

#include "core/lanes.hpp"

#include <cstdio>

namespace tilemark::chain {
namespace {

// The most warps in a block, for each of a kernel's plans.
constexpr Lanes WARPS = {2, 4, 8, 16};

struct ChainCost {
    DeviceCost device;
    Constant solve, subtract; // For a warp alone: its diagonal tile, and the share of a link above.
    // What a link takes from a busy multiprocessor: for each link above, and to be loaded, solved and stored.
    Constant busy_subtract, busy_link;
    Constant busy_receive, busy_block; // And a block: for each link above it, and to start.
    Constant start, memory;
    Constant lifetime;  // The share of their own steps that blocks add when they must wait for room.
    Constant crowding;  // The share of `busy_subtract` by which each resident warp delays a step.
    Constant hand_over; // From one block to the next.
    Constant clearing;  // Of the mailbox.

    ChainCost(PlanList &list, const std::string &name)
        : device(list), solve(list.constant(name + ".solve_us")),
          subtract(list.constant(name + ".subtract_us")),
          busy_subtract(list.constant(name + ".busy_subtract_us")),
          busy_link(list.constant(name + ".busy_link_us")),
          busy_receive(list.constant(name + ".busy_receive_us")),
          busy_block(list.constant(name + ".busy_block_us")), start(list.constant(name + ".start_us")),
          memory(list.constant(name + ".memory_factor")), lifetime(list.constant(name + ".lifetime_factor")),
          crowding(list.constant(name + ".crowding_factor")),
          hand_over(list.constant(name + ".hand_over_us")), clearing(list.constant("chain.clearing_us")) {}
};

int steps_over(int length, int step) { return length / step + (length % step != 0); }

// A kernel's plans, which are predicted together.
class ChainSeries final : public Series {
public:
    Kernel kernel;
    std::unique_ptr<const ChainCost> cost;

    Choice fastest(const Signature &trsm, Planner &planner, double to_beat_us) const override {
        Choice best{nullptr, to_beat_us};
        take_fastest(best, times_us(trsm, planner), [&](int lane) { return plans[lane].get(); });
        return best;
    }

    // The path down one panel and the work of all panels overlap.
    Lanes times_us(const Signature &trsm, const Planner &planner) const {
        const auto value = [&](Constant which) { return static_cast<float>(planner[which]); };
        const float launch = cost->device.launch_us(planner), byte = cost->device.memory_us(1, planner);
        const float links = std::max(steps_over(trsm.k, kernel.rows), 1), most_warps = kernel.most_warps;
        const float panels = double{1} * steps_over(trsm.n, kernel.width) * trsm.batch;
        const Lanes warps = least(WARPS, in_each(links)), groups = rounded_up(links / warps);
        const Lanes turns = rounded_up(panels * groups / static_cast<float>(planner.device.multiprocessors));

        const Lanes crowd = value(cost->crowding) * least(turns * warps, in_each(most_warps));
        const Lanes step = greatest(in_each(planner[cost->subtract]), crowd * value(cost->busy_subtract));
        const Lanes later_waves = greatest(rounded_up(turns * warps / most_warps) - 1, Lanes{});
        const Lanes block = (links + warps - 2) / 2 * step + warps * value(cost->solve);
        const Lanes path = value(cost->start) + links * value(cost->solve) + (links - 1) * step +
                           (groups - 1) * value(cost->hand_over) +
                           later_waves * value(cost->lifetime) * block;

        const float panel = links * ((links - 1) / 2 * value(cost->busy_subtract) + value(cost->busy_link));
        const Lanes busy_block =
            panel / groups + value(cost->busy_block) + (links - warps) / 2 * value(cost->busy_receive);
        const Lanes busy =
            overlapped(turns * busy_block, in_each(planner[cost->memory] *
                                                   cost->device.cold_memory_us(trsm_bytes(trsm), planner)));
        const float mail = value(cost->clearing) + byte * static_cast<float>(result_bytes(trsm));
        const Lanes time_us = launch + (groups > 1 ? in_each(mail) : Lanes{}) + overlapped(path, busy);

        const Lanes shared_bytes =
            static_cast<float>(kernel.block_bytes) + WARPS * static_cast<float>(kernel.warp_bytes);
        const LaneMask fits = (WARPS <= most_warps) &
                              (shared_bytes <= static_cast<float>(planner.device.shared_bytes)) &
                              (panels * groups < 0x1.fp30F);
        return fits ? time_us : in_each(INFINITY);
    }
};

class ChainPlan final : public Plan {
public:
    ChainPlan(PlanFacts own, const ChainSeries &among, int own_lane)
        : Plan(std::move(own)), series(among), kernel(among.kernel), lane(own_lane) {}

    const char *declines(const Signature &trsm, const tilemark_device & /*device*/) const override {
        const Partition partition = partition_of(trsm);
        const bool fits =
            !trsm.has_product() || static_cast<double>(partition.panels) * partition.groups <= INT_MAX;
        return fits ? nullptr : "would need more blocks than a grid holds";
    }

    double predict_us(const Signature &trsm, Planner &planner, double /*to_beat_us*/) const override {
        return series.times_us(trsm, planner)[lane];
    }

    size_t workspace(const Signature &trsm, Planner & /*planner*/) const override {
        const Partition partition = partition_of(trsm);
        if (!trsm.has_product() || partition.groups == 1)
            return 0;
        return TICKET_BYTES +
               FORMATS[input].bytes * partition.panels * kernel.width * partition.links * kernel.rows;
    }

    const char *run(const Problem &trsm, const tilemark_call &call, Planner &planner) const override {
        const Partition partition = partition_of(trsm.signature);
        return kernel.launch(call, trsm, partition, kernel.block_bytes + partition.warps * kernel.warp_bytes,
                             workspace(trsm.signature, planner));
    }

    void describe(const Signature &trsm, Planner & /*planner*/, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel, "chain %dx%d",
                      kernel.rows * partition_of(trsm).warps, kernel.width);
    }

private:
    Partition partition_of(const Signature &trsm) const {
        const int links = steps_over(trsm.m, kernel.rows), panels = steps_over(trsm.n, kernel.width);
        const int warps = std::clamp(links, 1, static_cast<int>(WARPS[lane]));
        return {links,   warps,  steps_over(links, warps), panels, int64_t{panels} * trsm.batch,
                nullptr, nullptr};
    }

    const ChainSeries &series;
    const Kernel &kernel;
    int lane;
};

} // namespace

void add_plans(PlanList &list, const Family &family, std::initializer_list<Kernel> kernels) {
    for (const Kernel &kernel : kernels) {
        auto &series = list.begin_series<ChainSeries>(family);
        const std::string name = list.prefix(kernel.input) + "." + size_name({kernel.rows, kernel.width});
        series.kernel = kernel;
        series.cost = std::make_unique<ChainCost>(list, name);
        for (int lane = 0; lane < LANES && static_cast<int>(WARPS[lane]) <= kernel.most_warps; lane++) {
            const auto warps = static_cast<int>(WARPS[lane]);
            list.add<ChainPlan>(PlanFacts{name + ".warps" + std::to_string(warps),
                                          kernel.input,
                                          {TILEMARK_UNIT_CORES, 1},
                                          EVERY_GPU,
                                          kernel.block_bytes + warps * kernel.warp_bytes,
                                          kernel.rows,
                                          kernel.width,
                                          kernel.rows},
                                series, lane);
        }
    }
}

} // namespace tilemark::chain
