// The plans of `tensor`'s wgmma kernel: which operands must be realigned first, and what it all costs.
#include "core/cost.hpp"
#include "gemm/tensor/realign.cuh"
#include "gemm/tensor/tensor.hpp"
#include "gemm/tensor/wgmma.cuh"

#include <cstdio>

namespace tilemark {
namespace {

using namespace tensor;

// Whether TMA can load an operand, indexed by (line, k), where it lies. One that does not run along k must be
// transposed by wgmma, or else be A, which can take the way round through registers.
bool readable_by_tma(Layout operand, bool across_k_will_do) {
    return operand.aligned && (operand.row_major || across_k_will_do);
}

// Calls visit(Realignment) for each operand that the kernel cannot read where it lies, and returns the
// problem over the copies. A copy keeps its operand's orientation where the kernel can take that. With no
// workspace, only the sizes count.
template <class T, class Visit>
Gemm<T> with_readable_operands(const Problem &problem, char *workspace, Visit visit) {
    const Signature &size = problem.signature;
    size_t used = 0;
    const auto readable = [&](View<const T> operand, Layout layout, int lines, bool across_k_will_do) {
        if (readable_by_tma(layout, across_k_will_do))
            return operand;
        const bool along_k = layout.row_major || !across_k_will_do;
        const int entries = layout.shared ? 1 : size.batch;
        void *memory = workspace ? workspace + used : nullptr;
        const Realignment<T> job = along_k
                                       ? Realignment<T>(operand.transposed(), size.k, lines, entries, memory)
                                       : Realignment<T>(operand, lines, size.k, entries, memory);
        used += job.bytes();
        visit(job);
        return along_k ? job.copy().read_only().transposed() : job.copy().read_only();
    };
    Gemm<T> gemm = gemm_of<T>(problem);
    gemm.a = readable(gemm.a, size.a, size.m, true);
    gemm.b = readable(gemm.b.transposed(), size.b.transposed(), size.n, WGMMA_TRANSPOSES<T>).transposed();
    return gemm;
}

template <class T>
class WgmmaPlan final : public Plan {
public:
    WgmmaPlan(PlanFacts own, PlanList &list)
        : Plan(std::move(own)), cost(list), start(list.constant(name + ".start_us")),
          step(list.constant(name + ".step_us")), tma_store(list.constant(name + ".tma_store_us")),
          direct_store(list.constant(name + ".direct_store_us")),
          memory(list.constant(name + ".memory_factor")), realigning(list.constant(name + ".realigning_us")),
          realigning_memory(list.constant(name + ".realigning_memory_factor")) {}

    // The kernel's coordinates are 32-bit, and run a little past the ends.
    const char *declines(const Signature &gemm, const tilemark_device & /*device*/) const override {
        constexpr int LARGEST = 1 << 29;
        if (!gemm.has_product() || gemm.result != FORMATS[input].result)
            return "has nothing to multiply";
        const bool fits =
            greatest(greatest(gemm.m, gemm.n), gemm.k) <= LARGEST && wgmma_tile_count(gemm, 1) <= LARGEST;
        return fits ? nullptr : "takes sizes and counts of tiles up to 2^29";
    }

    double predict_us(const Signature &gemm, Planner &planner, double /*to_beat_us*/) const override {
        if (declines(gemm, planner.device))
            return INFINITY;
        double realigning_us = 0;
        for_each_realignment(gemm, [&](const Realignment<T> &job) {
            realigning_us +=
                planner[realigning] +
                planner[realigning_memory] * cost.memory_us(static_cast<double>(job.bytes()), planner);
        });
        const double tile_us = planner[step] * ceil_div(gemm.k, tile_k) +
                               planner[writable_by_tma(gemm) ? tma_store : direct_store];
        const double tiles = wgmma_tile_count(gemm, blocks_per_cluster(gemm, planner.device));
        const double memory_us =
            cost.cold_memory_us(operand_bytes(gemm) + result_traffic_bytes(gemm), planner);
        return cost.launch_us(planner) + planner[start] + realigning_us +
               overlapped(rounded_up(tiles * planner.per_multiprocessor) * tile_us,
                          planner[memory] * memory_us);
    }

    size_t workspace(const Signature &gemm, Planner & /*planner*/) const override {
        size_t bytes = 0;
        for_each_realignment(gemm, [&](const Realignment<T> &job) { bytes += job.bytes(); });
        return bytes;
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner & /*planner*/) const override {
        const char *failure = nullptr;
        const Gemm<T> readable = with_readable_operands<T>(
            problem, static_cast<char *>(call.workspace),
            [&](const Realignment<T> &job) { failure = failure ? failure : run_realignment(call, job); });
        return failure ? failure : run_wgmma(call, readable, problem.signature);
    }

    void describe(const Signature &gemm, Planner &planner, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel, "tensor %dx%d%s", WGMMA_ROWS, WGMMA_COLUMNS,
                      workspace(gemm, planner) > 0 ? ", realigned" : "");
    }

private:
    template <class Visit>
    static void for_each_realignment(const Signature &gemm, Visit visit) {
        Problem sizes_only{};
        sizes_only.signature = gemm;
        with_readable_operands<T>(sizes_only, nullptr, visit);
    }

    DeviceCost cost;
    Constant start, step;
    Constant tma_store, direct_store; // Of a tile.
    Constant memory, realigning, realigning_memory;
};

} // namespace

void add_wgmma(PlanList &list, const Family &family) {
    NarrowFormats::for_each([&](auto element) {
        using T = decltype(element);
        list.begin_series(family);
        PlanFacts own = tensor_facts(PRECISION<T>);
        own.architectures = HOPPER_ONLY;
        own.shared_bytes = WGMMA_SHARED_BYTES;
        own.tile_m = WGMMA_ROWS;
        own.tile_n = WGMMA_COLUMNS;
        own.tile_k = WGMMA_STEP_BYTES / sizeof(T);
        own.name = list.prefix(own.input) + ".wgmma." + size_name({own.tile_m, own.tile_n, own.tile_k});
        list.add<WgmmaPlan<T>>(own, list);
    });
}

} // namespace tilemark
