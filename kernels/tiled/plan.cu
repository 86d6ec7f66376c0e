// The cost model of the tiled GEMMs, their launches, and the sum over slices of k.
#include "tiled/plan.cuh"

#include "common/cost.cuh"
#include "common/epilogue.cuh"
#include "common/family.cuh"
#include "ptx.cuh"

namespace tilemark {
namespace {

constexpr int MAX_SLICES = 256;
constexpr size_t MAX_SLICE_BYTES = size_t{64} << 20;

// Slices are padded to whole vectors.
int64_t slice_pitch(const Gemm<float> &gemm) { return round_up<int64_t>(gemm.m, 4); }
size_t slice_bytes(const Gemm<float> &gemm) { return slice_pitch(gemm) * gemm.n * sizeof(float); }

int slice_depth(const TiledKernel &kernel, const Gemm<float> &gemm, int slices) {
    return slices == 1 ? gemm.k : round_up(ceil_div(gemm.k, slices), kernel.depth);
}

int64_t tile_count(const TiledKernel &kernel, const Gemm<float> &gemm) {
    return int64_t{ceil_div(gemm.m, kernel.m)} * ceil_div(gemm.n, kernel.n);
}

// The operand is indexed by (line, k).
double reading_ps(const LayoutCost &cost, View<const float> operand) {
    if (operand.transposed().has_aligned_columns())
        return 0;
    return operand.has_aligned_columns() ? cost.across_lines_ps : cost.unaligned_ps;
}

double predict_us(const LayoutCost &layout, const TiledKernel &kernel, const Gemm<float> &gemm, int slices,
                  const tilemark_device &device) {
    constexpr double SUM_US = 3.01, SUM_MEMORY_FACTOR = 1.45;
    const double turns =
        std::ceil(static_cast<double>(tile_count(kernel, gemm) * slices) / device.multiprocessors);
    const double waves = std::ceil(turns / kernel.blocks_per_multiprocessor);
    const double steps = ceil_div(slice_depth(kernel, gemm, slices), kernel.depth);

    const double line_ps =
        kernel.m * reading_ps(layout, gemm.a) + kernel.n * reading_ps(layout, gemm.b.transposed());
    const double storing_ps = slices > 1 || gemm.c.has_aligned_columns() ? 0 : layout.scattered_ps;
    const double layout_us =
        1e-6 * turns * (steps * kernel.depth * line_ps + kernel.m * kernel.n * storing_ps);
    const double step_us = greatest(turns * kernel.cost.shared_step_us, waves * kernel.cost.lone_step_us);
    const double compute_us = steps * step_us + waves * kernel.cost.overhead_us + layout_us;

    const double partial_bytes = slices * static_cast<double>(slice_bytes(gemm));
    const double sum_us = slices == 1 ? 0 : SUM_US + SUM_MEMORY_FACTOR * memory_us(partial_bytes, device);
    return LAUNCH_US +
           overlapped(compute_us, kernel.cost.memory_factor * memory_us(gemm_bytes(gemm), device)) + sum_us;
}

constexpr int SUM_THREADS = 256;

// A run of four results belongs to `team` lanes of a warp, which share the slices. The order of the
// additions is fixed, so every run gives the same bits.
__global__ void __launch_bounds__(SUM_THREADS)
    sum_slices(Gemm<float> gemm, const float *slices, int slice_count, int pitch, int team) {
    const int teams = 32 / team, lane = static_cast<int>(threadIdx.x % 32), member = lane / teams;
    const int first =
        4 * (static_cast<int>(blockIdx.x * SUM_THREADS + threadIdx.x) / 32 * teams + lane % teams);
    const int row = first % pitch, column = first / pitch;
    follow_earlier_work();

    Patch<4, 4, 1, 1, 1> sums = {};
    if (column < gemm.n)
#pragma unroll 8
        for (int slice = member; slice < slice_count; slice += team) {
            const Floats<4> part = load_floats<4>(slices + int64_t{slice} * pitch * gemm.n + first);
            sums.for_each([&](float &sum, int i, int) { sum += part[i]; });
        }
    for (int distance = teams; distance < 32; distance *= 2)
        sums.for_each([&](float &sum, int, int) { sum += __shfl_xor_sync(WHOLE_WARP, sum, distance); });
    if (member == 0)
        sums.store_strided(gemm.from(row, column, 0));
}

const char *launch_tiles(const tilemark_call &call, const TiledKernel &kernel, const Gemm<float> &gemm,
                         int slices) {
    const Slicing slicing{ceil_div(gemm.m, kernel.m), ceil_div(gemm.n, kernel.n),
                          slice_depth(kernel, gemm, slices), gemm.c.column_stride * gemm.n};
    const dim3 grid(tile_count(kernel, gemm), slices);
    const LaunchShape shape{grid, dim3(kernel.threads), kernel.shared_bytes, Start::EARLY};
    return launch(call, kernel.entry, spread_out(shape, *call.device), gemm, slicing);
}

// Improves `best` if the kernel can. It tries k whole, and in as many slices as give each multiprocessor half
// a block, or one to four.
void try_slices(const TiledKernel &kernel, const Gemm<float> &gemm, bool transposed,
                const tilemark_device &device, TiledPlan &best) {
    const int64_t tiles = greatest<int64_t>(tile_count(kernel, gemm), 1);
    const auto most = static_cast<int64_t>(
        least<size_t>(MAX_SLICES, MAX_SLICE_BYTES / greatest<size_t>(slice_bytes(gemm), 1)));
    for (const int64_t half_blocks : {0, 1, 2, 4, 6, 8}) {
        auto slices = static_cast<int>(least(half_blocks * device.multiprocessors / 2 / tiles, most));
        if (half_blocks > 0 && (slices < 2 || gemm.k <= kernel.depth))
            continue;
        slices = half_blocks == 0 ? 1 : ceil_div(gemm.k, slice_depth(kernel, gemm, slices)); // None is empty.
        const double time_us = predict_us(best.family->layout, kernel, gemm, slices, device);
        if (time_us < best.time_us)
            best = {best.family, &kernel, slices, transposed, time_us};
    }
}

TiledPlan plan_of(const tilemark_call *call) {
    const auto &family = *static_cast<const TiledFamily *>(call->variant->user);
    return plan_tiled(family, gemm_of<float>(*call->problem), *call->device);
}

} // namespace

TiledPlan plan_tiled(const TiledFamily &family, const Gemm<float> &gemm, const tilemark_device &device) {
    TiledPlan best{&family, nullptr, 1, false, INFINITY};
    for (const TiledKernel *kernel = family.kernels; kernel < family.kernels + family.count; kernel++) {
        if (kernel->shared_bytes > device.shared_bytes)
            continue;
        try_slices(*kernel, gemm, false, device, best);
        if (kernel->takes_row_major_c)
            try_slices(*kernel, gemm.transposed(), true, device, best);
    }
    return best;
}

size_t tiled_workspace(const TiledPlan &plan, const Gemm<float> &gemm) {
    return plan.slices == 1 ? 0 : plan.slices * slice_bytes(plan.transposed ? gemm.transposed() : gemm);
}

const char *run_tiled(const tilemark_call &call, const TiledPlan &plan, const Gemm<float> &problem) {
    const Gemm<float> gemm = plan.transposed ? problem.transposed() : problem;
    if (gemm.m == 0 || gemm.n == 0)
        return nullptr;
    if (plan.slices == 1)
        return launch_tiles(call, *plan.kernel, gemm, 1);

    const auto pitch = static_cast<int>(slice_pitch(gemm));
    const View<float> slices{static_cast<float *>(call.workspace), 1, pitch};
    const Gemm<float> into_slices{gemm.a, gemm.b, slices, gemm.m, gemm.n, gemm.k, 1, 0};
    if (const char *failure = launch_tiles(call, *plan.kernel, into_slices, plan.slices))
        return failure;
    const int team = plan.slices > 32 ? 8 : plan.slices > 8 ? 4 : 1;
    const dim3 grid(ceil_div(pitch / 4 * gemm.n * team, SUM_THREADS));
    return launch(call, sum_slices, {grid, SUM_THREADS, 0, Start::EARLY}, gemm, slices.data, plan.slices,
                  pitch, team);
}

void describe_tiled(const TiledPlan &plan, tilemark_choice *choice) {
    std::snprintf(choice->kernel, sizeof choice->kernel, plan.slices == 1 ? "%s %dx%d" : "%s %dx%d, k/%d",
                  plan.family->name, plan.transposed ? plan.kernel->n : plan.kernel->m,
                  plan.transposed ? plan.kernel->m : plan.kernel->n, plan.slices);
    choice->arithmetic = plan.family->arithmetic;
}

tilemark_variant tiled_row(const TiledFamily &family, const char *summary) {
    tilemark_variant row = variant_row(family.name, TILEMARK_GEMM, summary,
                                       [](const tilemark_call *call, tilemark_choice *choice) {
                                           const TiledPlan plan = plan_of(call);
                                           describe_tiled(plan, choice);
                                           return run_tiled(*call, plan, gemm_of<float>(*call->problem));
                                       });
    row.workspace = [](const tilemark_call *call) {
        return tiled_workspace(plan_of(call), gemm_of<float>(*call->problem));
    };
    row.user = &family;
    row.arithmetic = family.arithmetic;
    row.tile_m = family.kernels->m;
    row.tile_n = family.kernels->n;
    row.tile_k = family.kernels->depth;
    row.shared_bytes = family.kernels->shared_bytes;
    return row;
}

} // namespace tilemark
