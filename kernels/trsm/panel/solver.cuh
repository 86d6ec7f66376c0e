// The solvers of `chain.tensor`. A warp takes a link, and a lane one of its right-hand sides. Only what lies
// between the sums' arrival and the solution's delays the links below, so the warps take links in turn and do
// the rest while they wait.
#pragma once

#include "trsm/panel/shared.cuh"

namespace tilemark::panel {

template <int WIDTH>
class LinkSolver {
public:
    // The problem starts at the block's first right-hand side.
    __device__ LinkSolver(const Trsm<float> &own, Shared<WIDTH> &block, int which)
        : trsm(own), shared(block), link(which), lane(static_cast<int>(threadIdx.x % 32)),
          diagonal(shared.solvers[link % SOLVERS].diagonal), x(shared.solvers[link % SOLVERS].x) {}

    __device__ __forceinline__ void run() const {
        const bool inverted = load();
        float values[ROWS], sums[ROWS] = {};
        take_from_tile(values);
        if (link > 0)
            receive(sums);
        const bool was_spoilt = link > 0 && shared.spoilt[link - 1][lane];
        chain::substitute(diagonal.at, values, sums);

        // An Inf or a NaN reaches the last row. A new one may be only the pieces' overflow.
        if (__any_sync(WHOLE_WARP, !inverted || (!is_finite(values[ROWS - 1]) && !was_spoilt))) {
            solve_on_cuda_cores();
            take_from_tile(values);
        }
        publish(values);
        store(values);
    }

private:
    using Link = typename Shared<WIDTH>::Link;

    static __device__ bool is_finite(float value) { return fabsf(value) < INFINITY; }

    // Lanes beyond the panel's width repeat the work of others, and write nothing.
    __device__ int column() const { return lane % WIDTH; }

    __device__ chain::Share<float> share() const {
        return {trsm.b.from(link * ROWS, 0), trsm.order - link * ROWS, trsm.n, false};
    }

    // Puts the diagonal tile and alpha B in shared memory. Returns whether the pivots are inverted.
    __device__ __forceinline__ bool load() const {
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

    __device__ __forceinline__ void take_from_tile(float (&values)[ROWS]) const {
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            values[i] = x.at[i][column()];
    }

    __device__ __forceinline__ void receive(float (&sums)[ROWS]) const {
        shared.barriers[link].summed.wait(0);
#pragma unroll
        for (int i = 0; i < ROWS; i += 4) {
            const Vector<4> four = load_vector<4>(&shared.links[link].sums[column()][i]);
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
        if (lane < WIDTH) {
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

    __device__ __forceinline__ void publish(const float (&values)[ROWS]) const {
        Solution<WIDTH> &solution = shared.links[link].solution;
        __syncwarp(); // The solution takes the sums' place.
        shared.spoilt[link][lane] = !is_finite(values[ROWS - 1]);
#pragma unroll
        for (int chunk = 0; chunk < ROWS / 4; chunk++) {
            Pieces<4> pieces;
#pragma unroll
            for (int t = 0; t < 4; t++)
                pieces.set(t, values[k_of(chunk, t)]);
            const float *high = pieces.high, *low = pieces.low;
            if (lane < WIDTH) {
                solution[chunk][lane] = {{high[0], high[1], high[2], high[3]}};
                solution[chunk][WIDTH + lane] = {{low[0], low[1], low[2], low[3]}};
            }
        }
        fence_async_proxy();
        shared.barriers[link].solved.arrive();
    }

    __device__ __forceinline__ void store(const float (&values)[ROWS]) const {
        __syncwarp();
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            if (lane < WIDTH)
                x.at[i][lane] = values[i];
        __syncwarp();
        chain::store_solution<Link>(x, share(), lane);
        shared.barriers[link].stored.arrive();
        __syncwarp();
    }

    const Trsm<float> &trsm;
    Shared<WIDTH> &shared;
    const int link, lane;
    typename Link::TriangleTile &diagonal;
    typename Link::SolvedTile &x;
};

} // namespace tilemark::panel
