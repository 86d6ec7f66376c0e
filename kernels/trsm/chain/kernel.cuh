// The kernel of `chain`.
//
// Each entry's B is cut into panels of right-hand sides, and a panel into links of a few rows. A block holds
// a few neighbouring links, one to a warp. In step j the tile X_j reaches shared memory, from the warp that
// solved it or from a block above, and every later link subtracts its share.
#pragma once

#include "trsm/chain/mailbox.cuh"
#include "trsm/chain/plan.hpp"

namespace tilemark::chain {

constexpr int PREFETCH_STEPS = 4;

// What a ticket gives a block: the links of one panel from `first` on.
struct Task {
    int panel, entry, first_column, first;
};

template <class Link>
struct WarpTiles {
    typename Link::TriangleTile passing, diagonal;
    bool inverted; // Whether the diagonal holds reciprocals.
};

template <class Link>
struct Shared {
    typename Link::SolvedTile solved[2];
    Task task;
    WarpTiles<Link> triangle[Link::MAX_WARPS]; // A launch asks only for those that its warps use.
};

// Blocks take their work in the order that they start, top rows first. So a block only ever waits for ones
// that are already running, however few fit on the device and in whatever order they are scheduled.
template <class Link>
__device__ __forceinline__ void take_task(const Partition &partition, Task &task) {
    if (threadIdx.x == 0) {
        const unsigned panels = partition.panels, panels_per_entry = partition.panels_per_entry;
        unsigned panel = blockIdx.x, group = 0, entry = 0;
        if (partition.groups > 1) {
            const unsigned ticket = atomicAdd(partition.ticket, 1) - UNSENT;
            panel = ticket % panels;
            group = ticket / panels;
        }
        if (panel >= panels_per_entry)
            entry = panel / panels_per_entry;
        task = {static_cast<int>(panel), static_cast<int>(entry),
                static_cast<int>(panel - entry * panels_per_entry) * Link::WIDTH,
                static_cast<int>(group) * partition.warps};
    }
    __syncthreads();
}

// The running thread's part in its block's task. The block's links stop short of `end`.
template <class Link>
struct Place : Task {
    using T = typename Link::T;
    int end, warp, link, lane;

    __device__ Place(const Partition &partition, const Task &task)
        : Task(task), end(least(first + partition.warps, partition.links)),
          warp(static_cast<int>(threadIdx.x / 32)), link(first + warp),
          lane(static_cast<int>(threadIdx.x % 32)) {}

    __device__ Mailbox<Link> mailbox(const Partition &partition) const {
        return {partition.mail, partition.groups == 1 ? 0 : int64_t{panel} * partition.links};
    }

    __device__ Share<T> share(const Trsm<T> &trsm) const {
        return {trsm.b.entry(entry).from(int64_t{link} * Link::ROWS, first_column),
                trsm.order - link * Link::ROWS, trsm.n - first_column, trsm.a.conjugated};
    }
};

// The steps before the link's own. Whatever does not depend on other links is done first.
template <class Link>
__device__ __forceinline__ Residual<Link>
subtract_links_above(const Trsm<typename Link::T> &trsm, const Partition &partition, Shared<Link> &shared) {
    const Place<Link> place(partition, shared.task);
    const int link = place.link;
    WarpTiles<Link> &tiles = shared.triangle[place.warp];
    const TriangleReader<Link> reader(trsm.a.entry(place.entry), trsm.order, link, place.lane);
    typename Link::Fetched fetched;
    reader.fetch_diagonal(fetched, link, trsm.unit);
    Residual<Link> residual(place.lane);
    residual.prefetch(place.share(trsm), place.lane);

#pragma unroll 1
    for (int tile = 0; tile < least(link, PREFETCH_STEPS); tile++)
        reader.prefetch(tile);
    reader.deliver(fetched, tiles.diagonal);
    __syncwarp();
    const bool unit_row = trsm.unit || place.lane >= trsm.order - link * Link::ROWS;
    const bool inverted = invert_diagonal<Link>(tiles.diagonal, unit_row, place.lane);
    if (place.lane == 0)
        tiles.inverted = inverted;
    __syncwarp();

    Mailbox<Link> mailbox = place.mailbox(partition);
#pragma unroll 1
    for (int step = -1; step < link; step++) {
        if (step >= 0)
            reader.deliver(fetched, tiles.passing);
        if (step + 1 < link)
            reader.fetch(fetched, step + 1);
        else // From shared memory again, so that B's addresses take no registers until now.
            residual.fetch(fetched, Place<Link>(partition, shared.task).share(trsm));
        if (step < 0)
            continue;
        if (step + PREFETCH_STEPS < link)
            reader.prefetch(step + PREFETCH_STEPS);
        if (step < place.first)
            mailbox.receive(step, step + 1 < place.first, shared.solved[step % 2],
                            32 * (place.end - place.first));
        sync_live_threads();
        residual.subtract(tiles.passing, shared.solved[step % 2]);
        __syncwarp();
    }
    residual.add(trsm.alpha, fetched, trsm.a.conjugated);
    return residual;
}

// A warp exits when its link is done. Its last barrier meets the one in the loop of the warps below.
template <class Link>
__global__ void __launch_bounds__(32 * Link::MAX_WARPS, 1)
    solve_chain(Trsm<typename Link::T> trsm, Partition partition) {
    auto &shared = shared_memory<Shared<Link>>();
    follow_earlier_work();
    take_task<Link>(partition, shared.task);
    if (Place<Link>(partition, shared.task).link >= partition.links)
        return;
    Residual<Link> residual = subtract_links_above(trsm, partition, shared);

    const Place<Link> place(partition, shared.task);
    const WarpTiles<Link> &tiles = shared.triangle[place.warp];
    typename Link::SolvedTile &x = shared.solved[place.link % 2];
    solve_diagonal_tile<Link>(tiles.diagonal, tiles.inverted, residual, x, place.lane);
    sync_live_threads();
    if (place.end < partition.links)
        place.mailbox(partition).send(place.link, x, place.lane);
    store_solution<Link>(x, place.share(trsm), place.lane);
}

} // namespace tilemark::chain
