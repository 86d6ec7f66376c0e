// What the warps of a block of `chain.tensor` hand to one another.
#pragma once

#include "core/tf32.cuh"
#include "hopper.cuh"
#include "trsm/chain/link.cuh"

namespace tilemark::panel {

constexpr int ROWS = 32;       // Of a link.
constexpr int MULTIPLIERS = 4; // Warpgroups, which come after the warps that solve.

// In a wide panel a warp solves a whole link. In a narrow one it is quicker for four warps to share it, and
// there are issue slots to spare for that.
template <int WIDTH>
constexpr int SHARERS = WIDTH == 32 ? 1 : 4;
template <int WIDTH>
constexpr int SOLVERS = WIDTH == 32 ? 4 : 8;
template <int WIDTH>
constexpr int THREADS = 32 * SOLVERS<WIDTH> + MULTIPLIERS *WARPGROUP;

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
    using Link = chain::LinkShape<float, ROWS, WIDTH / SHARERS<WIDTH>>; // One warp's part.

    alignas(128) Solution<WIDTH> solutions[MOST_LINKS<WIDTH>];
    alignas(16) float sums[WIDTH][ROWS + 4]; // What the links above contribute to the one that is next.

    typename Link::TriangleTile diagonals[SOLVERS<WIDTH> / SHARERS<WIDTH>];
    typename Link::SolvedTile sides[SOLVERS<WIDTH>];

    // Each has one phase: the sums are there; the solution is there; the solution is in B too.
    struct {
        Mbarrier summed, solved, stored;
    } barriers[MOST_LINKS<WIDTH>];

    // For each link and right-hand side, whether its solution has met an Inf or a NaN.
    bool spoilt[MOST_LINKS<WIDTH>][WIDTH];
};

} // namespace tilemark::panel
