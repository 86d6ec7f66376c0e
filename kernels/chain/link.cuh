// One link of `chain`: a warp that owns 32 rows of a panel of right-hand sides, subtracts what the rows above
// contribute, and solves its diagonal tile by substitution. The triangle is lower.
#pragma once

#include "common/problem.cuh"
#include "ptx.cuh"

namespace tilemark::chain {

constexpr int ROWS = 32;

struct alignas(16) TriangleTile {
    float at[ROWS][ROWS + 4]; // By column, then row.
};

template <int WIDTH>
struct alignas(16) SolvedTile {
    float at[ROWS][WIDTH + 4]; // By row, then right-hand side.
};

// What is left of B from a link's first row and first right-hand side on.
struct Share {
    View<float> b;
    int rows, columns;
};

__device__ inline Share share_of(const Trsm<float> &trsm, int link, int first_column) {
    return {trsm.b.from(int64_t{link} * ROWS, first_column), trsm.order - link * ROWS, trsm.n - first_column};
}

// A lane's values on their way from memory: a tile of A in every step but the last, and then B.
using Fetched = float[ROWS];

// Brings the link's tiles of A through registers into shared memory. Lanes run along whichever direction is
// contiguous.
class TriangleReader {
public:
    __device__ TriangleReader(const Trsm<float> &trsm, int link, int own_lane)
        : by_columns(trsm.a.column_major()), lane(own_lane), rows(least(trsm.order - link * ROWS, ROWS)) {
        const View<const float> band = trsm.a.from(int64_t{link} * ROWS, 0);
        source = by_columns ? &band(least(lane, rows - 1), 0) : &band(0, lane);
        stride = by_columns ? band.column_stride : band.row_stride;
        tile_stride = ROWS * band.column_stride;
    }

    // Starts to read a tile left of the diagonal. Rows past the end of the matrix get values that are never
    // used.
    __device__ __forceinline__ void fetch(Fetched &values, int tile) const {
        if (by_columns || rows == ROWS)
            fetch_where(values, tile, [](int) { return true; });
        else
            fetch_where(values, tile, [&](int i) { return i < rows; });
    }

    // Starts to read the diagonal tile. What BLAS forbids reading arrives as zero.
    __device__ __forceinline__ void fetch_diagonal(Fetched &values, int tile, bool unit) const {
        const int first = by_columns ? 0 : lane + unit,
                  end = by_columns ? (lane < rows ? lane + !unit : 0) : rows;
        fetch_where(values, tile, [&](int i) { return i >= first && i < end; });
    }

    __device__ __forceinline__ void prefetch(int tile) const {
        const float *own = start_of(tile) + int64_t{by_columns ? lane : least(lane, rows - 1)} * stride;
        prefetch_to_l2(own);
    }

    __device__ __forceinline__ void deliver(const Fetched &values, TriangleTile &tile) const {
        if (by_columns) {
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                tile.at[i][lane] = values[i];
        } else {
#pragma unroll
            for (int i = 0; i < ROWS; i += 4)
                store_floats<4>(&tile.at[lane][i],
                                {{values[i], values[i + 1], values[i + 2], values[i + 3]}});
        }
    }

private:
    __device__ const float *start_of(int tile) const { return source + tile * tile_stride; }

    template <class Wanted>
    __device__ __forceinline__ void fetch_where(Fetched &values, int tile, Wanted wanted) const {
        const float *from = start_of(tile);

#pragma unroll
        for (int i = 0; i < ROWS; i++, from += stride)
            values[i] = load_if(wanted(i), from);
    }

    const float *source;
    int64_t stride, tile_stride;
    bool by_columns;
    int lane, rows;
};

// The link's rows of alpha B - A X. A lane holds four rows of a quarter of the right-hand sides. B is added
// last: it is often far larger than the products, and would take a rounding error from each.
template <int WIDTH>
class Residual {
public:
    __device__ explicit Residual(int lane) : row(lane / 4 * 4), column(lane % 4 * COLUMNS) {}

    __device__ __forceinline__ void prefetch(const Share &share, int lane) const {
        const int i = share.b.column_major() ? 0 : lane, j = lane - i;
        if (i < share.rows && j < least(share.columns, WIDTH))
            prefetch_to_l2(&share.b(i, j));
    }

    __device__ __forceinline__ void fetch(Fetched &fetched, const Share &share) const {
        const auto &[b, rows, columns] = share;
        const float *top = &b(row, column);
#pragma unroll
        for (int j = 0; j < COLUMNS; j++, top += b.column_stride)
#pragma unroll
            for (int i = 0; i < 4; i++)
                fetched[4 * j + i] = load_if(row + i < rows && column + j < columns, top + i * b.row_stride);
    }

    __device__ __forceinline__ void add(float alpha, const Fetched &fetched) {
#pragma unroll
        for (int i = 0; i < 4 * COLUMNS; i++)
            values[i % 4][i / 4] = fmaf(alpha, fetched[i], values[i % 4][i / 4]);
    }

    // The warp barrier keeps a batch's loads together. Without it the compiler saves registers by loading
    // each value just as it is needed, and a lone warp waits for every one.
    __device__ __forceinline__ void subtract(const TriangleTile &a, const SolvedTile<WIDTH> &x) {
#pragma unroll(BATCH == 1 ? 8 : 2)
        for (int first = 0; first < ROWS; first += BATCH) {
            Floats<4> factors[BATCH];
            Floats<RUN> solved[BATCH][COLUMNS / RUN];
#pragma unroll
            for (int k = 0; k < BATCH; k++) {
                factors[k] = load_floats<4>(&a.at[first + k][row]);
#pragma unroll
                for (int j = 0; j < COLUMNS; j += RUN)
                    solved[k][j / RUN] = load_floats<RUN>(&x.at[first + k][column + j]);
            }
            if constexpr (BATCH > 1)
                __syncwarp();
#pragma unroll
            for (int k = 0; k < BATCH; k++)
#pragma unroll
                for (int j = 0; j < COLUMNS; j++)
#pragma unroll
                    for (int i = 0; i < 4; i++)
                        values[i][j] = fmaf(-factors[k][i], solved[k][j / RUN][j % RUN], values[i][j]);
        }
    }

    __device__ __forceinline__ void write(SolvedTile<WIDTH> &x) const {
#pragma unroll
        for (int i = 0; i < 4; i++)
#pragma unroll
            for (int j = 0; j < COLUMNS; j++)
                x.at[row + i][column + j] = values[i][j];
    }

private:
    static constexpr int COLUMNS = WIDTH / 4, RUN = least(COLUMNS, 4);
    static constexpr int BATCH = WIDTH == 32 ? 1 : WIDTH == 16 ? 4 : 8; // As many as the registers allow.
    float values[4][COLUMNS] = {};
    int row, column;
};

// Substitution on one right-hand side, in registers. The tile's diagonal holds reciprocals. Here too the
// products are summed apart from the residual.
template <int WIDTH>
__device__ __forceinline__ void substitute(const TriangleTile &a, SolvedTile<WIDTH> &x, int side) {
    float values[ROWS], sums[ROWS] = {};
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        values[i] = x.at[i][side];
#pragma unroll
    for (int j = 0; j < ROWS; j++)
#pragma unroll
        for (int first = j / 4 * 4; first < ROWS; first += 4) {
            const Floats<4> factors = load_floats<4>(&a.at[j][first]);
#pragma unroll
            for (int i = first; i < first + 4; i++)
                if (i == j)
                    values[j] = (values[j] - sums[j]) * factors[i - first];
                else if (i > j)
                    sums[i] = fmaf(factors[i - first], values[j], sums[i]);
        }
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        x.at[i][side] = values[i];
}

// The same by division, for a diagonal with an entry whose reciprocal is not a normal float.
template <int WIDTH>
__device__ void substitute_dividing(const TriangleTile &a, SolvedTile<WIDTH> &x, int side) {
#pragma unroll 1
    for (int j = 0; j < ROWS; j++) {
        const float solved = x.at[j][side] /= a.at[j][j];
#pragma unroll 1
        for (int i = j + 1; i < ROWS; i++)
            x.at[i][side] = fmaf(-a.at[j][i], solved, x.at[i][side]);
    }
}

// Puts reciprocals on the tile's diagonal and returns true, or leaves it for division. Each lane takes a row.
__device__ __forceinline__ bool invert_diagonal(TriangleTile &a, bool unit_row, int lane) {
    const float pivot = unit_row ? 1 : a.at[lane][lane];
    const bool extreme = __any_sync(WHOLE_WARP, !(fabsf(pivot) >= 0x1p-126F && fabsf(pivot) <= 0x1p126F));
    a.at[lane][lane] = extreme ? pivot : 1 / pivot;
    return !extreme;
}

// Turns the residual in `x` into the solution. Each lane takes a right-hand side.
template <int WIDTH>
__device__ __forceinline__ void solve_diagonal_tile(const TriangleTile &a, bool inverted,
                                                    SolvedTile<WIDTH> &x, int lane) {
    if (lane >= WIDTH)
        return;
    if (inverted)
        substitute(a, x, lane);
    else
        substitute_dividing(a, x, lane);
}

template <int WIDTH>
__device__ __forceinline__ void store_solution(const SolvedTile<WIDTH> &x, const Share &share, int lane) {
    const auto &[b, rows, columns] = share;
    const bool by_columns = b.column_major();
    int row = by_columns ? lane : lane / WIDTH, column = by_columns ? 0 : lane % WIDTH;
    const int row_step = by_columns ? 0 : 32 / WIDTH, column_step = by_columns ? 1 : 0;
    float *to = &b(row, column);
#pragma unroll 4
    for (int i = 0; i < WIDTH; i++) {
        if (row < rows && column < columns)
            *to = x.at[row][column];
        row += row_step;
        column += column_step;
        to += row_step * b.row_stride + column_step * b.column_stride;
    }
}

} // namespace tilemark::chain
