// `split`: FP32 GEMM as three FP16 products. This file lays out the workspace and queues the passes.
#include "split/split.cuh"

#include "common/cost.cuh"
#include "common/family.cuh"
#include "split/planes.cuh"
#include "tiled/plan.cuh"

namespace tilemark {
namespace {

using namespace split;

constexpr tilemark_arithmetic ARITHMETIC{TILEMARK_UNIT_TENSOR_F16, 3};

// See common/cost.cuh. The packing passes read each operand twice and write it once, partly in L2.
constexpr double PASSES_US = 8.25, PACKING_MEMORY_FACTOR = 2.74, STEP_US = 0.996, TILE_US = 2.6,
                 SCATTERED_US = 1.29;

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

Planes lay_out(const Gemm<float> &gemm, const tilemark_device &device, Carver &carver) {
    Planes planes{};
    planes.k = gemm.k;
    planes.steps = ceil_div(gemm.k, DEPTH);
    const int groups = (ceil_div(gemm.m, TILE) + ceil_div(gemm.n, TILE)) * (TILE / PACKING_LINES);
    const int wanted = ceil_div(PACKING_BLOCKS_PER_MULTIPROCESSOR * device.multiprocessors, groups);
    planes.stretch_steps = round_up(ceil_div(planes.steps, least(wanted, MAX_STRETCHES)), 2);
    planes.stretches = ceil_div(planes.steps, planes.stretch_steps);

    const auto operand = [&](View<const float> source, int lines) -> PackedOperand {
        const size_t own_panels = ceil_div(lines, TILE), padded = own_panels * TILE;
        return {source,
                lines,
                static_cast<int>(own_panels),
                carver.take<Slab>(own_panels * planes.steps),
                carver.take<Range>(padded * planes.stretches),
                carver.take<float>(padded),
                carver.take<float>(padded)};
    };
    planes.a = operand(gemm.a, gemm.m);
    planes.b = operand(gemm.b.transposed(), gemm.n);
    planes.doubts = carver.take<Doubts>(size_t{1} * planes.a.panels * planes.b.panels);
    planes.tiles_fed = carver.take<unsigned>(1);

    return planes;
}

bool has_product(const Gemm<float> &gemm) { return !gemm.empty() && gemm.k > 0; }

double entry_us(const Gemm<float> &gemm, const tilemark_device &device) {
    const int64_t rows = ceil_div(gemm.m, TILE), columns = ceil_div(gemm.n, TILE),
                  steps = ceil_div(gemm.k, DEPTH);
    const auto turns = static_cast<double>(ceil_div<int64_t>(rows * columns, device.multiprocessors));
    const auto slab_bytes = static_cast<double>((rows + columns) * steps * sizeof(Slab));
    const double tile_us =
        STEP_US * static_cast<double>(steps) + TILE_US + (gemm.c.has_aligned_columns() ? 0 : SCATTERED_US);
    return LAUNCH_US + PASSES_US + PACKING_MEMORY_FACTOR * memory_us(operand_bytes(gemm), device) +
           overlapped(turns * tile_us, memory_us(slab_bytes + result_bytes(gemm), device));
}

const char *run_entry(const tilemark_call &call, const Gemm<float> &gemm) {
    Carver carver{static_cast<char *>(call.workspace)};
    const Planes planes = lay_out(gemm, *call.device, carver);
    const char *failure = pack(call, planes);
    failure = failure ? failure : multiply(call, gemm, planes);
    return failure ? failure : repair(call, gemm, planes);
}

const char *accepts_on_hopper(const tilemark_call *call) {
    return split_runs_on(*call->device) ? nullptr : "needs Hopper's wgmma instructions (sm_90)";
}

template <class T>
using SplitMma = BestTiled<T, split_mma_family>;
template <class T>
using SplitFused = BestTiled<T, split_fused_family>;

tilemark_variant split_mma_row() {
    tilemark_variant row = tiled_row<Elements<float>, SplitMma>(
        split_mma_family(float{}), "three TF32 products, split in registers; any size, sm_80 and later");
    row.accepts = [](const tilemark_call *call) {
        return usable_architecture(*call->device) < 80 ? "needs TF32 tensor cores (sm_80 or later)" : nullptr;
    };
    return row;
}

tilemark_variant split_fused_row() {
    tilemark_variant row = tiled_row<Elements<float>, SplitFused>(
        split_fused_family(float{}),
        "three TF32 products by warpgroups, split on the way in; any size, sm_90");
    row.accepts = accepts_on_hopper;
    return row;
}

tilemark_variant split_row() {
    tilemark_variant row = variant_row("split", TILEMARK_GEMM,
                                       "three FP16 products on packed operands, guarded; any size, sm_90",
                                       [](const tilemark_call *call, tilemark_choice *) {
                                           return SplitGemm::run(*call, gemm_of<float>(*call->problem));
                                       });
    row.accepts = [](const tilemark_call *call) {
        const char *reason = accepts_on_hopper(call);
        return reason ? reason : accepts_one_matrix(call);
    };
    row.workspace = [](const tilemark_call *call) {
        return SplitGemm::workspace(gemm_of<float>(*call->problem), *call->device);
    };
    row.arithmetic = ARITHMETIC;
    row.tile_m = row.tile_n = TILE;
    row.tile_k = DEPTH;
    row.shared_bytes = product_shared_bytes();
    return row;
}

} // namespace

bool split_runs_on(const tilemark_device &device) {
    return device.architecture == 90 && device.shared_bytes >= product_shared_bytes();
}

bool SplitGemm::takes(const Gemm<float> &gemm, const tilemark_device &device) {
    return split_runs_on(device) && has_product(gemm);
}

double SplitGemm::time_us(const Gemm<float> &gemm, const tilemark_device &device) {
    return SAVED_BY_FOLLOWING_US + gemm.batch * (entry_us(gemm.entry(0), device) - SAVED_BY_FOLLOWING_US);
}

size_t SplitGemm::workspace(const Gemm<float> &gemm, const tilemark_device &device) {
    Carver counter{nullptr};
    if (has_product(gemm))
        lay_out(gemm, device, counter);
    return counter.used;
}

const char *SplitGemm::run(const tilemark_call &call, const Gemm<float> &gemm) {
    if (!has_product(gemm))
        return TiledPlan<float>::best(simt_family(float{}), gemm, *call.device).run(call, gemm);
    const char *failure = nullptr;
    for (int entry = 0; !failure && entry < gemm.batch; entry++)
        failure = run_entry(call, gemm.entry(entry));
    return failure;
}

void SplitGemm::describe(const Gemm<float> & /*gemm*/, tilemark_choice *choice) {
    name_choice(choice, "split");
    choice->arithmetic = ARITHMETIC;
}

variant_list split_variants() {
    static const tilemark_variant rows[] = {split_mma_row(), split_fused_row(), split_row()};
    return {rows, 3};
}

} // namespace tilemark
