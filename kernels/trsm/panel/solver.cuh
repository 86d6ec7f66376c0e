// The solvers of `chain.tensor`. A warp takes a link, or its share of the right-hand sides in one. Only what
// lies between the sums' arrival and the solution's delays the links below, so the warps take links in turn
// and do the rest while they wait.
#pragma once

#include "trsm/panel/shared.cuh"

namespace tilemark::panel {

template <int WIDTH>
class LinkSolver {
public:
    // The problem starts at the warp's first right-hand side, which has that place in the panel.
    __device__ LinkSolver(const Trsm<float> &own, Shared<WIDTH> &block, int first, int which)
        : trsm(own), shared(block), first_column(first), link(which),
          lane(static_cast<int>(threadIdx.x % 32)),
          diagonal(shared.diagonals[threadIdx.x / 32 / SHARERS<WIDTH>]), x(shared.sides[threadIdx.x / 32]) {}

    __device__ __forceinline__ void run() const {
        if constexpr (SHARERS<WIDTH> == 1)
            solve_apart(load_alone());
        else
            solve_together(load_together());
        __syncwarp();
        chain::store_solution<Link>(x, share(), lane);
        shared.barriers[link].stored.arrive();
        __syncwarp();
    }

private:
    using Link = typename Shared<WIDTH>::Link;

    static __device__ bool is_finite(float value) { return fabsf(value) < INFINITY; }

    // The lane's right-hand side, among the warp's.
    __device__ int column() const { return lane % Link::WIDTH; }

    __device__ chain::Share<float> share() const {
        return {trsm.b.from(link * ROWS, 0), trsm.order - link * ROWS, trsm.n, false};
    }

    // Puts the diagonal tile and alpha B in shared memory. Returns whether the pivots are inverted.
    __device__ __forceinline__ bool load_alone() const {
        const chain::TriangleReader<Link> reader(trsm.a, trsm.order, link, lane);
        chain::Residual<Link> residual(lane);
        typename Link::Fetched tile, sides;
        reader.fetch_diagonal(tile, link, trsm.unit);
        residual.fetch(sides, share());
        reader.deliver(tile, diagonal);
        residual.add(trsm.alpha, sides, false);
        residual.write(x);
        __syncwarp();
        const bool inverted = chain::invert_diagonal<Link>(diagonal, trsm.unit || lane >= share().rows, lane);
        __syncwarp();
        return inverted;
    }

    // The same by a warpgroup, which has one diagonal tile. Each warp brings a quarter of its lines.
    __device__ __forceinline__ bool load_together() const {
        constexpr int LINES = ROWS / SHARERS<WIDTH>;
        const View<const float> tile = trsm.a.from(link * ROWS, link * ROWS);
        const bool by_columns = tile.column_major();
        const View<const float> lines = by_columns ? tile : tile.transposed();
        const int rows = share().rows, own = static_cast<int>(threadIdx.x % WARPGROUP / 32) * LINES;
        const int first = by_columns ? 0 : lane + 1, end = !by_columns ? rows : lane < rows ? lane : 0;
        float factors[LINES];
        const float *from = &lines(lane, own);
#pragma unroll
        for (int i = 0; i < LINES; i++, from += lines.column_stride)
            factors[i] = load_if(own + i >= first && own + i < end, from);
        chain::Residual<Link> residual(lane);
        typename Link::Fetched sides;
        residual.fetch(sides, share());
        const float pivot = trsm.unit || lane >= rows ? 1 : tile(lane, lane), reciprocal = 1 / pivot;
        sync_warpgroup();
#pragma unroll
        for (int i = 0, line = own; i < LINES; i++, line++)
            (by_columns ? diagonal.at[line][lane] : diagonal.at[lane][line]) =
                line == lane ? reciprocal : factors[i];
        residual.add(trsm.alpha, sides, false);
        residual.write(x);
        sync_warpgroup();
        return __any_sync(WHOLE_WARP, !chain::has_reciprocal(pivot)) == 0;
    }

    // Calls substitute(values, sums) on that many rows of the lane's right-hand side, and then
    // publish(values). Afterwards the tile has the solution in place of alpha B.
    template <int COUNT, class Substitute, class Publish>
    __device__ __forceinline__ void solve(bool inverted, int first_row, Substitute substitute,
                                          Publish publish) const {
        float values[COUNT], sums[COUNT] = {};
        const auto take_from_tile = [&] {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                values[i] = x.at[first_row + i][column()];
        };
        take_from_tile();
        if (link > 0)
            receive(sums, first_row);
        const bool was_spoilt = link > 0 && shared.spoilt[link - 1][first_column + column()];
        substitute(values, sums);

        // An Inf or a NaN reaches the last row. A new one may be only the pieces' overflow.
        const bool has_last_row = first_row + COUNT == ROWS;
        if (__any_sync(WHOLE_WARP,
                       !inverted || (has_last_row && !is_finite(values[COUNT - 1]) && !was_spoilt))) {
            solve_on_cuda_cores();
            take_from_tile();
        }
        if (has_last_row)
            shared.spoilt[link][first_column + column()] = !is_finite(values[COUNT - 1]);
        publish(values);
        fence_async_proxy();
        shared.barriers[link].solved.arrive();
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            x.at[first_row + i][column()] = values[i];
    }

    // A lane has a whole right-hand side.
    __device__ __forceinline__ void solve_apart(bool inverted) const {
        const auto publish = [&](const float(&values)[ROWS]) {
#pragma unroll
            for (int chunk = 0; chunk < ROWS / 4; chunk++) {
                Pieces<4> pieces;
#pragma unroll
                for (int t = 0; t < 4; t++)
                    pieces.set(t, values[k_of(chunk, t)]);
                const float *high = pieces.high, *low = pieces.low;
                shared.solutions[link][chunk][lane] = {{high[0], high[1], high[2], high[3]}};
                shared.solutions[link][chunk][WIDTH + lane] = {{low[0], low[1], low[2], low[3]}};
            }
        };
        solve<ROWS>(
            inverted, 0, [&](auto &values, auto &sums) { chain::substitute(diagonal.at, values, sums); },
            publish);
    }

    // Lane 4g + t has rows 4g to 4g + 3 of right-hand side t. They take the same slot in four chunks.
    __device__ __forceinline__ void solve_together(bool inverted) const {
        const int g = lane / 4;
        const auto substitute = [&](auto &values, auto &sums) {
            chain::substitute_together<1>(diagonal.at, values, sums);
        };
        const auto publish = [&](const float(&values)[4]) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                Pieces<1> pieces;
                pieces.set(0, values[i]);
                Vector<4> *own = &shared.solutions[link][g / 4 * 4 + i][first_column + column()];
                own[0][g % 4] = pieces.high[0];
                own[WIDTH][g % 4] = pieces.low[0];
            }
        };
        solve<4>(inverted, 4 * g, substitute, publish);
    }

    template <int COUNT>
    __device__ __forceinline__ void receive(float (&sums)[COUNT], int first_row) const {
        shared.barriers[link].summed.wait(0);
#pragma unroll
        for (int i = 0; i < COUNT; i += 4) {
            const Vector<4> four = load_vector<4>(&shared.sums[first_column + column()][first_row + i]);
#pragma unroll
            for (int e = 0; e < 4; e++)
                sums[i + e] = four[e];
        }
    }

    // Turns alpha B in the tile into the solution, from the triangle and the solution in global memory.
    __device__ __forceinline__ void solve_on_cuda_cores() const {
        const int rows = least(share().rows, ROWS);
        const View<const float> band = trsm.a.from(link * ROWS, 0);
        float sums[ROWS] = {};
        __syncwarp(); // The tile has been read.
#pragma unroll 1
        for (int first = 0; first < link * ROWS; first += 8) {
            shared.barriers[first / ROWS].stored.wait(0);
            float factors[8], solved[8];
#pragma unroll
            for (int k = 0; k < 8; k++) {
                factors[k] = load_if(lane < rows, &band(lane, first + k));
                solved[k] = column() < trsm.n ? trsm.b(first + k, column()) : 0;
            }
#pragma unroll
            for (int k = 0; k < 8; k++)
#pragma unroll
                for (int i = 0; i < ROWS; i++)
                    sums[i] = fmaf(__shfl_sync(WHOLE_WARP, factors[k], i), solved[k], sums[i]);
        }
        if (lane < Link::WIDTH) {
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                x.at[i][lane] -= sums[i];
            chain::substitute_dividing(
                rows,
                [&](int i, int j) {
                    return i != j ? diagonal.at[j][i] : trsm.unit ? 1 : band(i, link * ROWS + i);
                },
                [&](int i) -> float & { return x.at[i][lane]; });
        }
        __syncwarp();
    }

    const Trsm<float> &trsm;
    Shared<WIDTH> &shared;
    const int first_column, link, lane;
    typename Link::TriangleTile &diagonal;
    typename Link::SolvedTile &x;
};

} // namespace tilemark::panel
