// Carries a narrow operand of any alignment through registers, into tiles that run along k.
#pragma once

#include "core/problem.cuh"

namespace tilemark::tensor {

constexpr int STEP_BYTES = 128, STEP_WORDS = STEP_BYTES / 4;

// The vector of padding keeps a warp's reads on different banks.
template <class T, int LINES>
struct alignas(16) LineTile {
    T at[LINES][STEP_BYTES / sizeof(T) + PER_VECTOR<T>];
};

// A thread carries runs of 16 bytes that lie together in memory: along k, or else across lines. What is
// outside the operand arrives as zero.
template <class T, int LINES, int THREADS>
class Carrier {
public:
    // The view is indexed by (line, k).
    __device__ Carrier(View<const T> operand, int lines, int depth)
        : along_k(operand.column_stride == 1), stride(along_k ? operand.row_stride : operand.column_stride),
          aligned((along_k ? operand.transposed() : operand).has_aligned_columns()) {
        const int thread = static_cast<int>(threadIdx.x);
        line = along_k ? thread / 8 : (thread % 2 + thread / 32 % (ACROSS / 2) * 2) * RUN;
        k = along_k ? thread % 8 * RUN : thread % 32 / 2 + thread / 32 / (ACROSS / 2) * 16;
        source = &operand(line, k);
        lines_left = lines - line;
        depth_left = depth - k;
    }

    // One branch serves all the runs: a branch for each would make each load wait for the one before.
    __device__ __forceinline__ void fetch() {
        bool in_vectors = aligned;
        for_each_run([&](Words &, const T *, int present) { in_vectors &= present <= 0 || present >= RUN; });
        if (in_vectors)
            for_each_run(
                [](Words &run, const T *from, int present) { run = load_words_if(present > 0, from); });
        else
            for_each_run([](Words &run, const T *from, int present) {
                Vector<RUN, T> values;
#pragma unroll
                for (int e = 0; e < RUN; e++)
                    values[e] = load_if(e < present, from + e);
                memcpy(&run, &values, sizeof run);
            });
        source += DEPTH * (along_k ? 1 : stride);
        depth_left -= DEPTH;
    }

    __device__ __forceinline__ void deliver(LineTile<T, LINES> &tile) const {
#pragma unroll
        for (int i = 0; i < RUNS; i++) {
            Vector<RUN, T> run;
            memcpy(&run, &runs[i], sizeof run);
#pragma unroll
            for (int e = 0; e < RUN; e++)
                run[e] = as_operand(run[e]);
            if (along_k)
                store_vector(&tile.at[line + i * (THREADS / 8)][k], run);
            else
#pragma unroll
                for (int e = 0; e < RUN; e++)
                    tile.at[line + i / DOWN * ACROSS * RUN + e][k + i % DOWN * K_STEP] = run[e];
        }
    }

private:
    static constexpr int RUN = PER_VECTOR<T>, DEPTH = 8 * RUN, RUNS = LINES * 8 / THREADS;
    // Across lines, a warp takes two runs at each of 16 values of k, and the block ACROSS at each of K_STEP.
    static constexpr int ACROSS = least(THREADS / 16, LINES / RUN), K_STEP = THREADS / ACROSS,
                         DOWN = DEPTH / K_STEP;
    static_assert(RUNS * THREADS == LINES * 8 && DOWN * K_STEP == DEPTH);

    // Calls visit(run, where it starts, how many values the operand has from there on).
    template <class Visit>
    __device__ __forceinline__ void for_each_run(Visit visit) {
#pragma unroll
        for (int i = 0; i < RUNS; i++) {
            const int more_lines = along_k ? i * (THREADS / 8) : i / DOWN * ACROSS * RUN;
            const int more_k = along_k ? 0 : i % DOWN * K_STEP;
            const int lines = lines_left - more_lines, depth = depth_left - more_k;
            visit(runs[i], source + (along_k ? more_lines * stride : more_lines + more_k * stride),
                  least(lines, depth) <= 0 ? 0
                  : along_k                ? depth
                                           : lines);
        }
    }

    Words runs[RUNS];
    const T *source;
    bool along_k;
    int64_t stride;
    bool aligned;
    int line, k, lines_left, depth_left;
};

} // namespace tilemark::tensor
