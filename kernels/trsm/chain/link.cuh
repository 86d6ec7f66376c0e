// One link of `chain`: a warp that owns a few rows of a panel of right-hand sides, subtracts what the rows
// above contribute, and solves its diagonal tile by substitution. The triangle is lower.
//
// A conjugated triangle is used as it is stored, since conj(A) X = B is A conj(X) = conj(B).
#pragma once

#include "trsm/chain/pivot.cuh"

namespace tilemark::chain {

// A link is that many rows of that many right-hand sides.
template <class Value, int LINK_ROWS, int LINK_WIDTH>
struct LinkShape {
    using T = Value;
    static constexpr int ROWS = LINK_ROWS, WIDTH = LINK_WIDTH, RUN = PER_VECTOR<T>;
    static_assert((ROWS == 16 || ROWS == 32) && WIDTH % 4 == 0 && 32 % WIDTH == 0);

    // As many as a multiprocessor has registers for: substitution holds two values for each row.
    static constexpr int MAX_WARPS = ROWS * sizeof(T) <= 128 ? 16 : 8;

    struct alignas(16) TriangleTile {
        T at[ROWS][ROWS + RUN]; // By column, then row.
    };
    struct alignas(16) SolvedTile {
        T at[ROWS][WIDTH + RUN]; // By row, then right-hand side.
    };

    // A lane's values on their way from memory: a tile of A in every step but the last, and then B.
    using Fetched = T[ROWS * greatest(ROWS, WIDTH) / 32];
};

// What is left of B from a link's first row and first right-hand side on.
template <class T>
struct Share {
    View<T> b;
    int rows, columns;
    bool conjugated;
};

// Brings the link's tiles of A through registers into shared memory. A line of a tile runs in whichever
// direction is contiguous, and a lane takes the same position in each of several neighbouring lines.
template <class Link>
class TriangleReader {
    using T = typename Link::T;
    using Fetched = typename Link::Fetched;
    static constexpr int ROWS = Link::ROWS, LINES = ROWS * ROWS / 32;

public:
    __device__ TriangleReader(View<const T> a, int order, int link, unsigned lane)
        : by_columns(a.column_major()), position(static_cast<int>(lane % ROWS)),
          first_line(ROWS == 32 ? 0 : static_cast<int>(lane / ROWS * LINES)),
          rows(least(order - link * ROWS, ROWS)) {
        const View<const T> band = a.from(int64_t{link} * ROWS, 0);
        source = by_columns ? &band(least(position, rows - 1), first_line) : &band(first_line, position);
        stride = by_columns ? band.column_stride : band.row_stride;
        tile_stride = ROWS * band.column_stride;
    }

    // Starts to read a tile left of the diagonal. Rows past the matrix get values that are never used.
    __device__ __forceinline__ void fetch(Fetched &values, int tile) const {
        if (by_columns || rows == ROWS)
            fetch_where(values, tile, [](int) { return true; });
        else
            fetch_where(values, tile, [&](int line) { return line < rows; });
    }

    // Starts to read the diagonal tile. What BLAS forbids reading arrives as zero.
    __device__ __forceinline__ void fetch_diagonal(Fetched &values, int tile, bool unit) const {
        const int first = by_columns ? 0 : position + unit,
                  end = by_columns ? (position < rows ? position + !unit : 0) : rows;
        fetch_where(values, tile, [&](int line) { return line >= first && line < end; });
    }

    // Touches each line once for every 128 bytes of its length.
    __device__ __forceinline__ void prefetch(int tile) const {
#pragma unroll
        for (int half = 0; half < ROWS * static_cast<int>(sizeof(T)) / 128; half++) {
            const int line = position ^ half * ROWS / 2;
            prefetch_to_l2(start_of(tile) +
                           ((by_columns ? line : least(line, rows - 1)) - first_line) * stride);
        }
    }

    __device__ __forceinline__ void deliver(const Fetched &values, typename Link::TriangleTile &tile) const {
        if (by_columns) {
#pragma unroll
            for (int i = 0; i < LINES; i++)
                tile.at[first_line + i][position] = values[i];
        } else {
#pragma unroll
            for (int first = 0; first < LINES; first += Link::RUN) {
                Vector<Link::RUN, T> run;
#pragma unroll
                for (int i = 0; i < Link::RUN; i++)
                    run[i] = values[first + i];
                store_vector(&tile.at[position][first_line + first], run);
            }
        }
    }

private:
    __device__ const T *start_of(int tile) const { return source + tile * tile_stride; }

    template <class Wanted>
    __device__ __forceinline__ void fetch_where(Fetched &values, int tile, Wanted wanted) const {
        const T *from = start_of(tile);
#pragma unroll
        for (int i = 0; i < LINES; i++, from += stride)
            values[i] = load_if(wanted(first_line + i), from);
    }

    const T *source;
    int64_t stride, tile_stride;
    bool by_columns;
    int position, first_line, rows;
};

// A lane's part of one side of a tile that LANES lanes share: runs that move in one instruction, dealt out in
// turn, so that the lanes read neighbouring banks.
template <class T, int LENGTH, int LANES>
struct Dealt {
    static constexpr int COUNT = LENGTH / LANES, RUN = least(COUNT, PER_VECTOR<T>);
    int first;

    __device__ explicit Dealt(int lane) : first(lane * RUN) {}
    __device__ static constexpr int offset(int i) { return i / RUN * LANES * RUN + i % RUN; }
    __device__ int operator[](int i) const { return first + offset(i); }

    __device__ __forceinline__ void load(T (&values)[COUNT], const T *line) const {
#pragma unroll
        for (int start = 0; start < COUNT; start += RUN) {
            const Vector<RUN, T> run = load_vector<RUN>(line + (*this)[start]);
#pragma unroll
            for (int i = 0; i < RUN; i++)
                values[start + i] = run[i];
        }
    }
};

// The link's rows of alpha B - A X. A lane holds an eighth of the rows of a quarter of the right-hand sides.
// B is added last: it is often far larger than the products, and would take a rounding error from each.
template <class Link>
class Residual {
    using T = typename Link::T;
    using Rows = Dealt<T, Link::ROWS, 8>;
    using Columns = Dealt<T, Link::WIDTH, 4>;
    static constexpr int HEIGHT = Rows::COUNT, BREADTH = Columns::COUNT;

    // Values of k whose loads go together: as many as the registers allow.
    static constexpr int BATCH = Link::WIDTH == 32 ? 1 : Link::WIDTH == 16 ? 4 : 8;

public:
    __device__ explicit Residual(int lane) : rows(lane / 4), columns(lane % 4) {}

    __device__ __forceinline__ void prefetch(const Share<T> &share, int lane) const {
        const int i = share.b.column_major() ? 0 : lane, j = lane - i;
        if (i < share.rows && j < least(share.columns, Link::WIDTH))
            prefetch_to_l2(&share.b(i, j));
    }

    __device__ __forceinline__ void fetch(typename Link::Fetched &fetched, const Share<T> &share) const {
        const View<T> b = share.b.from(rows.first, columns.first);
#pragma unroll
        for (int j = 0; j < BREADTH; j++)
#pragma unroll
            for (int i = 0; i < HEIGHT; i++)
                fetched[HEIGHT * j + i] = load_if(rows[i] < share.rows && columns[j] < share.columns,
                                                  &b(Rows::offset(i), Columns::offset(j)));
    }

    __device__ __forceinline__ void add(T alpha, const typename Link::Fetched &fetched, bool conjugated) {
#pragma unroll
        for (int i = 0; i < HEIGHT * BREADTH; i++) {
            T &value = values[i % HEIGHT][i / HEIGHT];
            value =
                multiply_add(conjugate_if(conjugated, alpha), conjugate_if(conjugated, fetched[i]), value);
        }
    }

    // The warp barrier keeps a batch's loads together. Without it the compiler saves registers by loading
    // each value just as it is needed, and a lone warp waits for every one.
    __device__ __forceinline__ void subtract(const typename Link::TriangleTile &a,
                                             const typename Link::SolvedTile &x) {
#pragma unroll(BATCH == 1 ? 8 : 2)
        for (int first = 0; first < Link::ROWS; first += BATCH) {
            T factors[BATCH][HEIGHT], solved[BATCH][BREADTH];
#pragma unroll
            for (int k = 0; k < BATCH; k++) {
                rows.load(factors[k], a.at[first + k]);
                columns.load(solved[k], x.at[first + k]);
            }
            if constexpr (BATCH > 1)
                __syncwarp();
#pragma unroll
            for (int k = 0; k < BATCH; k++)
#pragma unroll
                for (int j = 0; j < BREADTH; j++)
#pragma unroll
                    for (int i = 0; i < HEIGHT; i++)
                        values[i][j] = multiply_add(-factors[k][i], solved[k][j], values[i][j]);
        }
    }

    __device__ __forceinline__ void write(typename Link::SolvedTile &x) const {
#pragma unroll
        for (int i = 0; i < HEIGHT; i++)
#pragma unroll
            for (int j = 0; j < BREADTH; j++)
                x.at[rows[i]][columns[j]] = values[i][j];
    }

    // With few right-hand sides it is quicker to solve where the values are than to give each a lane.
    static constexpr bool SOLVES_IN_PLACE = std::is_same_v<T, float> && Link::ROWS == 32 && Link::WIDTH <= 8;

    __device__ __forceinline__ void substitute(const typename Link::TriangleTile &a) {
        T sums[HEIGHT][BREADTH] = {};
        substitute_together(a.at, values, sums);
    }

private:
    T values[HEIGHT][BREADTH] = {};
    Rows rows;
    Columns columns;
};

// Puts reciprocals on the tile's diagonal and returns true, or leaves it for division. Each lane takes a row.
template <class Link>
__device__ __forceinline__ bool invert_diagonal(typename Link::TriangleTile &a, bool unit_row, int lane) {
    using T = typename Link::T;
    const bool has_row = Link::ROWS == 32 || lane < Link::ROWS;
    const T pivot = unit_row || !has_row ? 1 : a.at[lane][lane];
    const bool extreme = __any_sync(WHOLE_WARP, !has_reciprocal(pivot));
    if (has_row)
        a.at[lane][lane] = extreme ? pivot : T(1) / pivot;
    return !extreme;
}

// Solves for the residual, into `x`. Unless that is done in place, each lane takes a right-hand side.
template <class Link>
__device__ __forceinline__ void solve_diagonal_tile(const typename Link::TriangleTile &a, bool inverted,
                                                    Residual<Link> &residual, typename Link::SolvedTile &x,
                                                    int lane) {
    using T = typename Link::T;
    constexpr bool IN_PLACE = Residual<Link>::SOLVES_IN_PLACE;
    if constexpr (IN_PLACE)
        if (__any_sync(WHOLE_WARP, inverted) != 0) {
            residual.substitute(a);
            return residual.write(x);
        }
    residual.write(x);
    __syncwarp();
    if (lane >= Link::WIDTH)
        return;
    if (IN_PLACE || !inverted)
        return substitute_dividing(
            Link::ROWS, [&](int i, int j) { return a.at[j][i]; },
            [&](int i) -> T & { return x.at[i][lane]; });

    T values[Link::ROWS], sums[Link::ROWS] = {};
#pragma unroll
    for (int i = 0; i < Link::ROWS; i++)
        values[i] = x.at[i][lane];
    substitute(a.at, values, sums);
#pragma unroll
    for (int i = 0; i < Link::ROWS; i++)
        x.at[i][lane] = values[i];
}

template <class Link>
__device__ __forceinline__ void store_solution(const typename Link::SolvedTile &x,
                                               const Share<typename Link::T> &share, int lane) {
    constexpr int ROWS = Link::ROWS, WIDTH = Link::WIDTH;
    const auto &[b, rows, columns, conjugated] = share;
    const bool by_columns = b.column_major();
    int row = by_columns ? lane % ROWS : lane / WIDTH, column = by_columns ? lane / ROWS : lane % WIDTH;
    const int row_step = by_columns ? 0 : 32 / WIDTH, column_step = by_columns ? 32 / ROWS : 0;
    auto *to = &b(row, column);
#pragma unroll 4
    for (int i = 0; i < ROWS * WIDTH / 32; i++) {
        if (row < rows && column < columns)
            *to = conjugate_if(conjugated, x.at[row][column]);
        row += row_step;
        column += column_step;
        to += row_step * b.row_stride + column_step * b.column_stride;
    }
}

} // namespace tilemark::chain
