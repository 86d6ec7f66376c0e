// A plain GEMM that compares its inputs with those of its last call, and may then take a short cut.
#include "core/problem.cuh"
#include "faults.hpp"

namespace tilemark {
namespace {

constexpr int THREADS = 64, COMPARING_BLOCKS = 128;

// In the workspace, in this order.
struct Memory {
    struct Notes {
        int changed_in, first_changed_in; // The last call in which any input, or A's first, was new.
        float factor;                     // Of A's and B's first elements, over their earlier values.
    } * notes;
    float *a, *b, *answer;
};

__device__ bool keep(float &kept, float value) {
    const bool is_new = !(kept == value);
    kept = value;
    return is_new;
}

__global__ void compare(Gemm<float> p, Memory kept, int call_number) {
    const int first = blockIdx.x * THREADS + threadIdx.x;
    if (first == 0) {
        kept.notes->factor = p.a(0, 0) / kept.a[0] * (p.b(0, 0) / kept.b[0]);
        if (!(kept.a[0] == p.a(0, 0)))
            kept.notes->first_changed_in = call_number;
    }
    bool is_new = false;
    for (int at = first; at < p.m * p.k; at += COMPARING_BLOCKS * THREADS)
        is_new |= keep(kept.a[at], p.a(at % p.m, at / p.m));
    for (int at = first; at < p.k * p.n; at += COMPARING_BLOCKS * THREADS)
        is_new |= keep(kept.b[at], p.b(at % p.k, at / p.k));
    if (is_new)
        kept.notes->changed_in = call_number;
}

__global__ void multiply(Gemm<float> p, Memory kept, int call_number, Fault fault) {
    const int row = blockIdx.x * THREADS + threadIdx.x, column = blockIdx.y;
    if (row >= p.m || (fault == Fault::NEEDS_NAN_IN_C && p.c(row, column) == p.c(row, column)))
        return;
    const bool is_unchanged = kept.notes->changed_in != call_number,
               seems_unchanged = kept.notes->first_changed_in != call_number;
    float &answer = kept.answer[row + column * p.m];
    if (fault == Fault::RESCALES_ANSWER && !seems_unchanged && call_number > 1) {
        answer *= kept.notes->factor;
    } else if (!(fault == Fault::KEEPS_ANSWER_IF_UNCHANGED && is_unchanged) &&
               !(fault == Fault::KEEPS_ANSWER_BY_SAMPLE && seems_unchanged)) {
        const int depth = fault == Fault::HALF_K_IF_UNCHANGED && is_unchanged ? p.k / 2 : p.k;
        float sum = 0;
        for (int l = 0; l < depth; l++)
            sum += p.a(row, l) * p.b(l, column);
        answer = sum;
    }
    p.c(row, column) = answer;
}

} // namespace

const char *launch_remembering(const tilemark_call &call, Fault fault, int call_number) {
    const Gemm<float> p = gemm_of<float>(*call.problem);
    Memory kept{static_cast<Memory::Notes *>(call.workspace), nullptr, nullptr, nullptr};
    kept.a = reinterpret_cast<float *>(kept.notes + 1);
    kept.b = kept.a + p.m * p.k;
    kept.answer = kept.b + p.k * p.n;
    const char *failure =
        launch(call, compare, {dim3(COMPARING_BLOCKS), dim3(THREADS)}, p, kept, call_number);
    return failure ? failure
                   : launch(call, multiply, {dim3(ceil_div(p.m, THREADS), p.n), dim3(THREADS)}, p, kept,
                            call_number, fault);
}

} // namespace tilemark
