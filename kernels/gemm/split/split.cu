// `split`: FP32 GEMM, real or complex, as three FP16 products. Its plan lays out the workspace and queues the
// passes.
#include "gemm/split/split.hpp"

#include "core/carver.cuh"
#include "core/cost.hpp"
#include "gemm/split/planes.cuh"

#include <cstdio>

namespace tilemark {
namespace {

using namespace split;

constexpr int PACKING_BLOCKS_PER_MULTIPROCESSOR = 16, MAX_STRETCHES = 64;
// Clusters save a launch, so they are used if they give at least a quarter of the blocks that fill the GPU.
// Fewer stretches than a cluster's would say too little of which tiles are hopeless.
constexpr int MOST_CLUSTERED_FILLING = 4 * CLUSTER_STRETCHES;

template <class T>
Planes lay_out(const Signature &gemm, const tilemark_device &device, Carver &carver) {
    Planes planes{};
    planes.k = gemm.k;
    planes.steps = ceil_div(gemm.k, DEPTH);
    const int groups = (ceil_div(gemm.m, SIDE<T>) + ceil_div(gemm.n, SIDE<T>)) * (SIDE<T> / PACKING_LINES);
    const int filling = ceil_div(PACKING_BLOCKS_PER_MULTIPROCESSOR * device.multiprocessors, groups);
    const int wanted = filling <= MOST_CLUSTERED_FILLING ? CLUSTER_STRETCHES : least(filling, MAX_STRETCHES);
    planes.stretch_steps = round_up(ceil_div(planes.steps, wanted), 2);
    planes.stretches = ceil_div(planes.steps, planes.stretch_steps);
    planes.packs_in_clusters = planes.stretches > 1 && planes.stretches <= CLUSTER_STRETCHES;

    const auto operand = [&](int lines) -> PackedOperand {
        const size_t panels = ceil_div(lines, SIDE<T>), padded = panels * SIDE<T>;
        return {static_cast<int>(panels),
                static_cast<int>(padded),
                carver.take<Slab>(panels * planes.steps),
                carver.take<Range>(padded * planes.stretches),
                carver.take<float>(padded),
                carver.take<float>(padded),
                carver.take<float>(padded)};
    };
    planes.a = operand(gemm.m);
    planes.b = operand(gemm.n);
    const size_t tiles = size_t{1} * planes.a.panels * planes.b.panels;
    planes.doubts = carver.take<Doubts>(tiles);
    planes.doubted = carver.take<DoubtedTile>(tiles);
    planes.counters = carver.take<Counters>(1);
    planes.schedule = schedule_of(planes.tiles(), planes.steps, device.multiprocessors);
    planes.partials = carver.take<PartialSums>(planes.schedule.jobs() - planes.schedule.whole_tiles);
    return planes;
}

// It multiplies the entries of a batch one after another, in one workspace.
template <class T>
class SplitPlan final : public Plan {
public:
    SplitPlan(PlanFacts own, PlanList &list)
        : Plan(std::move(own)), cost(list), passes(list.constant(name + ".passes_us")),
          packing_memory(list.constant(name + ".packing_memory_factor")),
          step(list.constant(name + ".step_us")), tile(list.constant(name + ".tile_us")),
          scattered(list.constant(name + ".scattered_us")), memory(list.constant(name + ".memory_factor")) {}

    const char *declines(const Signature &gemm, const tilemark_device & /*device*/) const override {
        return gemm.has_product() ? nullptr : "has nothing to multiply";
    }

    double predict_us(const Signature &gemm, Planner &planner, double /*to_beat_us*/) const override {
        if (declines(gemm, planner.device))
            return INFINITY;
        const double rows = ceil_div(gemm.m, SIDE<T>), columns = ceil_div(gemm.n, SIDE<T>),
                     steps = ceil_div(gemm.k, DEPTH);
        const int wave = planner.device.multiprocessors;
        const TileSchedule schedule =
            schedule_of(static_cast<int>(least(rows * columns, 0x1p30)), static_cast<int>(steps), wave);
        const double turns = ceil_div(schedule.jobs(), wave);
        const double saved_us = planner[step] * (steps - schedule.last_wave_steps(schedule.splits));
        const double tile_us =
            planner[step] * steps + planner[tile] + (gemm.c.has_aligned_columns() ? 0 : planner[scattered]);
        const double product_bytes =
            (rows + columns) * steps * sizeof(Slab) * gemm.batch + result_traffic_bytes(gemm);
        const double time_us = cost.launch_us(planner) + gemm.batch * planner[passes] +
                               planner[packing_memory] * cost.cold_memory_us(operand_bytes(gemm), planner) +
                               overlapped(gemm.batch * (turns * tile_us - saved_us),
                                          planner[memory] * cost.memory_us(product_bytes, planner));
        return keeps_to_workspace_bound(gemm, planner) ? time_us : OVER_BOUND_PENALTY * time_us;
    }

    size_t workspace(const Signature &gemm, Planner &planner) const override {
        Carver counter{nullptr};
        lay_out<T>(gemm, planner.device, counter);
        return counter.used;
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner &planner) const override {
        Carver carver{static_cast<char *>(call.workspace)};
        const Planes planes = lay_out<T>(problem.signature, planner.device, carver);
        const Gemm<T> whole = gemm_of<T>(problem);
        const char *failure = nullptr;
        for (int entry = 0; !failure && entry < whole.batch; entry++) {
            const Gemm<T> gemm = whole.entry(entry);
            failure = pack(call, gemm, planes);
            failure = failure ? failure : multiply(call, gemm, planes);
            failure = failure ? failure : repair(call, gemm, planes);
        }
        return failure;
    }

    void describe(const Signature & /*gemm*/, Planner & /*planner*/, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel, "split");
    }

private:
    // The lines that pad the last panels can take `auto` past its bound when k is very long. The variant
    // must still run such a problem, so the plan does not decline it.
    static constexpr double OVER_BOUND_PENALTY = 1000;
    bool keeps_to_workspace_bound(const Signature &gemm, Planner &planner) const {
        Signature entry = gemm;
        entry.batch = 1;
        return static_cast<double>(workspace(gemm, planner)) <= workspace_allowance(entry);
    }

    DeviceCost cost;
    Constant passes;         // To start an entry's launches.
    Constant packing_memory; // The packing passes read each operand twice and write it once, partly in L2.
    Constant step, tile, scattered, memory; // Of the product.
};

template <class T>
void add_plan(PlanList &list, const Family &family) {
    list.begin_series(family);
    list.add<SplitPlan<T>>(PlanFacts{list.prefix(PRECISION<T>) + "." + size_name({SIDE<T>, SIDE<T>, DEPTH}),
                                     PRECISION<T>,
                                     {TILEMARK_UNIT_TENSOR_F16, 3},
                                     HOPPER_ONLY,
                                     product_shared_bytes(),
                                     SIDE<T>,
                                     SIDE<T>,
                                     DEPTH},
                           list);
}

} // namespace

void add_split(PlanList &list) {
    static const Family family{"split", TILEMARK_GEMM,
                               "three FP16 products on packed operands, guarded; any size, sm_90", true};
    add_plan<float>(list, family);
    add_plan<Complex<float>>(list, family);
}

} // namespace tilemark
