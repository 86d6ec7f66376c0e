// `split`: FP32 GEMM as three FP16 products. Its plan lays out the workspace and queues the passes.
#include "gemm/split/split.hpp"

#include "core/cost.hpp"
#include "gemm/split/planes.cuh"

#include <cstdio>

namespace tilemark {
namespace {

using namespace split;

constexpr int PACKING_BLOCKS_PER_MULTIPROCESSOR = 16, MAX_STRETCHES = 64;

// Hands out aligned parts of the workspace. With no workspace it only counts.
struct Carver {
    char *base;
    size_t used = 0;

    template <class T>
    T *take(size_t count) {
        const size_t start = used;
        used += round_up<size_t>(count * sizeof(T), 256);
        return base ? reinterpret_cast<T *>(base + start) : nullptr;
    }
};

// The operands' sources are left for each entry to set.
Planes lay_out(const Signature &gemm, const tilemark_device &device, Carver &carver) {
    Planes planes{};
    planes.k = gemm.k;
    planes.steps = ceil_div(gemm.k, DEPTH);
    const int groups = (ceil_div(gemm.m, TILE) + ceil_div(gemm.n, TILE)) * (TILE / PACKING_LINES);
    const int wanted = ceil_div(PACKING_BLOCKS_PER_MULTIPROCESSOR * device.multiprocessors, groups);
    planes.stretch_steps = round_up(ceil_div(planes.steps, least(wanted, MAX_STRETCHES)), 2);
    planes.stretches = ceil_div(planes.steps, planes.stretch_steps);

    const auto operand = [&](int lines) -> PackedOperand {
        const size_t own_panels = ceil_div(lines, TILE), padded = own_panels * TILE;
        return {{},
                lines,
                static_cast<int>(own_panels),
                carver.take<Slab>(own_panels * planes.steps),
                carver.take<Range>(padded * planes.stretches),
                carver.take<float>(padded),
                carver.take<float>(padded)};
    };
    planes.a = operand(gemm.m);
    planes.b = operand(gemm.n);
    planes.doubts = carver.take<Doubts>(size_t{1} * planes.a.panels * planes.b.panels);
    planes.tiles_fed = carver.take<unsigned>(1);

    return planes;
}

// It multiplies the entries of a batch one after another, in one workspace.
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
        const double rows = ceil_div(gemm.m, TILE), columns = ceil_div(gemm.n, TILE),
                     steps = ceil_div(gemm.k, DEPTH);
        const double turns = rounded_up(rows * columns * planner.per_multiprocessor);
        const double tile_us =
            planner[step] * steps + planner[tile] + (gemm.c.has_aligned_columns() ? 0 : planner[scattered]);
        const double product_bytes =
            (rows + columns) * steps * sizeof(Slab) * gemm.batch + result_traffic_bytes(gemm);
        return cost.launch_us(planner) + gemm.batch * planner[passes] +
               planner[packing_memory] * cost.cold_memory_us(operand_bytes(gemm), planner) +
               overlapped(gemm.batch * turns * tile_us,
                          planner[memory] * cost.memory_us(product_bytes, planner));
    }

    size_t workspace(const Signature &gemm, Planner &planner) const override {
        Carver counter{nullptr};
        lay_out(gemm, planner.device, counter);
        return counter.used;
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner &planner) const override {
        Carver carver{static_cast<char *>(call.workspace)};
        Planes planes = lay_out(problem.signature, planner.device, carver);
        const Gemm<float> whole = gemm_of<float>(problem);
        const char *failure = nullptr;
        for (int entry = 0; !failure && entry < whole.batch; entry++) {
            const Gemm<float> gemm = whole.entry(entry);
            planes.a.source = gemm.a;
            planes.b.source = gemm.b.transposed();
            failure = pack(call, planes);
            failure = failure ? failure : multiply(call, gemm, planes);
            failure = failure ? failure : repair(call, gemm, planes);
        }
        return failure;
    }

    void describe(const Signature & /*gemm*/, Planner & /*planner*/, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel, "split");
    }

private:
    DeviceCost cost;
    Constant passes;         // To start an entry's four.
    Constant packing_memory; // The packing passes read each operand twice and write it once, partly in L2.
    Constant step, tile, scattered, memory; // Of the product.
};

} // namespace

void add_split(PlanList &list) {
    static const Family family{"split", TILEMARK_GEMM,
                               "three FP16 products on packed operands, guarded; any size, sm_90", true};
    list.begin_series(family);
    list.add<SplitPlan>(PlanFacts{list.prefix(TILEMARK_F32) + "." + size_name({TILE, TILE, DEPTH}),
                                  TILEMARK_F32,
                                  {TILEMARK_UNIT_TENSOR_F16, 3},
                                  HOPPER_ONLY,
                                  product_shared_bytes(),
                                  TILE,
                                  TILE,
                                  DEPTH},
                        list);
}

} // namespace tilemark
