// Copies an operand that TMA cannot read into one that it can.
#pragma once

#include "core/problem.cuh"

namespace tilemark::tensor {

template <class T>
struct Realignment {
    static constexpr int THREADS = 256, RUN = PER_VECTOR<T>, RUNS = 4;

    View<const T> from;
    int rows, columns, entries;
    int runs_together; // Of one column, in neighbouring lanes, so that a warp reads neighbouring addresses.
    T *to;

    Realignment(View<const T> matrix, int height, int width, int count, void *memory)
        : from(matrix), rows(height), columns(width), entries(count),
          runs_together(matrix.row_stride == 1 && height > 64 * RUN ? 32
                        : matrix.row_stride == 1                    ? 8
                                                                    : 2),
          to(static_cast<T *>(memory)) {}

    // Long columns start on cache lines, as TMA's boxes then do.
    __host__ __device__ int64_t pitch() const {
        return round_up<int64_t>(rows, rows > 64 * RUN ? 8 * RUN : RUN);
    }
    __host__ __device__ View<T> copy() const {
        return {to, 1, pitch(), entries == 1 ? 0 : pitch() * columns};
    }
    size_t bytes() const { return round_up<size_t>(pitch() * columns * entries * sizeof(T), 256); }

    __host__ __device__ int column_step() const { return THREADS / runs_together; }
    __host__ __device__ unsigned blocks_down() const { return ceil_div(rows, runs_together * RUN); }
    __host__ __device__ unsigned blocks_across() const { return ceil_div(columns, column_step() * RUNS); }
};

// A thread fills one 16-byte run in each of a few columns.
template <class T>
__global__ void __launch_bounds__(Realignment<T>::THREADS) realign(Realignment<T> job) {
    constexpr int RUN = Realignment<T>::RUN, RUNS = Realignment<T>::RUNS;
    const unsigned strip = blockIdx.x / job.blocks_down(), entry = strip / job.blocks_across();
    const int thread = static_cast<int>(threadIdx.x);
    const int row =
        (static_cast<int>(blockIdx.x % job.blocks_down()) * job.runs_together + thread % job.runs_together) *
        RUN;
    const int first =
        static_cast<int>(strip % job.blocks_across()) * job.column_step() * RUNS + thread / job.runs_together;
    follow_earlier_work();

    Vector<RUN, T> runs[RUNS];
#pragma unroll
    for (int j = 0; j < RUNS; j++) {
        const int column = first + j * job.column_step(), rows = column < job.columns ? job.rows - row : 0;
        const T *from = &job.from.entry(entry)(row, column);
#pragma unroll
        for (int i = 0; i < RUN; i++, from += job.from.row_stride)
            runs[j][i] = load_if(i < rows, from);
    }
#pragma unroll
    for (int j = 0; j < RUNS; j++)
        if (const int column = first + j * job.column_step(); row < job.rows && column < job.columns)
            store_vector(&job.copy().entry(entry)(row, column), runs[j]);
}

template <class T>
const char *run_realignment(const tilemark_call &call, const Realignment<T> &job) {
    const dim3 grid(job.blocks_down() * job.blocks_across() * job.entries);
    return launch(call, realign<T>, {grid, Realignment<T>::THREADS, 0, Start::EARLY}, job);
}

} // namespace tilemark::tensor
