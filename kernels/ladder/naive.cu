// The naive family: the definitions of GEMM and TRSM, one thread for each independent result.
#include "core/problem.cuh"
#include "ladder/ladder.cuh"

namespace tilemark {
namespace {

constexpr int64_t THREADS = 128;

// The grid has one dimension, whose 2^31 blocks hold more threads than any GPU's memory holds values.
LaunchShape one_thread_each(int64_t count) {
    return {static_cast<unsigned>(ceil_div(count, THREADS)), static_cast<unsigned>(THREADS)};
}

__device__ int64_t thread_number() { return blockIdx.x * THREADS + threadIdx.x; }

// C is cut into strips of up to a warp's rows. Threads go down a strip and then across it, so the warps of a
// block meet the same values of A in the cache.
__host__ __device__ int64_t strip_rows(int m) { return least(m, 32); }

template <class T, class Result>
__device__ Accumulator<T> dot_product(const Gemm<T, Result> &gemm, int64_t row, int64_t column, int terms) {
    Accumulator<T> sum = 0;
#pragma unroll 8
    for (int depth = 0; depth < terms; depth++)
        sum = multiply_add(gemm.a.value(row, depth), gemm.b.value(depth, column), sum);
    return sum;
}

// The launch bounds leave room to load a few terms before any is added. Without them the compiler saves
// registers by waiting for each term in turn, which takes three times as long.
template <class T, class Result>
__global__ void __launch_bounds__(THREADS, 1) naive_gemm(Gemm<T, Result> batch) {
    const int64_t height = strip_rows(batch.m), strips = ceil_div<int64_t>(batch.m, height);
    const int64_t column = thread_number() / height % batch.n, strip = thread_number() / height / batch.n;
    const int64_t row = strip % strips * height + thread_number() % height, entry = strip / strips;
    if (row >= batch.m || entry >= batch.batch)
        return;
    const Gemm<T, Result> gemm = batch.entry(entry);
    Accumulator<T> sum = 0;
    if constexpr (IS_FP8<T>)
        for (int block = 0; block < ceil_div<int>(gemm.k, SCALE_BLOCK); block++) {
            const Gemm<T, Result> rest = gemm.from(row, column, block * SCALE_BLOCK);
            sum = multiply_add(rest.a_scales.at(0, 0) * rest.b_scales.at(0, 0),
                               dot_product(rest, 0, 0, least<int>(rest.k, SCALE_BLOCK)), sum);
        }
    else
        sum = dot_product(gemm, row, column, gemm.k);
    gemm.store(sum, row, column);
}

// Forward substitution: x_i = (alpha b_i - sum over j < i of a_ij x_j) / a_ii.
template <class T>
__device__ T solve_row(const Trsm<T> &trsm, int row, int64_t column) {
    T rest = trsm.alpha * trsm.b(row, column);
    for (int solved = 0; solved < row; solved++)
        rest = multiply_add(-trsm.a.value(row, solved), trsm.b(solved, column), rest);
    return trsm.unit ? rest : rest / trsm.a.value(row, row);
}

template <class T>
__global__ void naive_trsm(Trsm<T> batch) {
    const int64_t column = thread_number() % batch.n, entry = thread_number() / batch.n;
    if (entry >= batch.batch)
        return;
    const Trsm<T> trsm = batch.entry(entry);
    for (int row = 0; row < trsm.order; row++)
        trsm.b(row, column) = trsm.alpha == 0 ? 0 : solve_row(trsm, row, column);
}

template <class T, class Result>
const char *launch_gemm(const tilemark_call &call, const Gemm<T, Result> &gemm) {
    if (gemm.empty())
        return nullptr;
    const int64_t places = round_up<int64_t>(gemm.m, strip_rows(gemm.m)) * gemm.n * gemm.batch;
    return launch(call, naive_gemm<T, Result>, one_thread_each(places), gemm);
}

const char *run_gemm(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return AllFormats::dispatch(call->problem->precision, [&](auto input) {
        using T = decltype(input);
        return ResultsOf<T>::dispatch(result_format(call->problem), [&](auto result) {
            return launch_gemm(*call, gemm_of<T, decltype(result)>(*call->problem));
        });
    });
}

const char *run_trsm(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return BlasFormats::dispatch(call->problem->precision, [&](auto element) {
        using T = decltype(element);
        const Trsm<T> trsm = trsm_of<T>(*call->problem).as_lower();
        const int64_t sides = int64_t{trsm.n} * trsm.batch;
        return trsm.empty() ? nullptr : launch(*call, naive_trsm<T>, one_thread_each(sides), trsm);
    });
}

} // namespace

variant_list naive_variants() {
    static const tilemark_variant rows[] = {
        batched_row<AllFormats>("naive", TILEMARK_GEMM, "one thread per result; any size", run_gemm),
        batched_row<BlasFormats>("naive", TILEMARK_TRSM, "one thread per right-hand side; any size",
                                 run_trsm)};
    return {rows, sizeof rows / sizeof *rows};
}

} // namespace tilemark
