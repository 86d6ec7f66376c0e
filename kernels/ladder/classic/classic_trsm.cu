// The classic TRSM: one body, and the table of its 256 kernels.
//
// A block owns a panel of 32 right-hand sides and walks along the diagonal. For the tile row i it forms
// alpha B_i - sum over earlier j of A_ij X_j, and solves that with A_ii by substitution. Side, triangle and
// transpose make eight cases, which the geometry turns into the order of A, the order of B and the direction.
#include "ladder/classic/tiles.cuh"

namespace tilemark::classic {
namespace {

constexpr unsigned TILE = Base::TILE, ALL_LANES = 0xffffffff;
static_assert(TILE == 32 && Fast::TILE == TILE, "a warp holds a column of the tile, a row in each lane");

// ---- The axes that only TRSM has ----

struct UpperTriangle {
    static __device__ unsigned nth(unsigned step, unsigned count) { return count - 1 - step; }
    static __device__ bool comes_after(unsigned row, unsigned other) { return row < other; }
};

struct LowerTriangle {
    static __device__ unsigned nth(unsigned step, unsigned /*count*/) { return step; }
    static __device__ bool comes_after(unsigned row, unsigned other) { return row > other; }
};

struct StoredDiagonal {
    static constexpr bool IS_READ = true;
};

struct UnitDiagonal {
    static constexpr bool IS_READ = false;
};

struct AnyAlpha {
    static constexpr bool IS_ZERO = false;
};

struct ZeroAlpha {
    static constexpr bool IS_ZERO = true;
};

// ---- The body ----

// Each step settles one row of X, and takes its part out of the rows that come after it.
template <class Triangle, class Diagonal>
__device__ void solve_diagonal_tile(Tile<TILE> &a, unsigned rows, Share<TILE> &x) {
    const unsigned row = x.row();
#pragma unroll 1
    for (unsigned step = 0; step < rows; step++) {
        const unsigned pivot = Triangle::nth(step, rows);
        for (float &value : x.values) {
            float settled = __shfl_sync(ALL_LANES, value, static_cast<int>(pivot));
            if constexpr (Diagonal::IS_READ)
                settled /= a(pivot, pivot);
            if (row == pivot)
                value = settled;
            else if (Triangle::comes_after(row, pivot))
                value = fmaf(-a(row, pivot), settled, value);
        }
    }
}

// Replaces the tile of B that the walk reaches at that step by the same tile of X.
template <class Boundary, class Triangle, class Diagonal, class MatrixA, class MatrixB>
__device__ void solve_tile(const MatrixA &a, const MatrixB &b, float alpha, unsigned step, unsigned left) {
    auto &tiles = shared_memory<OperandTiles<TILE>>();
    const unsigned steps = ceil_div(a.rows, TILE), top = Triangle::nth(step, steps) * TILE;

    Share<TILE> x;
#pragma unroll 1
    for (unsigned earlier = 0; earlier < step; earlier++) {
        const unsigned depth = Triangle::nth(earlier, steps) * TILE;
        a.load(tiles.a, top, depth);
        b.load(tiles.b, depth, left);
        x.add_product(tiles);
    }

    a.load(tiles.a, top, top, [](unsigned i, unsigned j) {
        return Triangle::comes_after(i, j) || (Diagonal::IS_READ && i == j);
    });
    b.load(tiles.b, top, left);
    __syncthreads();
    for (unsigned i = 0; i < x.COUNT; i++)
        x.values[i] = fmaf(alpha, tiles.b(x.row(), x.column(i)), -x.values[i]);
    solve_diagonal_tile<Triangle, Diagonal>(tiles.a, Boundary::clip(TILE, a.rows - top), x);

    // X goes out through the tile, to be written in B's order. The last barrier shows it to the next step.
    for (unsigned i = 0; i < x.COUNT; i++)
        tiles.b(x.row(), x.column(i)) = x.values[i];
    __syncthreads();
    b.store(top, left, tiles.b);
    __syncthreads();
}

// Unless it is told how few blocks the fixed grid has, the compiler spills registers to make room for more.
template <class Tier, class Grid, class Boundary, class OrderA, class OrderB, class Triangle, class Diagonal,
          class Alpha>
__global__ void __launch_bounds__(THREADS, Grid::BLOCKS_PER_MULTIPROCESSOR)
    classic_trsm(Trsm<float> trsm, dim3 panels) {
    const unsigned order = trsm.order, n = trsm.n;
    const Matrix<const float, Tier, Boundary, OrderA> a{trsm.a, order, order};
    const Matrix<float, Tier, Boundary, OrderB> b{trsm.b, order, n};

    Grid::for_each_tile(panels, [&](unsigned /*down*/, unsigned panel) {
#pragma unroll 1
        for (unsigned step = 0; step * TILE < a.rows; step++) {
            if constexpr (Alpha::IS_ZERO)
                b.store(step * TILE, panel * TILE, [](unsigned, unsigned) { return 0.0F; });
            else
                solve_tile<Boundary, Triangle, Diagonal>(a, b, trsm.alpha, step, panel * TILE);
        }
    });
}

// ---- The table ----

using TrsmKernel = void (*)(Trsm<float>, dim3);

template <class... Policies>
struct TrsmEntry {
    static TrsmKernel get() { return classic_trsm<Policies...>; }
};

using TrsmTable =
    Table<TrsmEntry, Axis<Base, Fast>, Grids, Boundaries, Orders, Orders, Axis<UpperTriangle, LowerTriangle>,
          Axis<StoredDiagonal, UnitDiagonal>, Axis<AnyAlpha, ZeroAlpha>>;

} // namespace

const char *launch_trsm(const tilemark_call &call, Axes axes, const Trsm<float> &trsm) {
    const TrsmKernel kernel = TrsmTable::at(axes.tier, axes.sw, axes.edge, by_rows(trsm.a), by_rows(trsm.b),
                                            trsm.lower, trsm.unit, trsm.alpha == 0);
    const dim3 panels = tiles_over(1, trsm.n, TILE);
    return launch(call, kernel, launch_shape(call, axes, panels), trsm, panels);
}

} // namespace tilemark::classic
