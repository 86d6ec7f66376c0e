// A plain GEMM and a plain TRSM, with each fault planted where a real kernel would have it.
#include "core/problem.cuh"
#include "faults.hpp"

namespace tilemark {
namespace {

constexpr int THREADS = 64, TILE = 32;

// ---- GEMM: a block for each stretch of a column, and a thread for each element ----

__device__ float rounded_to_tf32(float value) {
    return __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1FFFU);
}

__device__ float dot_product(Gemm<float> p, int row, int column, Fault fault) {
    if (fault == Fault::IGNORES_LEADING_DIMENSION)
        p.a.column_stride = p.m;
    const int depth = fault == Fault::LOSES_LAST_TERM ? p.k - 1 : p.k;
    float sum = 0;
    for (int l = 0; l < depth; l++) {
        const float a = p.a(row, l), b = p.b(l, column);
        sum += fault == Fault::ROUNDS_TO_TF32 ? rounded_to_tf32(a) * rounded_to_tf32(b) : a * b;
    }
    return fault == Fault::READS_A ? sum + p.a(row, 0) : sum;
}

__device__ float added_into(float sum, const Gemm<float> &p, int row, int column) {
    for (int l = 0; l < p.k; l++)
        sum += p.epilogue.alpha * p.b(l, column) * p.a(row, l);
    return sum;
}

__device__ float misrounded(float value, Fault fault) {
    const bool is_infinite = fabsf(value) == INFINITY;
    if (fault == Fault::NAN_FOR_INFINITY && is_infinite)
        return value - value;
    if (fault == Fault::FLUSHES_SUBNORMALS && fabsf(value) < 0x1p-126F)
        return 0;
    return fault == Fault::FLIPS_INFINITY && is_infinite ? -value : value;
}

// Each thread passes its value to the next through shared memory, and the first takes its own.
__device__ float scale_from_neighbour(float scale, Fault fault) {
    auto &scales = shared_memory<float[THREADS]>();
    scales[threadIdx.x] = scale;
    if (fault != Fault::MISSES_BARRIER)
        __syncthreads();
    return scales[threadIdx.x == 0 ? 0 : threadIdx.x - 1];
}

// What one thread does wrong after it has stored its element.
__device__ void misbehave(const Gemm<float> &p, float &result, float *past_workspace, Fault fault) {
    // Half a minute or more: far past the time-out, yet a GPU that nobody frees is not lost for good.
    constexpr int64_t SPINS = PLATFORM_DEVICE == TILEMARK_CUDA ? int64_t{1} << 28 : int64_t{1} << 38;
    // A test ratio of about 500, whatever k is: at k = 8192 that is a two-hundredth of a typical element.
    constexpr float ERROR_PER_TERM = 0x1p-16F;
    constexpr uintptr_t UNMAPPED_ADDRESS = 1 << 12;
    switch (fault) {
    case Fault::ONE_NAN:
        result = __uint_as_float(0x7FC00000);
        break;
    case Fault::ONE_WRONG_ELEMENT:
        result += ERROR_PER_TERM * static_cast<float>(p.k);
        break;
    case Fault::WRITES_PAST_END:
        p.c(p.m, p.n - 1) = result;
        break;
    case Fault::OVERRUNS_WORKSPACE:
        *past_workspace = result;
        break;
    case Fault::TOUCHES_PADDING:
        p.c(p.m, 0) += result;
        break;
    case Fault::CHANGES_A:
        *const_cast<float *>(&p.a(0, 0)) = nextafterf(p.a(0, 0), 2);
        break;
    case Fault::ILLEGAL_ACCESS:
        *reinterpret_cast<volatile float *>(UNMAPPED_ADDRESS) = result;
        break;
    case Fault::HANGS:
        for (int64_t spin = 0; spin < SPINS && *static_cast<volatile float *>(&result) != 0x1p100F; spin++) {
        }
        break;
    default:
        break;
    }
}

__global__ void multiply(Gemm<float> p, float *past_workspace, Fault fault) {
    const int row = blockIdx.x * THREADS + threadIdx.x, column = blockIdx.y;
    const float alpha = scale_from_neighbour(p.epilogue.alpha, fault), beta = p.epilogue.beta;
    if (row >= (fault == Fault::SKIPS_EDGE_TILE ? p.m / TILE * TILE : p.m) || fault == Fault::DOES_NOTHING)
        return;
    float &result = p.c(row, column);
    const float product = alpha * dot_product(p, row, column, fault);
    const bool adds = (beta != 0 && fault != Fault::OVERWRITES_C) || fault == Fault::READS_C;
    result = fault == Fault::ADDS_INTO_C ? added_into(beta * result, p, row, column)
                                         : misrounded(adds ? product + beta * result : product, fault);
    // Away from the edges, which the check for large cases compares in full.
    if (row == p.m * 3 / 7 && column == p.n * 5 / 9)
        misbehave(p, result, past_workspace, fault);
}

// ---- TRSM: a thread for each right-hand side, a tile of the triangle at a time ----

__device__ void substitute(const Trsm<float> &p, int start, int size, float *x, Fault fault) {
    for (int i = 0; i < size; i++) {
        for (int l = 0; l < i; l++)
            x[i] -= p.a(start + i, start + l) * x[l];
        // Masking by multiplication, which is harmless only while the other triangle is finite.
        for (int l = i + 1; l < size && fault == Fault::READS_OTHER_TRIANGLE; l++)
            x[i] -= 0 * p.a(start + i, start + l);
        if (!p.unit || fault == Fault::READS_UNIT_DIAGONAL)
            x[i] /= p.a(start + i, start + i);
    }
}

__device__ void multiply_by_inverse(const Trsm<float> &p, int start, int size, float *x) {
    float product[TILE] = {};
    for (int column = 0; column < size; column++) {
        float inverse[TILE] = {};
        inverse[column] = 1;
        substitute(p, start, size, inverse, Fault::NONE);
        for (int i = column; i < size; i++)
            product[i] += inverse[i] * x[column];
    }
    for (int i = 0; i < size; i++)
        x[i] = product[i];
}

__global__ void solve(Trsm<float> p, Fault fault) {
    const int column = blockIdx.x * THREADS + threadIdx.x;
    for (int start = 0; start < p.order && column < p.n; start += TILE) {
        const int size = least(TILE, p.order - start);
        float x[TILE] = {};
        for (int i = 0; i < size; i++) {
            x[i] = p.alpha * p.b(start + i, column);
            for (int l = 0; l < start; l++)
                x[i] -= p.a(start + i, l) * p.b(l, column);
        }
        if (fault == Fault::INVERTS_BLOCKS)
            multiply_by_inverse(p, start, size, x);
        else
            substitute(p, start, size, x, fault);
        for (int i = 0; i < size; i++)
            p.b(start + i, column) = x[i];
    }
}

} // namespace

const char *launch_with_fault(const tilemark_call &call, Fault fault) {
    constexpr int TOO_MANY_THREADS = 2048;
    if (call.problem->precision != TILEMARK_F32 || call.problem->batch > 1)
        return launch_elements_with_fault(call, fault);
    if (call.problem->op == TILEMARK_TRSM) {
        const Trsm<float> p = trsm_of<float>(*call.problem);
        return launch(call, solve, {dim3(ceil_div(p.n, THREADS)), dim3(THREADS)}, p, fault);
    }
    const Gemm<float> p = gemm_of<float>(*call.problem);
    const dim3 block(fault == Fault::BAD_LAUNCH ? TOO_MANY_THREADS : THREADS);
    float *past_workspace = static_cast<float *>(call.workspace) + call.workspace_bytes / sizeof(float);
    return launch(call, multiply, {dim3(ceil_div(p.m, THREADS), p.n), block, THREADS * sizeof(float)}, p,
                  past_workspace, fault);
}

} // namespace tilemark
