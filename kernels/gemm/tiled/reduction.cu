// The launch that ends split-K: it adds up the partial results, and takes them through the epilogue.
#include "gemm/tiled/reduction.cuh"

#include "core/accumulator_tile.cuh"

namespace tilemark {
namespace {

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
        sums.for_each([&](Accumulator<T> sum, int i, int) {
            if (i < own.m && own.n > 0)
                own.store(sum, i, 0);
        });
    else
        sums.store_strided(own);
}

} // namespace

template <class T>
const char *add_up_splits(const tilemark_call &call, const Gemm<T> &gemm, View<Accumulator<T>> partials,
                          int splits) {
    const int team = reduction_team(splits), pitch = static_cast<int>(partials.column_stride);
    const dim3 grid(ceil_div(pitch / PER_VECTOR<Accumulator<T>> * gemm.n * team, SUM_THREADS), 1, gemm.batch);
    return launch(call, reduce_splits<T>, {grid, SUM_THREADS, 0, Start::EARLY}, gemm, partials.data, splits,
                  pitch, team);
}

template const char *add_up_splits(const tilemark_call &, const Gemm<float> &, View<float>, int);
template const char *add_up_splits(const tilemark_call &, const Gemm<double> &, View<double>, int);
template const char *add_up_splits(const tilemark_call &, const Gemm<Complex<float>> &, View<Complex<float>>,
                                   int);
template const char *add_up_splits(const tilemark_call &, const Gemm<Complex<double>> &,
                                   View<Complex<double>>, int);
template const char *add_up_splits(const tilemark_call &, const Gemm<Half> &, View<float>, int);
template const char *add_up_splits(const tilemark_call &, const Gemm<BFloat> &, View<float>, int);
template const char *add_up_splits(const tilemark_call &, const Gemm<Int32> &, View<Int32>, int);

} // namespace tilemark
