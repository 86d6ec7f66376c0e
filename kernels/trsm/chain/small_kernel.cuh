// The kernel of `chain.small`.
//
// A block copies whole triangles and their right-hand sides to shared memory. Each thread then solves one
// right-hand side, eight rows at a step, and waits for no other. A conjugated triangle is used as it is
// stored, since conj(A) X = B is A conj(X) = conj(B).
#pragma once

#include "trsm/chain/pivot.cuh"

namespace tilemark::small_chain {

constexpr int STEP = 8, TILE = STEP * STEP, MAX_THREADS = 256;

// How many blocks of that size a multiprocessor has registers for.
template <class T>
constexpr int BLOCKS = sizeof(T) == 4   ? 4
                       : sizeof(T) == 8 ? 3
                                        : 2;

// Divides by multiplying, which is exact while the two numbers' product is below 2^31.
struct Divisor {
    int value = 1;
    uint32_t inverse = 0;

    Divisor() = default;
    Divisor(int divisor) : value(divisor), inverse((1U << 31) / divisor + 1) {}
    __device__ int quotient(unsigned x) const { return static_cast<int>(uint64_t{x} * inverse >> 31); }
    __device__ int remainder(unsigned x) const { return static_cast<int>(x) - quotient(x) * value; }
};

// How teams of threads share out a copy. They take different entries, and where there are more teams than
// entries, different parts of one.
struct Teams {
    Divisor entries;
    int parts = 1;

    Teams() = default;
    Teams(int teams, int block_entries)
        : entries(least(teams, block_entries)), parts(teams / entries.value) {}
};

// Padding at the top makes the order a whole number of steps. It costs least there, where the first step has
// the odd rows and nothing to subtract from them. The padding's rows and columns are skipped.
struct Partition {
    Divisor order, width; // A block takes that many right-hand sides,
    int entries;          // of that many entries,
    int panels;           // and that many blocks share an entry.
    int steps, padding;
    int triangle_pitch; // A triangle is a strip for each step, by column and then row.
    int side_pitch;     // The right-hand sides follow the triangles.

    Teams triangle_teams; // A team is a warp, and a part is every so many strips.
    Teams side_teams;     // A part is a few lines of B, which run in whichever direction is contiguous.
    Divisor side_team_size;
    int lines_in_part;
};

// One block's part of the solve, and its place in shared memory.
template <class T>
class Block {
public:
    __device__ Block(const Trsm<T> &solve, const Partition &planned)
        : trsm(solve), partition(planned), thread(threadIdx.x), triangles(&shared_memory<T>()),
          sides(triangles + partition.entries * partition.triangle_pitch) {
        const unsigned group = partition.panels == 1 ? blockIdx.x : blockIdx.x / partition.panels;
        first_entry = static_cast<int>(group) * partition.entries;
        first_column = static_cast<int>(blockIdx.x - group * partition.panels) * partition.width.value;
        entries = least(partition.entries, trsm.batch - first_entry);
        width = least(partition.width.value, trsm.n - first_column);
    }

    // A lane takes two values of each tile, half a tile apart. What BLAS forbids reading arrives as zero.
    __device__ __forceinline__ void start_reading_triangles() const {
        const Teams &teams = partition.triangle_teams;
        const int part = teams.entries.quotient(thread / 32), along = thread % STEP,
                  across = thread % 32 / STEP;
        const bool by_columns = trsm.a.column_major();
        const int i = by_columns ? along : across, j = along + across - i;
        const int down = by_columns ? 0 : STEP / 2, right = STEP / 2 - down;
        const int64_t to_second = down * trsm.a.row_stride + right * trsm.a.column_stride;
#pragma unroll 1
        for (int step = part < teams.parts ? part : partition.steps; step < partition.steps;
             step += teams.parts) {
            const int row = STEP * step + i - partition.padding, first = j - partition.padding;
            const unsigned end = greatest(row + !trsm.unit, 0),
                           second_end = greatest(row + down + !trsm.unit, 0);
            int entry = teams.entries.remainder(thread / 32);
            const T *start = &trsm.a.entry(first_entry + entry)(row, first);
#pragma unroll 1
            for (; entry < entries; entry += teams.entries.value) {
                const T *from = start;
                T *to = strip_of(entry, step) + j * STEP + i;
#pragma unroll 1
                for (int column = first; column <= first + STEP * step; column += STEP) {
                    copy_one_async(to, from, static_cast<unsigned>(column) < end);
                    copy_one_async(to + right * STEP + down, from + to_second,
                                   static_cast<unsigned>(column + right) < second_end);
                    from += STEP * trsm.a.column_stride;
                    to += TILE;
                }
                start += teams.entries.value * trsm.a.entry_stride;
            }
        }
    }

    // Calls move(in global memory, in shared memory) for this thread's part of the right-hand sides.
    template <class Move>
    __device__ __forceinline__ void for_each_value(Move move) const {
        const Teams &teams = partition.side_teams;
        const bool by_columns = trsm.b.column_major();
        const View<T> all = trsm.b.from(0, first_column), b = by_columns ? all : all.transposed();
        const int length = by_columns ? trsm.order : width, lines = by_columns ? width : trsm.order;
        const int line_pitch = by_columns ? partition.side_pitch : 1,
                  pitch = by_columns ? 1 : partition.side_pitch;
        const int team = partition.side_team_size.quotient(thread);
        const int first_line = teams.entries.quotient(team) * partition.lines_in_part;
        const int own_lines = least(partition.lines_in_part, lines - first_line);
#pragma unroll 1
        for (int position = partition.side_team_size.remainder(thread); position < length;
             position += partition.side_team_size.value)
#pragma unroll 1
            for (int entry = teams.entries.remainder(team); entry < entries; entry += teams.entries.value) {
                T *global = &b.entry(first_entry + entry)(position, first_line);
                T *shared =
                    side_of(entry * partition.width.value) + first_line * line_pitch + position * pitch;
#pragma unroll 4
                for (int line = 0; line < own_lines; line++, global += b.column_stride, shared += line_pitch)
                    move(global, shared);
            }
    }

    // Replaces this thread's share of the pivots with reciprocals. Returns whether each has one.
    __device__ __forceinline__ bool invert_pivots() const {
        bool inverted = true;
#pragma unroll 1
        for (int index = thread; index < entries * trsm.order; index += blockDim.x) {
            const unsigned row = partition.order.remainder(index) + partition.padding;
            T &place = strip_of(partition.order.quotient(index), row / STEP)[row * STEP + row % STEP];
            const T pivot = trsm.unit ? 1 : place;
            inverted = inverted && chain::has_reciprocal(pivot);
            place = T(1) / pivot;
        }
        return inverted;
    }

    __device__ __forceinline__ void solve_own_side(bool inverted) const {
        const int entry = partition.width.quotient(thread);
        if (entry >= entries || partition.width.remainder(thread) >= width)
            return;
        if (!inverted)
            return solve_dividing(trsm.a.entry(first_entry + entry), side_of(thread));
        T *const x = side_of(thread) - partition.padding;
        Column none = {};
        solve_diagonal_tile(columns_of(entry, 0), x, none, partition.padding);
#pragma unroll 1
        for (int step = 1; step < partition.steps; step++)
            solve_step(columns_of(entry, step), STEP * step, x);
    }

private:
    using Column = T[STEP];

    __device__ T *strip_of(int entry, int step) const {
        return triangles + entry * partition.triangle_pitch + step * (step + 1) * (TILE / 2);
    }
    __device__ const Column *columns_of(int entry, int step) const {
        return reinterpret_cast<const Column *>(strip_of(entry, step));
    }
    __device__ T *side_of(int index) const { return sides + index * partition.side_pitch; }
    __device__ T scaled(T b) const { return conjugate_if(trsm.a.conjugated, trsm.alpha * b); }

    static __device__ __forceinline__ void add_products(Column &sums, const Column &factors, T solved) {
#pragma unroll
        for (int first = 0; first < STEP; first += PER_VECTOR<T>) {
            const auto run = load_vector<PER_VECTOR<T>>(&factors[first]);
#pragma unroll
            for (int i = 0; i < PER_VECTOR<T>; i++)
                sums[first + i] = multiply_add(run[i], solved, sums[first + i]);
        }
    }

    // Solves the rows from `top` on.
    __device__ __forceinline__ void solve_step(const Column *strip, int top, T *x) const {
        Column sums = {};
        int k = partition.padding;
#pragma unroll 1
        for (; k % STEP != 0; k++)
            add_products(sums, strip[k], x[k]);
#pragma unroll 1
        for (; k < top; k += STEP)
#pragma unroll
            for (int i = 0; i < STEP; i++)
                add_products(sums, strip[k + i], x[k + i]);
        solve_diagonal_tile(strip + top, x + top, sums, 0);
    }

    __device__ __forceinline__ void solve_diagonal_tile(const Column *tile, T *x, Column &sums,
                                                        int start) const {
        Column values;
#pragma unroll
        for (int i = 0; i < STEP; i++)
            values[i] = i < start ? 0 : scaled(x[i]);
        chain::substitute(tile, values, sums, start);
#pragma unroll
        for (int i = 0; i < STEP; i++)
            if (i >= start)
                x[i] = values[i];
    }

    // The pivots in shared memory are gone, so this reads the triangle where it came from.
    __device__ __forceinline__ void solve_dividing(View<const T> a, T *x) const {
#pragma unroll 1
        for (int i = 0; i < trsm.order; i++)
            x[i] = scaled(x[i]);
        chain::substitute_dividing(trsm.order, a, [&](int i) -> T & { return x[i]; });
    }

    const Trsm<T> &trsm;
    const Partition &partition;
    unsigned thread;
    T *triangles, *sides;
    int first_entry, first_column, entries, width;
};

template <class T>
__global__ void __launch_bounds__(MAX_THREADS, blocks_to_budget_for(BLOCKS<T>))
    solve_small(Trsm<T> trsm, Partition partition) {
    const Block<T> block(trsm, partition);
    follow_earlier_work();
    block.start_reading_triangles();
    commit_copies();
    block.for_each_value([](const T *global, T *shared) { copy_one_async(shared, global, true); });
    commit_copies();

    wait_for_copies<1>();
    __syncthreads();
    const bool inverted = block.invert_pivots();
    wait_for_copies<0>();
    block.solve_own_side(!__syncthreads_or(!inverted));
    __syncthreads();
    block.for_each_value(
        [&](T *global, const T *shared) { *global = conjugate_if(trsm.a.conjugated, *shared); });
}

} // namespace tilemark::small_chain
