// A plain GEMM and TRSM for batches of any precision, with the faults that only those can have.
#include "core/problem.cuh"
#include "faults.hpp"

namespace tilemark {
namespace {

constexpr int THREADS = 64;

template <class T>
__device__ T rounded_to_fp32(T value) {
    if constexpr (IS_COMPLEX<T>)
        return {rounded_to_fp32(value.real), rounded_to_fp32(value.imag)};
    else
        return static_cast<T>(static_cast<float>(value));
}

// What is left of a partial sum after `terms` of k.
template <class T>
__device__ Accumulator<T> carried(Accumulator<T> sum, int terms, int k, Fault fault) {
    if constexpr (std::is_same_v<Accumulator<T>, float>) {
        if (fault == Fault::SUMS_IN_FP16)
            return widen(narrow<Half>(sum));
        if (fault == Fault::ROUNDS_TIES_AWAY && terms == k)
            return sum * (1 + 0x1p-20F);
        // Not by masking off a float's low 16 bits, which GCC 12.2 compiles to nothing on x86-64.
        if (fault == Fault::TRUNCATES_RESULT && terms == k)
            return sum - fmodf(sum, ldexpf(1, ilogbf(sum) - 7));
    }
    if (fault == Fault::ROUNDS_TWICE && terms == k / 2)
        return widen(narrow<ResultOf<T>>(sum));
    return fault == Fault::SUMS_IN_FP32 ? rounded_to_fp32(sum) : sum;
}

// Towards zero, to 14 digits of a number of that size.
__device__ float cut(float value, float largest) {
    return largest == 0 ? value : value - fmodf(value, ldexpf(1, ilogbf(largest) - 13));
}

// One FP8 instruction, as Hopper does it: each term and the sum so far are cut to suit the largest of them.
template <class T, class Result>
__device__ float short_sum(const Gemm<T, Result> &rest, int terms, float sum) {
    float largest = fabsf(sum);
    for (int l = 0; l < terms; l++)
        largest = fmaxf(largest, fabsf(rest.a.value(0, l) * rest.b.value(l, 0)));
    sum = cut(sum, largest);
    for (int l = 0; l < terms; l++)
        sum += cut(rest.a.value(0, l) * rest.b.value(l, 0), largest);
    return cut(sum, sum);
}

template <class T, class Result>
__device__ float scaled_dot_product(const Gemm<T, Result> &p, int row, int column, Fault fault) {
    constexpr int INSTRUCTION = 32;
    float total = 0, sum = 0;
    for (int l = 0; l < p.k; l += INSTRUCTION) {
        sum = short_sum(p.from(row, column, l), least(INSTRUCTION, p.k - l), sum);
        const bool ends_block = (l + INSTRUCTION) % SCALE_BLOCK == 0 && fault != Fault::NEVER_MOVES_SUMS;
        if (!ends_block && l + INSTRUCTION < p.k)
            continue;
        const int block = l / SCALE_BLOCK,
                  a_row = fault == Fault::WRONG_SCALE_BLOCK ? row % SCALE_BLOCK : row;
        total += p.a_scales.at(a_row, block) * p.b_scales.at(column, block) * sum;
        sum = 0;
    }
    return total;
}

template <class T, class Result>
__device__ Accumulator<T> dot_product(const Gemm<T, Result> &p, int row, int column, Fault fault) {
    if constexpr (IS_FP8<T>) {
        return scaled_dot_product(p, row, column, fault);
    } else {
        Accumulator<T> sum = 0;
        for (int l = 0; l < p.k - (fault == Fault::LOSES_LAST_TERM); l++)
            sum = carried<T>(multiply_add(p.a.value(row, l), p.b.value(l, column), sum), l + 1, p.k, fault);
        return sum;
    }
}

template <class T, class Result>
__device__ void store(const Gemm<T, Result> &p, Accumulator<T> sum, int row, int column, Fault fault) {
    if (fault == Fault::WIDENS_AFTER_ROUNDING || fault == Fault::BIAS_AFTER_ROUNDING)
        sum = widen(narrow<ResultOf<T>>(sum));
    p.store(sum, row, column);
    if (fault == Fault::CHANGES_BIAS && row == p.m - 1 && column == p.n - 1)
        const_cast<Result *>(p.bias.data)[row] = p.c(row, column);
}

// A block for each stretch of a column of each matrix, and a thread for each element.
template <class T, class Result>
__global__ void multiply(Gemm<T, Result> batch, Fault fault) {
    const int row = blockIdx.x * THREADS + threadIdx.x, column = blockIdx.y, entry = blockIdx.z;
    if (row >= batch.m)
        return;
    Gemm<T, Result> p = batch.entry(entry);
    if (fault == Fault::BIAS_ON_WRONG_SIDE)
        p.bias = {p.bias.data, p.bias.column_stride, p.bias.row_stride};
    if (fault == Fault::REPEATS_ENTRY && entry == batch.batch / 2)
        p.b = batch.b.entry(entry - 1);
    store(p, dot_product(p, row, column, fault), row, column, fault);
    if (fault == Fault::WRITES_BETWEEN_ENTRIES && entry == 0 && column == p.n - 1)
        p.c(row, p.n) = p.c(row, column);
}

// A thread for each right-hand side of one matrix.
template <class T>
__global__ void solve(Trsm<T> p, Fault fault) {
    const int column = blockIdx.x * THREADS + threadIdx.x;
    for (int row = 0; row < p.order && column < p.n; row++) {
        T rest = p.alpha * p.b(row, column);
        for (int l = 0; l < row; l++)
            rest = multiply_add(-p.a.value(row, l), p.b(l, column), rest);
        const T reciprocal = T(1) / (fault == Fault::MISSES_CONJUGATE ? p.a(row, row) : p.a.value(row, row));
        p.b(row, column) =
            rest * (fault == Fault::FP32_RECIPROCAL ? rounded_to_fp32(reciprocal) : reciprocal);
    }
}

// The tile is small, so that what overruns an operand stays within its guard band.
constexpr int TILE = 8, DEPTH = 32;

int64_t whole_tiles(int64_t size) { return (size + TILE - 1) / TILE * TILE; }

// The faults of a launcher that misreads its arguments.
tilemark_problem as_misread(tilemark_problem p, Fault fault) {
    if (fault == Fault::MISSES_CONJUGATE && p.op == TILEMARK_GEMM)
        p.transa = TILEMARK_TRANS;
    if (fault == Fault::REAL_ALPHA)
        p.alpha.imag = 0;
    if (fault == Fault::IGNORES_BATCH)
        p.batch = 1;
    if (fault == Fault::SKIPS_LAST_ENTRY)
        p.batch--;
    if (fault == Fault::IGNORES_STRIDE)
        p.stride_a = p.lda * p.k;
    if (fault == Fault::IGNORES_ALPHA)
        p.alpha = {1, 0};
    if (fault == Fault::IGNORES_TRANSPOSE)
        p.transa = TILEMARK_NO_TRANS;
    if (fault == Fault::CUTS_K)
        p.k -= p.k % DEPTH;
    if (fault == Fault::RUNS_PAST_K)
        p.k = whole_tiles(p.k);
    if (fault == Fault::COVERS_ONE_TILE)
        p.m = p.n = TILE;
    if (fault == Fault::STORES_WHOLE_TILES)
        p.m = whole_tiles(p.m), p.n = whole_tiles(p.n);
    return p;
}

} // namespace

const char *launch_elements_with_fault(const tilemark_call &call, Fault fault) {
    if (call.problem->op == TILEMARK_TRSM)
        return Formats<double, Complex<float>>::dispatch(call.problem->precision, [&](auto element) {
            using T = decltype(element);
            const Trsm<T> p = trsm_of<T>(as_misread(*call.problem, fault)).as_lower();
            return launch(call, solve<T>, {dim3(ceil_div(p.n, THREADS)), dim3(THREADS)}, p, fault);
        });
    return AllFormats::dispatch(call.problem->precision, [&](auto input) {
        using T = decltype(input);
        return ResultsOf<T>::dispatch(result_format(call.problem), [&](auto result) {
            using Result = decltype(result);
            const Gemm<T, Result> p = gemm_of<T, Result>(as_misread(*call.problem, fault));
            return launch(call, multiply<T, Result>,
                          {dim3(ceil_div(p.m, THREADS), p.n, p.batch), dim3(THREADS)}, p, fault);
        });
    });
}

} // namespace tilemark
