// What the warps of a block of `chain.tensor` hand to one another.
#pragma once

#include "core/tf32.cuh"
#include "hopper.cuh"
#include "trsm/chain/link.cuh"

namespace tilemark::panel {

constexpr int ROWS = 32; // Of a link.
constexpr int MULTIPLIERS = 4, SOLVERS = WARPGROUP / 32, THREADS = (MULTIPLIERS + 1) * WARPGROUP;

// A link's solution as the tensor cores read it: in chunks of four along k, the high pieces of all the
// right-hand sides and then the low ones.
template <int WIDTH>
using Solution = Vector<4>[ROWS / 4][2 * WIDTH];

// The whole solution stays in shared memory, which limits the order.
template <int WIDTH>
constexpr int MOST_LINKS = (128 << 10) / sizeof(Solution<WIDTH>);

// Of a link's k, the instruction's i-th step of 8 takes these in its slots t and t + 4, so a thread's values
// come in runs of four. `chunk` is 2i for the first, and 2i + 1 for the second.
__device__ constexpr int k_of(int chunk, int t) { return chunk / 4 * 16 + 4 * t + chunk % 4; }

template <int WIDTH>
struct Shared {
    using Link = chain::LinkShape<float, ROWS, WIDTH>;

    // A link's place holds what the links above it contribute, and then its solution.
    union alignas(128) {
        float sums[WIDTH][ROWS + 4];
        Solution<WIDTH> solution;
    } links[MOST_LINKS<WIDTH>];

    struct {
        typename Link::TriangleTile diagonal;
        typename Link::SolvedTile x;
    } solvers[SOLVERS];

    // Each has one phase: the sums are there; the solution is there; the solution is in B too.
    struct {
        Mbarrier summed, solved, stored;
    } barriers[MOST_LINKS<WIDTH>];

    // For each link and right-hand side, whether its solution has met an Inf or a NaN.
    bool spoilt[MOST_LINKS<WIDTH>][32];
};

} // namespace tilemark::panel
