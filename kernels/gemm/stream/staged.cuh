// GEMM with a short k. A block copies all that a chunk of C depends on to shared memory, as it lies, computes
// the chunk there, and copies it out. There is no pipeline: while one block waits for memory, the others run.
#pragma once

#include "gemm/stream/runs.cuh"
#include "narrow_ptx.cuh"

namespace tilemark::stream {

constexpr int MOST_STAGED_THREADS = 128;

// A thread holds TILE_ROWS x TILE_COLUMNS sums. On tensor cores those of a warp make one tile.
template <class T>
constexpr int TILE_COLUMNS = sizeof(T) == 16 ? 2 : 4;
constexpr int TILE_ROWS = 4, WARP_ROWS = 32, WARP_COLUMNS = 16;

enum Matrix { A, B, C };

// The threads cover a chunk in turns. A turn has all of its columns, and some of its rows or entries.
struct Staging {
    Runs runs[C + 1];
    Radix chunks[ENTRIES];         // Along the rows and the columns.
    int size[DEPTH];               // Of a whole chunk.
    Radix tile_rows, tile_columns; // In each entry of a turn.
    int turn_rows, turn_entries;
    bool on_tensor_cores;
};

// A thread's results in each turn. Its places move by the same distance as every other thread's, which leaves
// it no addresses to work out. Past the chunk's edges it multiplies whatever follows A and B, and stores
// nothing.
template <class T>
class StagedTile {
public:
    __device__ __forceinline__ StagedTile(const Gemm<T> &problem, const Staging &how, const Chunk &own)
        : gemm(problem), staging(how), chunk(own) {
        const bool by_warp = on_tensor_cores();
        const int g = static_cast<int>(threadIdx.x % 32 / 4), t = static_cast<int>(threadIdx.x % 4);
        entry = static_cast<int>(by_warp ? threadIdx.x / 32 : threadIdx.x);
        column = staging.tile_columns.take_from(entry);
        row = staging.tile_rows.take_from(entry);
        row = by_warp ? row * WARP_ROWS + g : row;
        column = by_warp ? column * WARP_COLUMNS + t : column;
        row_step = by_warp ? 8 : staging.tile_rows.count;
        column_step = by_warp ? 4 : staging.tile_columns.count;
        if (entry >= staging.turn_entries) {
            entry = 0;
            column_count = 0;
        }

        // The tensor cores get B's columns in the order that leaves a lane's results evenly spaced.
        const int b_column = by_warp ? column - t + g / 2 + g % 2 * 4 : column, depth = by_warp ? 2 * t : 0;
#pragma unroll
        for (int i = 0; i < M; i++) {
            a_lines[i] = settled(line_of(A, ROWS, row + i * row_step) + depth * pitch(A, DEPTH));
            c_lines[i] = settled(line_of(C, ROWS, row + i * row_step) + column * pitch(C, COLUMNS));
        }
#pragma unroll
        for (int j = 0; j < N; j++)
            b_lines[j] = settled(line_of(B, COLUMNS, b_column + j * column_step) + depth * pitch(B, DEPTH));
    }

    __device__ __forceinline__ void take_turn(int first_row, int first_entry) {
        const int a_offset = first_row * pitch(A, ROWS) + first_entry * pitch(A, ENTRIES),
                  b_offset = first_entry * pitch(B, ENTRIES);
        for_each([](Sum &sum, int, int) { sum = 0; });
        if (!on_tensor_cores())
            sum_on_cores(a_offset, b_offset);
        else if constexpr (sizeof(T) == 2)
            sum_on_tensor_cores(a_offset, b_offset);
        finish(first_row, first_entry);
    }

private:
    using Sum = Accumulator<T>;
    static constexpr int M = TILE_ROWS, N = TILE_COLUMNS<T>;

    template <class Visit>
    __device__ __forceinline__ void for_each(Visit visit) {
#pragma unroll
        for (int j = 0; j < N; j++)
#pragma unroll
            for (int i = 0; i < M; i++)
                visit(sums[i][j], i, j);
    }

    __device__ __forceinline__ bool on_tensor_cores() const {
        return sizeof(T) == 2 && staging.on_tensor_cores;
    }
    __device__ __forceinline__ int pitch(Matrix matrix, Axis axis) const {
        return staging.runs[matrix].pitches[axis];
    }
    __device__ __forceinline__ SharedPlace line_of(Matrix matrix, Axis axis, int line) const {
        return staging.runs[matrix].in_shared(chunk) + entry * pitch(matrix, ENTRIES) +
               line * pitch(matrix, axis);
    }

    __device__ __forceinline__ void sum_on_cores(int a_offset, int b_offset) {
        int left = gemm.k;
#pragma unroll 1
        do {
            Sum a[M], b[N];
#pragma unroll
            for (int i = 0; i < M; i++)
                a[i] = widen(load_shared<T>(a_lines[i] + a_offset));
#pragma unroll
            for (int j = 0; j < N; j++)
                b[j] = conjugate_if(gemm.a.conjugated != gemm.b.conjugated,
                                    widen(load_shared<T>(b_lines[j] + b_offset)));
            for_each([&](Sum &sum, int i, int j) { sum = multiply_add(a[i], b[j], sum); });
            a_offset += pitch(A, DEPTH);
            b_offset += pitch(B, DEPTH);
        } while (--left > 0);
    }

    __device__ __forceinline__ void sum_on_tensor_cores(int a_offset, int b_offset) {
        const int own_depth = static_cast<int>(threadIdx.x % 4 * 2);
        int left = gemm.k;
#pragma unroll 1
        do {
            const auto pair_from = [&](SharedPlace line, int offset, int step) {
                return load_shared_half(line + offset, own_depth < left) +
                       load_shared_half(line + (offset + step), own_depth + 1 < left) * 0x10000;
            };
            uint32_t a[M];
#pragma unroll
            for (int i = 0; i < M; i++)
                a[i] = pair_from(a_lines[i], a_offset, pitch(A, DEPTH));
#pragma unroll
            for (int j = 0; j < N; j += 2) {
                const uint32_t b = pair_from(b_lines[j], b_offset, pitch(B, DEPTH));
#pragma unroll
                for (int i = 0; i < M; i += 2) {
                    float d[] = {sums[i][j], sums[i][j + 1], sums[i + 1][j], sums[i + 1][j + 1]};
                    mma_narrow<T>(d, a[i], a[i + 1], b);
                    sums[i][j] = d[0], sums[i][j + 1] = d[1];
                    sums[i + 1][j] = d[2], sums[i + 1][j + 1] = d[3];
                }
            }
            a_offset += 8 * pitch(A, DEPTH);
            b_offset += 8 * pitch(B, DEPTH);
            left -= 8;
        } while (left > 0);
    }

    // Takes the sums through the epilogue, to C's place in shared memory.
    __device__ __forceinline__ void finish(int first_row, int first_entry) {
        for_each(
            [&](Sum &sum, int, int) { sum = gemm.epilogue.scaled(conjugate_if(gemm.a.conjugated, sum)); });
        if (gemm.bias.exists())
            add_bias(first_row);
        const int offset = first_row * pitch(C, ROWS) + first_entry * pitch(C, ENTRIES);
        const int rows_left =
            first_entry + entry < chunk.size[ENTRIES] ? chunk.size[ROWS] - first_row - row : 0;
        const auto for_each_result = [&](auto visit) {
            for_each([&](Sum &sum, int i, int j) {
                visit(sum, c_lines[i] + (offset + j * column_step * pitch(C, COLUMNS)),
                      (i * row_step < rows_left) & (column + j * column_step < column_count));
            });
        };
        if (gemm.epilogue.reads_result())
            for_each_result([&](Sum &sum, SharedPlace old, bool inside) {
                sum = gemm.epilogue.with_old(sum, load_shared<T>(old, inside));
            });
        for_each_result(
            [&](Sum &sum, SharedPlace result, bool inside) { store_shared(result, narrow<T>(sum), inside); });
    }

    // It changes along one axis at most, so one value serves each row or each column.
    __device__ __forceinline__ void add_bias(int first_row) {
        const Bias<T> bias = gemm.bias.from(chunk.place[ROWS] * staging.size[ROWS],
                                            chunk.place[COLUMNS] * staging.size[COLUMNS]);
        Sum values[M];
#pragma unroll
        for (int i = 0; i < M; i++)
            values[i] = bias.at(least(first_row + row + i * row_step, chunk.size[ROWS] - 1),
                                least(column + i * column_step, chunk.size[COLUMNS] - 1));
        for_each([&](Sum &sum, int i, int j) { sum += bias.column_stride == 0 ? values[i] : values[j]; });
    }

    const Gemm<T> &gemm;
    const Staging &staging;
    const Chunk &chunk;
    int entry, row, column, row_step, column_step; // In the first turn.
    int column_count = chunk.size[COLUMNS];        // Zero for a thread that has no tile.
    SharedPlace a_lines[M], b_lines[N], c_lines[M];
    Sum sums[M][N];
};

template <class T>
__global__ void __launch_bounds__(MOST_STAGED_THREADS, blocks_to_budget_for(sizeof(T) <= 4 ? 8 : 6))
    staged_gemm(Gemm<T> gemm, const __grid_constant__ Staging staging) {
    int number = static_cast<int>(blockIdx.x);
    Chunk chunk{{staging.chunks[ROWS].take_from(number), staging.chunks[COLUMNS].take_from(number), number},
                {},
                first_shared_place()};
    const int whole[] = {gemm.m, gemm.n, gemm.batch};
#pragma unroll
    for (int axis = ROWS; axis < DEPTH; axis++)
        chunk.size[axis] = least(staging.size[axis], whole[axis] - chunk.place[axis] * staging.size[axis]);
    follow_earlier_work();

#pragma unroll 1
    for (int matrix = A; matrix <= (gemm.epilogue.reads_result() ? C : B); matrix++)
        RunCopier<T>(staging.runs[matrix], chunk).load();
    commit_copies();
    StagedTile<T> tile(gemm, staging, chunk);
    wait_for_copies<0>();
    __syncthreads();

#pragma unroll 1
    for (int entry = 0; entry < chunk.size[ENTRIES]; entry += staging.turn_entries)
#pragma unroll 1
        for (int row = 0; row < chunk.size[ROWS]; row += staging.turn_rows)
            tile.take_turn(row, entry);
    __syncthreads();

    RunCopier<T>(staging.runs[C], chunk).store();
}

template <class T>
const char *launch_staged(const tilemark_call &call, const Problem &problem, const Staging &staging,
                          const LaunchShape &shape) {
    return launch(call, staged_gemm<T>, shape, gemm_of<T>(problem), staging);
}

} // namespace tilemark::stream
