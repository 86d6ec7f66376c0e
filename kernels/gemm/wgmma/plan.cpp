// The plans of the wgmma kernel: a tile, a division of the work and an orientation, after any realigning.
#include "gemm/tiled/facts.hpp"
#include "gemm/wgmma/cost.hpp"
#include "gemm/wgmma/launch.hpp"
#include "gemm/wgmma/wgmma.hpp"

#include <cstdio>
#include <optional>

namespace tilemark {
namespace {

using namespace wgmma;

// Calls visit(Realignment, its place in the workspace) for each operand that the kernel cannot read where it
// lies, and returns the problem over the copies. An operand that does not run along k must be transposed by
// wgmma, or else be a tf32 A, which can take the way round through registers. A copy keeps its operand's
// orientation where it can. With no workspace, only the sizes count.
template <class Visit>
Problem with_readable_operands(Problem gemm, char *workspace, Visit visit) {
    Signature &size = gemm.signature;
    const format_facts &format = FORMATS[size.input];
    const auto make_readable = [&](Operand &operand, Layout &layout, int lines, bool across_k_will_do) {
        if (layout.aligned && (layout.row_major || across_k_will_do))
            return;
        const bool along_k = layout.row_major || !across_k_will_do;
        const Realignment job{along_k ? operand.transposed() : operand, along_k ? size.k : lines,
                              along_k ? lines : size.k, layout.shared ? 1 : size.batch,
                              static_cast<int>(format.bytes)};
        visit(job, workspace);
        operand = along_k ? job.copy(workspace).transposed() : job.copy(workspace);
        layout = {along_k, true, layout.shared};
        workspace += workspace ? job.bytes() : 0;
    };
    make_readable(gemm.a, size.a, size.m, format.bytes > 1);
    Operand b = gemm.b.transposed();
    Layout b_layout = size.b.transposed();
    make_readable(b, b_layout, size.n, format.wgmma_transposes);
    gemm.b = b.transposed();
    size.b = b_layout.transposed();
    return gemm;
}

// The kernel's coordinates and its count of tiles are 32-bit, and run a little past their ends.
const char *beyond_kernel(const Signature &gemm) {
    constexpr int LARGEST = 1 << 29;
    if (!gemm.has_product())
        return "has nothing to multiply";
    const double m = gemm.m, n = gemm.n, most_tiles = (m * n / 512 + (m + n) / 4 + 4) * gemm.batch;
    return std::max({gemm.m, gemm.n, gemm.k}) > LARGEST || most_tiles > 2.0 * LARGEST
               ? "takes sizes up to 2^29, and up to 2^30 tiles"
               : nullptr;
}

class WgmmaPlan final : public Plan {
public:
    const Method method;
    const bool transposed;
    const Cost cost;

    WgmmaPlan(PlanFacts own, const Method &how, bool runs_transposed, const Cost &model)
        : Plan(std::move(own)), method(how), transposed(runs_transposed), cost(model) {}

    const char *declines(const Signature &gemm, const tilemark_device &device) const override {
        if (const char *reason = beyond_kernel(gemm))
            return reason;
        return takes(grid_on(gemm, device)) ? nullptr : "k is too short to split, or its tiles fill the GPU";
    }

    double predict_us(const Signature &gemm, Planner &planner, double /*to_beat_us*/) const override {
        return beyond_kernel(gemm) ? INFINITY : time_us(work_on(gemm, planner), planner);
    }

    Work work_on(const Signature &gemm, const Planner &planner) const {
        double realigning_us = 0;
        const Signature readable = for_each_realignment(
            gemm, [&](const Realignment &job) { realigning_us += cost.realign_us(job, planner); });
        return cost.work(readable, realigning_us, planner);
    }

    double time_us(const Work &work, const Planner &planner) const {
        const Grid grid = grid_of(method, work.gemm, planner.device.multiprocessors);
        return takes(grid) ? cost.predict_us(method, grid, work, planner) : INFINITY;
    }

    size_t workspace(const Signature &gemm, Planner &planner) const override {
        size_t bytes = partial_results_bytes(gemm, planner.device);
        for_each_realignment(gemm, [&](const Realignment &job) { bytes += job.bytes(); });
        return bytes;
    }

    const char *run(const Problem &gemm, const tilemark_call &call, Planner &planner) const override {
        const char *failure = nullptr;
        char *copies =
            static_cast<char *>(call.workspace) + partial_results_bytes(gemm.signature, planner.device);
        const Problem readable = with_readable_operands(
            transposed ? gemm.transposed() : gemm, copies, [&](const Realignment &job, void *memory) {
                failure = failure ? failure : realign(call, job, memory);
            });
        return failure ? failure
                       : multiply(call, transposed ? readable.transposed() : readable, method, transposed);
    }

    void describe(const Signature &gemm, Planner &planner, tilemark_choice &choice) const override {
        const int splits = grid_on(gemm, planner.device).splits;
        const bool is_realigned = workspace(gemm, planner) > partial_results_bytes(gemm, planner.device);
        const std::string split = splits == 1 ? "" : ", k/" + std::to_string(splits);
        std::snprintf(choice.kernel, sizeof choice.kernel, "tensor %dx%d%s%s%s", tile_m, tile_n,
                      split.c_str(), method.division == Division::CLUSTER_SPLITS ? " in a cluster" : "",
                      is_realigned ? ", realigned" : "");
    }

private:
    bool takes(const Grid &grid) const { return method.fill == 0 || grid.splits > 1; }

    Signature oriented(const Signature &gemm) const { return transposed ? gemm.transposed() : gemm; }

    Grid grid_on(const Signature &gemm, const tilemark_device &device) const {
        return grid_of(method, oriented(gemm), device.multiprocessors);
    }

    size_t partial_results_bytes(const Signature &gemm, const tilemark_device &device) const {
        if (method.division != Division::WORKSPACE_SPLITS)
            return 0;
        const size_t bytes =
            partial_pitch(gemm) * gemm.n * gemm.batch * grid_on(gemm, device).splits * sizeof(float);
        return (bytes + 255) / 256 * 256;
    }

    // Returns what the kernel is given.
    template <class Visit>
    Signature for_each_realignment(const Signature &gemm, Visit visit) const {
        Problem sizes_only{};
        sizes_only.signature = oriented(gemm);
        return with_readable_operands(sizes_only, nullptr,
                                      [&](const Realignment &job, void *) { visit(job); })
            .signature;
    }
};

// The plans of one format. Those of a tile and orientation follow its plain one, and share a floor.
class WgmmaSeries final : public Series {
public:
    Choice fastest(const Signature &gemm, Planner &planner, double to_beat_us) const override {
        Choice best{nullptr, to_beat_us};
        if (beyond_kernel(gemm) || plans.front()->unavailable(planner.device))
            return best;
        std::optional<Work> works[2];
        double floor_us = 0;
        for (const auto &next : plans) {
            const auto &plan = static_cast<const WgmmaPlan &>(*next);
            std::optional<Work> &work = works[plan.transposed];
            if (!work)
                work = plan.work_on(gemm, planner);
            if (plan.method.division == Division::TILES)
                floor_us = plan.cost.floor_us(plan.method.tile, *work, planner);
            if (const double time_us = floor_us < best.time_us ? plan.time_us(*work, planner) : INFINITY;
                time_us < best.time_us)
                best = {&plan, time_us};
        }
        return best;
    }
};

void add_tile(PlanList &list, PlanFacts own, const Tile &tile, bool transposed) {
    list.begin_cost_group();
    const Cost cost(list, tile, own.input);
    own.tile_m = transposed ? tile.columns : tile.rows;
    own.tile_n = transposed ? tile.rows : tile.columns;
    const std::string name = list.prefix(own.input) + ".wgmma." +
                             size_name({tile.rows, tile.columns, own.tile_k}) +
                             (transposed ? ".transposed" : "");
    const auto add = [&](const char *suffix, Division division, int fill) {
        own.name = name + suffix;
        list.add<WgmmaPlan>(own, Method{tile, division, fill}, transposed, cost);
    };
    add("", Division::TILES, 0);
    if (tile.consumers() == 2 && tile.columns >= COMPACT_COLUMNS)
        add(".pairs", Division::PAIRS, 0);
    if (tile.strips() * tile.columns <= MOST_CLUSTER_COLUMNS)
        add(".cluster.fill100", Division::CLUSTER_SPLITS, 100);
    if (!transposed && tile.consumers() == 1)
        add(".cluster.fill200", Division::CLUSTER_SPLITS, 200);
    if (!transposed && (tile.consumers() == 1 ? tile.columns >= 16 : tile.columns % 128 == 0))
        add(".splitk.fill100", Division::WORKSPACE_SPLITS, 100);
}

} // namespace

void add_wgmma(PlanList &list, const Family &family) {
    for (const tilemark_precision input :
         {TILEMARK_F16, TILEMARK_BF16, TILEMARK_TF32, TILEMARK_E4M3, TILEMARK_E5M2, TILEMARK_I8}) {
        list.begin_series<WgmmaSeries>(family);
        PlanFacts own{"", input, {FORMATS[input].tensor_unit, 1}, HOPPER_ONLY, 227 << 10};
        own.tile_k = STEP_BYTES / static_cast<int>(FORMATS[input].bytes);
        for (const Tile &tile : TILES)
            for (const bool transposed : {false, true})
                if (tile.serves(input))
                    add_tile(list, own, tile, transposed);
    }
}

} // namespace tilemark
