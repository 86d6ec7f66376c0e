// The cost model of the tiled GEMMs, their launches, and the sum over slices of k.
#include "tiled/plan.cuh"

#include "common/cost.cuh"
#include "common/epilogue.cuh"
#include "ptx.cuh"

namespace tilemark {
namespace {

constexpr int MAX_SLICES = 256;
constexpr size_t MAX_SLICE_BYTES = size_t{64} << 20;
constexpr int MAX_GRID_Z = 65535;

// A slice holds a matrix of sums for each entry, with its columns padded to whole vectors.
template <class T>
int64_t slice_pitch(const Gemm<T> &gemm) {
    return round_up<int64_t>(gemm.m, PER_VECTOR<Sum<T>>);
}
template <class T>
size_t slice_bytes(const Gemm<T> &gemm) {
    return sizeof(Sum<T>) * slice_pitch(gemm) * gemm.n * gemm.batch;
}

template <class T>
int slice_depth(const TiledKernel<T> &kernel, const Gemm<T> &gemm, int slices) {
    return slices == 1 ? gemm.k : round_up(ceil_div(gemm.k, slices), kernel.depth);
}

template <class T>
int64_t blocks_per_slice(const TiledKernel<T> &kernel, const Gemm<T> &gemm) {
    return int64_t{ceil_div(gemm.m, kernel.m)} * ceil_div(gemm.n, kernel.n) *
           ceil_div(gemm.batch, kernel.entries);
}

// The operand is indexed by (line, k).
template <class T>
double reading_ps(const LayoutCost &cost, View<const T> operand) {
    if (operand.transposed().has_aligned_columns())
        return 0;
    return operand.has_aligned_columns() ? cost.across_lines_ps : cost.unaligned_ps;
}

template <class T>
double predict_us(const LayoutCost &layout, const TiledKernel<T> &kernel, const Gemm<T> &gemm, int slices,
                  const tilemark_device &device) {
    constexpr double SUM_US = 3.01, SUM_MEMORY_FACTOR = 1.45, BATCH_MEMORY_FACTOR = 1.1;
    const double turns =
        std::ceil(static_cast<double>(blocks_per_slice(kernel, gemm) * slices) / device.multiprocessors);
    const double waves = std::ceil(turns / kernel.blocks_per_multiprocessor);
    const double steps = ceil_div(slice_depth(kernel, gemm, slices), kernel.depth);

    const double line_ps =
        kernel.m * reading_ps(layout, gemm.a) + kernel.n * reading_ps(layout, gemm.b.transposed());
    const double storing_ps = slices > 1 || gemm.c.has_aligned_columns() ? 0 : layout.scattered_ps;
    const double layout_us =
        1e-6 * turns * kernel.entries * (steps * kernel.depth * line_ps + kernel.m * kernel.n * storing_ps);
    const double step_us = greatest(turns * kernel.cost.shared_step_us, waves * kernel.cost.lone_step_us);
    const double exposed_us =
        layout.exposed_results * memory_us(result_bytes(gemm), device) / kernel.blocks_per_multiprocessor;
    const double compute_us = steps * step_us + waves * kernel.cost.overhead_us + layout_us + exposed_us;

    const double partial_bytes = slices * static_cast<double>(slice_bytes(gemm));
    const double sum_us = slices == 1 ? 0 : SUM_US + SUM_MEMORY_FACTOR * memory_us(partial_bytes, device);
    // The tiles of a small entry run together and read one stretch of memory, which suits every kernel.
    const double memory_factor =
        gemm.batch > 1 ? least(kernel.cost.memory_factor, BATCH_MEMORY_FACTOR) : kernel.cost.memory_factor;
    return LAUNCH_US + overlapped(compute_us, memory_factor * memory_us(gemm_bytes(gemm), device)) + sum_us;
}

// Improves `best` if the kernel can. It tries k whole, and in as many slices as give each multiprocessor half
// a block, or one to four.
template <class T>
void try_slices(const TiledKernel<T> &kernel, const Gemm<T> &gemm, bool transposed,
                const tilemark_device &device, TiledPlan<T> &best) {
    const int64_t blocks = greatest<int64_t>(blocks_per_slice(kernel, gemm), 1);
    const auto most = static_cast<int64_t>(
        least<size_t>(MAX_SLICES, MAX_SLICE_BYTES / greatest<size_t>(slice_bytes(gemm), 1)));
    for (const int64_t half_blocks : {0, 1, 2, 4, 6, 8}) {
        auto slices = static_cast<int>(least(half_blocks * device.multiprocessors / 2 / blocks, most));
        if (half_blocks > 0 && (slices < 2 || gemm.k <= kernel.depth))
            continue;
        slices = half_blocks == 0 ? 1 : ceil_div(gemm.k, slice_depth(kernel, gemm, slices)); // None is empty.
        const double time_us = predict_us(best.family->layout, kernel, gemm, slices, device);
        if (time_us < best.time_us)
            best = {best.family, &kernel, slices, transposed, time_us};
    }
}

constexpr int SUM_THREADS = 256;

// A vector of results belongs to `team` lanes of a warp, which share the slices. The order of the additions
// is fixed, so every run gives the same bits.
template <class T>
__global__ void __launch_bounds__(SUM_THREADS)
    sum_slices(Gemm<T> gemm, const Sum<T> *slices, int slice_count, int pitch, int team) {
    constexpr int VECTOR = PER_VECTOR<Sum<T>>;
    const int teams = 32 / team, lane = static_cast<int>(threadIdx.x % 32), member = lane / teams;
    const int first =
        VECTOR * (static_cast<int>(blockIdx.x * SUM_THREADS + threadIdx.x) / 32 * teams + lane % teams);
    const int row = first % pitch, column = first / pitch;
    slices += int64_t{blockIdx.z} * slice_count * pitch * gemm.n + first;
    follow_earlier_work();

    Patch<VECTOR, VECTOR, 1, 1, 1, Sum<T>> sums = {};
    if (column < gemm.n)
#pragma unroll 8
        for (int slice = member; slice < slice_count; slice += team) {
            const auto part = load_vector<VECTOR>(slices + int64_t{slice} * pitch * gemm.n);
            sums.for_each([&](Sum<T> &sum, int i, int) { sum += part[i]; });
        }
    for (int distance = teams; distance < 32; distance *= 2)
        sums.for_each([&](Sum<T> &sum, int, int) {
            if constexpr (IS_COMPLEX<T>)
                sum += T(__shfl_xor_sync(WHOLE_WARP, sum.real, distance),
                         __shfl_xor_sync(WHOLE_WARP, sum.imag, distance));
            else
                sum += __shfl_xor_sync(WHOLE_WARP, sum, distance);
        });
    if (member != 0)
        return;
    const Gemm<T> own = gemm.entry(blockIdx.z).from(row, column, 0);
    if constexpr (IS_NARROW<T>)
        sums.for_each([&](float sum, int i, int) {
            if (i < own.m && own.n > 0)
                own.c(i, 0) = own.blend(sum, own.c(i, 0));
        });
    else
        sums.store_strided(own);
}

template <class T>
const char *launch_tiles(const tilemark_call &call, const TiledKernel<T> &kernel, const Gemm<T> &gemm,
                         int slices) {
    const Slicing slicing{ceil_div(gemm.m, kernel.m), ceil_div(gemm.n, kernel.n),
                          slice_depth(kernel, gemm, slices), gemm.c.column_stride * gemm.n};
    const dim3 grid(int64_t{slicing.tile_rows} * slicing.tile_columns, slices,
                    ceil_div(gemm.batch, kernel.entries));
    const LaunchShape shape{grid, dim3(kernel.threads), kernel.shared_bytes, Start::EARLY};
    return launch(call, kernel.entry, spread_out(shape, *call.device), gemm, slicing);
}

template <class T>
const char *launch_slices(const tilemark_call &call, const TiledKernel<T> &kernel, const Gemm<T> &gemm,
                          int slices) {
    const auto pitch = static_cast<int>(slice_pitch(gemm));
    const View<T> parts{static_cast<T *>(call.workspace), 1, pitch, int64_t{slices} * pitch * gemm.n};
    const Gemm<T> into_parts{gemm.a, gemm.b, parts, gemm.m, gemm.n, gemm.k, 1, 0, gemm.batch};
    if (const char *failure = launch_tiles(call, kernel, into_parts, slices))
        return failure;
    const int team = slices > 32 ? 8 : slices > 8 ? 4 : 1;
    const dim3 grid(ceil_div(pitch / PER_VECTOR<Sum<T>> * gemm.n * team, SUM_THREADS), 1, gemm.batch);
    return launch(call, sum_slices<T>, {grid, SUM_THREADS, 0, Start::EARLY}, gemm,
                  static_cast<const Sum<T> *>(call.workspace), slices, pitch, team);
}

} // namespace

template <class T>
TiledPlan<T> TiledPlan<T>::best(const TiledFamily<T> &family, const Gemm<T> &gemm,
                                const tilemark_device &device) {
    TiledPlan plan{&family, nullptr, 1, false, INFINITY};
    for (const TiledKernel<T> &candidate : family) {
        if (candidate.shared_bytes > device.shared_bytes || (candidate.entries > 1 && gemm.batch == 1))
            continue;
        try_slices(candidate, gemm, false, device, plan);
        if (candidate.takes_row_major_c)
            try_slices(candidate, gemm.transposed(), true, device, plan);
    }
    return plan;
}

template <class T>
size_t TiledPlan<T>::workspace(const Gemm<T> &gemm) const {
    return slices == 1 ? 0 : slices * slice_bytes(transposed ? gemm.transposed() : gemm);
}

// Entries lie along the grid's z, so a long batch takes several launches.
template <class T>
const char *TiledPlan<T>::run(const tilemark_call &call, const Gemm<T> &gemm) const {
    const int64_t most = slices == 1 ? MAX_GRID_Z * kernel->entries : MAX_GRID_Z;
    const char *failure = nullptr;
    for (int64_t first = 0; !failure && !gemm.empty() && first < gemm.batch; first += most) {
        Gemm<T> part = transposed ? gemm.transposed() : gemm;
        part.a.data = part.a.entry(first).data;
        part.b.data = part.b.entry(first).data;
        part.c.data = part.c.entry(first).data;
        part.batch = static_cast<int>(least(gemm.batch - first, most));
        failure = (slices == 1 ? launch_tiles<T> : launch_slices<T>)(call, *kernel, part, slices);
    }
    return failure;
}

template <class T>
void TiledPlan<T>::describe(tilemark_choice *choice) const {
    std::snprintf(choice->kernel, sizeof choice->kernel, slices == 1 ? "%s %dx%d" : "%s %dx%d, k/%d",
                  family->name, transposed ? kernel->n : kernel->m, transposed ? kernel->m : kernel->n,
                  slices);
    choice->arithmetic = family->arithmetic;
}

template struct TiledPlan<float>;
template struct TiledPlan<double>;
template struct TiledPlan<Complex<float>>;
template struct TiledPlan<Complex<double>>;
template struct TiledPlan<Tf32>;
template struct TiledPlan<Half>;
template struct TiledPlan<BFloat>;

} // namespace tilemark
