// Copies an operand that TMA cannot read into one that it can.
#include "core/problem.cuh"
#include "gemm/wgmma/launch.hpp"

namespace tilemark::wgmma {
namespace {

constexpr int THREADS = 256, RUNS = 4;

template <class T>
struct Copy {
    View<const T> from;
    View<T> to;
    int rows, columns;
    int runs_together; // Of one column, in neighbouring lanes, so that a warp reads neighbouring addresses.

    __host__ __device__ int column_step() const { return THREADS / runs_together; }
    __host__ __device__ unsigned blocks_down() const { return ceil_div(rows, runs_together * PER_VECTOR<T>); }
    __host__ __device__ unsigned blocks_across() const { return ceil_div(columns, column_step() * RUNS); }
};

// A thread fills one 16-byte run in each of a few columns.
template <class T>
__global__ void __launch_bounds__(THREADS) copy_aligned(Copy<T> job) {
    constexpr int RUN = PER_VECTOR<T>;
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
            store_vector(&job.to.entry(entry)(row, column), runs[j]);
}

// Only the size of T matters.
template <class T>
const char *launch_copy(const tilemark_call &call, const Realignment &job, void *memory) {
    const int runs_together = job.from.row_stride != 1 ? 2 : job.rows > 64 * PER_VECTOR<T> ? 32 : 8;
    const Copy<T> copy{view_of<const T>(job.from), view_of<T>(job.copy(memory)), job.rows, job.columns,
                       runs_together};
    const dim3 grid(copy.blocks_down() * copy.blocks_across() * job.entries);
    return launch(call, copy_aligned<T>, {grid, THREADS, 0, Start::EARLY}, copy);
}

} // namespace

const char *realign(const tilemark_call &call, const Realignment &job, void *memory) {
    return (job.value_bytes == 1   ? launch_copy<Int8>
            : job.value_bytes == 2 ? launch_copy<Half>
                                   : launch_copy<float>)(call, job, memory);
}

} // namespace tilemark::wgmma
