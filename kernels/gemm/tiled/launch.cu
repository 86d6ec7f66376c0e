// The tiled GEMMs' launches, and the reduction that ends split-K.
#include "gemm/tiled/launch.cuh"

#include "core/accumulator_tile.cuh"

namespace tilemark {
namespace {

constexpr int MAX_GRID_Z = 65535;
constexpr int SUM_THREADS = 256;

// A vector of results belongs to `team` lanes of a warp, which share the splits. The order of the additions
// is fixed, so every run gives the same bits.
template <class T>
__global__ void __launch_bounds__(SUM_THREADS)
    reduce_splits(Gemm<T> gemm, const Accumulator<T> *partials, int splits, int pitch, int team) {
    constexpr int VECTOR = PER_VECTOR<Accumulator<T>>;
    const int teams = 32 / team, lane = static_cast<int>(threadIdx.x % 32), member = lane / teams;
    const int first =
        VECTOR * (static_cast<int>(blockIdx.x * SUM_THREADS + threadIdx.x) / 32 * teams + lane % teams);
    const int row = first % pitch, column = first / pitch;
    partials += int64_t{blockIdx.z} * splits * pitch * gemm.n + first;
    follow_earlier_work();

    AccumulatorTile<VECTOR, VECTOR, 1, 1, 1, Accumulator<T>> sums = {};
    if (column < gemm.n)
#pragma unroll 8
        for (int split = member; split < splits; split += team) {
            const auto part = load_vector<VECTOR>(partials + int64_t{split} * pitch * gemm.n);
            sums.for_each([&](Accumulator<T> &sum, int i, int) { sum += part[i]; });
        }
    for (int distance = teams; distance < 32; distance *= 2)
        sums.for_each([&](Accumulator<T> &sum, int, int) {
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
                own.epilogue.store(sum, own.c(i, 0));
        });
    else
        sums.store_strided(own);
}

template <class T, class Result>
const char *launch_tiles(const tilemark_call &call, void (*kernel)(Gemm<T, Result>, TileGrid),
                         const TiledFacts &facts, const Gemm<T, Result> &gemm, SplitK splits) {
    const TileGrid tiles{ceil_div(gemm.m, facts.m), ceil_div(gemm.n, facts.n), splits.depth,
                         gemm.c.column_stride * gemm.n};
    const dim3 grid(int64_t{tiles.tile_rows} * tiles.tile_columns, splits.count,
                    ceil_div(gemm.batch, facts.entries));
    const LaunchShape shape{grid, dim3(facts.threads), facts.shared_bytes, Start::EARLY};
    return launch(call, kernel, spread_out(shape, *call.device), gemm, tiles);
}

// Each entry has a partial result for each split, in the workspace.
template <class T>
const char *launch_split_k(const tilemark_call &call, TiledEntries<T> entries, const TiledFacts &facts,
                           const Gemm<T> &gemm, SplitK splits, int pitch) {
    const View<Accumulator<T>> partials{static_cast<Accumulator<T> *>(call.workspace), 1, pitch,
                                        int64_t{splits.count} * pitch * gemm.n};
    if (const char *failure = launch_tiles(call, entries.split_k, facts, gemm.product_into(partials), splits))
        return failure;
    const int team = reduction_team(splits.count);
    const dim3 grid(ceil_div(pitch / PER_VECTOR<Accumulator<T>> * gemm.n * team, SUM_THREADS), 1, gemm.batch);
    return launch(call, reduce_splits<T>, {grid, SUM_THREADS, 0, Start::EARLY}, gemm, partials.data,
                  splits.count, pitch, team);
}

} // namespace

// Entries lie along the grid's z, so a long batch takes several launches.
template <class T>
const char *launch_tiled(const tilemark_call &call, const Problem &problem, const TiledFacts &facts,
                         SplitK splits, TiledEntries<T> entries) {
    const Gemm<T> gemm = gemm_of<T>(problem);
    const int64_t most = splits.count == 1 ? MAX_GRID_Z * facts.entries : MAX_GRID_Z;
    const char *failure = nullptr;
    for (int64_t first = 0; !failure && first < gemm.batch; first += most) {
        Gemm<T> part = gemm;
        part.a.data = gemm.a.entry(first).data;
        part.b.data = gemm.b.entry(first).data;
        part.c.data = gemm.c.entry(first).data;
        part.batch = static_cast<int>(least(gemm.batch - first, most));
        failure = splits.count == 1 ? launch_tiles(call, entries.whole_k, facts, part, splits)
                                    : launch_split_k(call, entries, facts, part, splits,
                                                     static_cast<int>(partial_pitch(problem.signature)));
    }
    return failure;
}

template const char *launch_tiled(const tilemark_call &, const Problem &, const TiledFacts &, SplitK,
                                  TiledEntries<float>);
template const char *launch_tiled(const tilemark_call &, const Problem &, const TiledFacts &, SplitK,
                                  TiledEntries<double>);
template const char *launch_tiled(const tilemark_call &, const Problem &, const TiledFacts &, SplitK,
                                  TiledEntries<Complex<float>>);
template const char *launch_tiled(const tilemark_call &, const Problem &, const TiledFacts &, SplitK,
                                  TiledEntries<Complex<double>>);
template const char *launch_tiled(const tilemark_call &, const Problem &, const TiledFacts &, SplitK,
                                  TiledEntries<Tf32>);
template const char *launch_tiled(const tilemark_call &, const Problem &, const TiledFacts &, SplitK,
                                  TiledEntries<Half>);
template const char *launch_tiled(const tilemark_call &, const Problem &, const TiledFacts &, SplitK,
                                  TiledEntries<BFloat>);

} // namespace tilemark
