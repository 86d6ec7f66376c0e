// Split-K inside a cluster, for `split.tma`. Each block has one split of the same tile. The consumers' warps
// are dealt to the blocks in turn, and each block adds up the splits of its own, in a fixed order.
#pragma once

#include "gemm/split/tma_feed.cuh"

namespace tilemark::split::tma {

// By each consumer warp, after its last step. Returns whether it now has the sums over all of k. The other
// warps must also pass the cluster's barrier.
template <class Shape>
__device__ __forceinline__ bool gather_splits(typename Shape::Results &results,
                                              typename Shape::Shared &shared, unsigned splits) {
    constexpr int QUADS = sizeof results / sizeof(Vector<4>);
    using Part = Vector<4>[QUADS][32]; // One warp's, over one split.
    static_assert(sizeof(Part) * 2 * (MOST_CLUSTER_BLOCKS - 1) <= sizeof shared.raw);
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const int owner = static_cast<int>(warp % splits), rank = cluster_rank();
    Part *const parts = reinterpret_cast<Part *>(shared.raw) + (warp - owner);
    Mbarrier &gathered = shared.gathered[warp];
    Vector<4> quads[QUADS];
    memcpy(quads, &results, sizeof quads);

    // The parts take the place of the raw stages, so every block must have finished with those.
    announce_to_cluster();
    wait_for_cluster();
#pragma unroll
    for (int i = 0; i < QUADS; i++)
        store_in_block(owner, parts[rank][i][lane].values, quads[i], gathered);
    if (owner != rank)
        return false;
    if (lane == 0)
        gathered.arrive_expecting(static_cast<int>(splits * sizeof(Part)));
    gathered.wait(0);

#pragma unroll
    for (int i = 0; i < QUADS; i++)
        quads[i] = parts[0][i][lane];
#pragma unroll 1
    for (unsigned split = 1; split < splits; split++)
#pragma unroll
        for (int i = 0; i < QUADS; i++) {
            const Vector<4> quad = parts[split][i][lane];
#pragma unroll
            for (int e = 0; e < 4; e++)
                quads[i][e] += quad[e];
        }
    memcpy(&results, quads, sizeof quads);
    return true;
}

} // namespace tilemark::split::tma
