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
        return static_cast<float>(value);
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
        return widen(narrow<T>(sum));
    return fault == Fault::SUMS_IN_FP32 ? rounded_to_fp32(sum) : sum;
}

template <class T>
__device__ Accumulator<T> dot_product(const Gemm<T> &p, int row, int column, Fault fault) {
    Accumulator<T> sum = 0;
    for (int l = 0; l < p.k - (fault == Fault::LOSES_LAST_TERM); l++)
        sum = carried<T>(multiply_add(p.a.value(row, l), p.b.value(l, column), sum), l + 1, p.k, fault);
    return sum;
}

// A block for each stretch of a column of each matrix, and a thread for each element.
template <class T>
__global__ void multiply(Gemm<T> batch, Fault fault) {
    const int row = blockIdx.x * THREADS + threadIdx.x, column = blockIdx.y, entry = blockIdx.z;
    if (row >= batch.m)
        return;
    Gemm<T> p = batch.entry(entry);
    if (fault == Fault::REPEATS_ENTRY && entry == batch.batch / 2)
        p.b = batch.b.entry(entry - 1);
    p.store(dot_product(p, row, column, fault), row, column);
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

// The faults of a launcher that misreads its arguments.
tilemark_problem as_misread(tilemark_problem p, Fault fault) {
    if (fault == Fault::MISSES_CONJUGATE)
        p.transa = TILEMARK_TRANS;
    if (fault == Fault::REAL_ALPHA)
        p.alpha.imag = 0;
    if (fault == Fault::IGNORES_BATCH)
        p.batch = 1;
    if (fault == Fault::SKIPS_LAST_ENTRY)
        p.batch--;
    if (fault == Fault::IGNORES_STRIDE)
        p.stride_a = p.lda * p.k;
    return p;
}

} // namespace

const char *launch_elements_with_fault(const tilemark_call &call, Fault fault) {
    if (call.problem->op == TILEMARK_TRSM)
        return Formats<double, Complex<float>>::dispatch(call.problem->precision, [&](auto element) {
            using T = decltype(element);
            const Trsm<T> p = trsm_of<T>(*call.problem).as_lower();
            return launch(call, solve<T>, {dim3(ceil_div(p.n, THREADS)), dim3(THREADS)}, p, fault);
        });
    return Formats<float, double, Complex<float>, Complex<double>, Tf32, Half, BFloat>::dispatch(
        call.problem->precision, [&](auto element) {
            using T = decltype(element);
            const Gemm<T> p = gemm_of<T>(as_misread(*call.problem, fault));
            return launch(call, multiply<T>, {dim3(ceil_div(p.m, THREADS), p.n, p.batch), dim3(THREADS)}, p,
                          fault);
        });
}

} // namespace tilemark
