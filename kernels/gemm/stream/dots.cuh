// GEMM as dot products, for a long k and few columns. Values go straight from memory to registers one at a
// time, so every layout and alignment runs the same code, and L1 joins the loads of neighbouring threads.
#pragma once

#include "core/problem.cuh"
#include "gemm/stream/numbering.cuh"

namespace tilemark::stream {

constexpr int DOTS_THREADS = 256, SPLITS_PER_LANE = 16, MOST_SPLITS = 32 * SPLITS_PER_LANE;

// A team of threads computes a tile of C over one split of k. Its fastest threads lie across the tile's rows,
// and form a layer. The layers take values of k in turn.
struct Teams {
    int across_bits, layer_bits; // Both counts are powers of two.
    Radix tile_columns, tile_rows;
    int count;
    int splits, depth; // The depth is that of one split.

    // The threads of a team that are in one warp.
    __host__ __device__ int lane_bits() const { return least(across_bits + layer_bits, 5); }
};

// What one thread sums, and how many values of k it loads before it waits for the first.
template <class T, int TILE_ROWS, int TILE_COLUMNS, int WORDS_AHEAD, int BLOCKS_PER_SM>
struct DotsShape {
    using Input = T;
    static constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS, BLOCKS = BLOCKS_PER_SM;
    static constexpr int UNROLL = WORDS_AHEAD / ceil_div<int>(sizeof(T), 4);
    using Sums = Accumulator<T>[ROWS * COLUMNS];
    // What they take of shared memory. An odd number keeps small teams off each other's banks.
    static constexpr int PITCH = ROWS * COLUMNS | 1;
};

template <class Sum>
__device__ __forceinline__ Sum from_lane(Sum sum, int distance) {
    if constexpr (IS_COMPLEX<Sum>)
        return {from_lane(sum.real, distance), from_lane(sum.imag, distance)};
    else
        return __shfl_xor_sync(WHOLE_WARP, sum, distance);
}

// The rows of A or the columns of B. Strides count bytes.
struct Lines {
    const char *data;
    int64_t line_stride, depth_stride, entry_stride;
    int64_t step; // From one of a layer's values of k to its next.

    Lines(const Operand &rows, int64_t bytes, const Teams &teams)
        : data(static_cast<const char *>(rows.data)), line_stride(rows.row_stride * bytes),
          depth_stride(rows.column_stride * bytes), entry_stride(rows.entry_stride * bytes),
          step(depth_stride << teams.layer_bits) {}

    __device__ __forceinline__ const char *at(int line, int depth, int entry) const {
        return data + steps(entry, entry_stride) + steps(depth, depth_stride) + steps(line, line_stride);
    }
};

// Where a team's tile starts.
struct Corner {
    int row, column, entry;
};

// A thread's share of its team's tile. Past C's edge it repeats the last row or column.
template <class Shape, class T>
__device__ __forceinline__ void sum_layer(const Gemm<T> &gemm, const Lines &a, const Lines &b,
                                          const Teams &teams, Corner corner, int member,
                                          typename Shape::Sums &sums) {
    constexpr int ROWS = Shape::ROWS, LINES = ROWS + Shape::COLUMNS;
    const int across = 1 << teams.across_bits, layers = 1 << teams.layer_bits;
    const int row = corner.row + (member & (across - 1)), layer = member >> teams.across_bits;
    const int first = static_cast<int>(blockIdx.y) * teams.depth;
    const char *from[LINES];
#pragma unroll
    for (int line = 0; line < LINES; line++)
        from[line] = line < ROWS
                         ? a.at(least(row + line * across, gemm.m - 1), first + layer, corner.entry)
                         : b.at(least(corner.column + line - ROWS, gemm.n - 1), first + layer, corner.entry);

#pragma unroll 1
    for (int left = least(gemm.k - first, teams.depth); left > 0; left -= Shape::UNROLL * layers) {
        const int steps_left = (left - layer - 1) >> teams.layer_bits;
        T values[Shape::UNROLL][LINES];
#pragma unroll
        for (int u = 0; u < Shape::UNROLL; u++)
#pragma unroll
            for (int line = 0; line < LINES; line++) {
                values[u][line] = load_if(u <= steps_left, reinterpret_cast<const T *>(from[line]));
                from[line] += line < ROWS ? a.step : b.step;
            }
        __syncwarp(); // Keeps the compiler from putting loads after the first products.
#pragma unroll
        for (int u = 0; u < Shape::UNROLL; u++)
#pragma unroll
            for (int j = 0; j < Shape::COLUMNS; j++) {
                const Accumulator<T> factor =
                    conjugate_if(gemm.a.conjugated != gemm.b.conjugated, widen(values[u][ROWS + j]));
#pragma unroll
                for (int i = 0; i < ROWS; i++)
                    sums[j * ROWS + i] = multiply_add(widen(values[u][i]), factor, sums[j * ROWS + i]);
            }
    }
}

// Adds the layers within each warp, and leaves one column-major tile in shared memory for each of a team's
// warps. Returns the team's first.
template <int PITCH, class Sum, int COUNT>
__device__ __forceinline__ const Sum *gather_warps(const Teams &teams, Sum (&sums)[COUNT]) {
    const int thread = static_cast<int>(threadIdx.x), across = 1 << teams.across_bits;
    const int lanes = 1 << teams.lane_bits(), team_size = across << teams.layer_bits;
#pragma unroll 1
    for (int distance = across; distance < lanes; distance *= 2)
#pragma unroll
        for (Sum &sum : sums)
            sum += from_lane(sum, distance);

    const auto tile_of = [&](int owner) {
        return &shared_memory<Sum>() + (owner >> teams.lane_bits()) * PITCH * across;
    };
    if ((thread & (lanes - 1)) < across)
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            tile_of(thread)[i * across + (thread & (across - 1))] = sums[i];
    __syncthreads();
    return tile_of(thread & -team_size);
}

// With split-K, each result's partial sums lie side by side in the workspace.
template <class Shape, class T = typename Shape::Input>
__global__ void __launch_bounds__(DOTS_THREADS, blocks_to_budget_for(Shape::BLOCKS))
    dots_gemm(Gemm<T> gemm, Lines a, Lines b, Teams teams, Accumulator<T> *partials) {
    const int team_bits = teams.across_bits + teams.layer_bits, team_size = 1 << team_bits;
    const int member = static_cast<int>(threadIdx.x) & (team_size - 1);
    const int team = static_cast<int>(blockIdx.x * (DOTS_THREADS >> team_bits) + (threadIdx.x >> team_bits));
    const int rows = Shape::ROWS << teams.across_bits, results = rows * Shape::COLUMNS;
    Corner corner{0, 0, least(team, teams.count - 1)};
    corner.column = teams.tile_columns.take_from(corner.entry) * Shape::COLUMNS;
    corner.row = teams.tile_rows.take_from(corner.entry) * rows;
    follow_earlier_work();

    if (gemm.epilogue.reads_result() && member < least(rows, gemm.m - corner.row))
        prefetch_to_l2(&gemm.c.entry(corner.entry)(corner.row + member, corner.column));
    typename Shape::Sums sums = {};
    sum_layer<Shape>(gemm, a, b, teams, corner, member, sums);
    const Accumulator<T> *tiles = gather_warps<Shape::PITCH>(teams, sums);

#pragma unroll 1
    for (int result = member; result < results && team < teams.count; result += team_size) {
        const int row = corner.row + (result & (rows - 1));
        const int column = corner.column + (result >> teams.across_bits) / Shape::ROWS;
        if (row >= gemm.m || column >= gemm.n)
            continue;
        Accumulator<T> sum = tiles[result];
#pragma unroll 1
        for (int warp = 1; warp < team_size / 32; warp++)
            sum += tiles[(warp * Shape::PITCH << teams.across_bits) + result];
        sum = conjugate_if(gemm.a.conjugated, sum);
        if (teams.splits == 1)
            gemm.entry(corner.entry).store(sum, row, column);
        else
            partials[((corner.entry * gemm.n + column) * gemm.m + row) * teams.splits +
                     static_cast<int>(blockIdx.y)] = sum;
    }
}

// Split-K's second launch. There are few results and many splits, so up to a warp shares each result, and
// has all of its loads in flight at once.
template <class T>
__global__ void __launch_bounds__(DOTS_THREADS)
    finish_dots(Gemm<T> gemm, const Accumulator<T> *partials, int splits, int lane_bits) {
    const int thread = static_cast<int>(blockIdx.x * DOTS_THREADS + threadIdx.x), lanes = 1 << lane_bits;
    const int result = thread >> lane_bits, member = thread & (lanes - 1);
    const int row = result % gemm.m, column = result / gemm.m % gemm.n, entry = result / gemm.m / gemm.n;
    const int left = entry < gemm.batch ? splits - member : 0;
    follow_earlier_work();

    Accumulator<T> parts[SPLITS_PER_LANE], sum = 0;
#pragma unroll
    for (int i = 0; i < SPLITS_PER_LANE; i++)
        parts[i] = load_if(32 * i < left, partials + result * splits + member + 32 * i);
#pragma unroll
    for (const Accumulator<T> &part : parts)
        sum += part;
#pragma unroll 1
    for (int distance = 1; distance < lanes; distance *= 2)
        sum += from_lane(sum, distance);
    if (member == 0 && entry < gemm.batch)
        gemm.entry(entry).store(sum, row, column);
}

template <class Shape>
const char *launch_dots(const tilemark_call &call, const Problem &problem, const Teams &teams) {
    using T = typename Shape::Input;
    const Gemm<T> gemm = gemm_of<T>(problem);
    auto *partials = static_cast<Accumulator<T> *>(call.workspace);
    const dim3 grid(ceil_div(teams.count, DOTS_THREADS >> (teams.across_bits + teams.layer_bits)),
                    teams.splits);
    const size_t shared_bytes =
        sizeof(Accumulator<T>) * Shape::PITCH * (DOTS_THREADS >> teams.lane_bits() << teams.across_bits);
    const char *failure = launch(call, dots_gemm<Shape>, {grid, DOTS_THREADS, shared_bytes, Start::EARLY},
                                 gemm, Lines(problem.a, sizeof(T), teams),
                                 Lines(problem.b.transposed(), sizeof(T), teams), teams, partials);
    if (failure || teams.splits == 1)
        return failure;
    const int lane_bits = least(bits_for(teams.splits), 5);
    const dim3 blocks(ceil_div(gemm.m * gemm.n * gemm.batch << lane_bits, DOTS_THREADS));
    return launch(call, finish_dots<T>, {blocks, DOTS_THREADS, 0, Start::EARLY}, gemm, partials, teams.splits,
                  lane_bits);
}

} // namespace tilemark::stream
