// How the product of `split` is fed: one warp judges each tile's outlook, and fills a ring of stages by TMA.
#pragma once

#include "core/ring.cuh"
#include "gemm/split/guard.cuh"
#include "gemm/split/old_results.cuh"

namespace tilemark::split::product {

constexpr int STAGES = 3;

struct Shared {
    struct {
        Slab a, b;
    } stages[STAGES];
    Results<float>::Turntable turntables[CONSUMER_THREADS / 32];
    RingBarriers<STAGES> barriers;
    Outlook outlooks[STAGES]; // Of the stage's tile. One that is hopeless has one stage, which is empty.
};

// Blocks share their operands through L2 only while they are at about the same k. Over long tiles they drift
// apart, so each waits for the others to finish the wave. The wait is bounded: nothing depends on it.
// On an H100 this saves 4% at 8192 cubed and 29% at 16384.
__device__ __forceinline__ void keep_pace(const Planes &planes, int index, bool waits) {
    constexpr int SHORTEST_PACED_STEPS = 96, MOST_POLLS = 64;
    const auto finished = static_cast<unsigned>(index) - blockIdx.x;
    if (planes.steps < SHORTEST_PACED_STEPS || finished == 0)
        return;
    unsigned *fed = &planes.counters->tiles_fed;
    atomicAdd(fed, 1);
    const unsigned awaited = least(finished, planes.schedule.jobs() - gridDim.x);
    for (int poll = 0; waits && poll < MOST_POLLS && atomicAdd(fed, 0) < awaited; poll++) {
    }
}

// By one warp, in which one lane starts the copies.
template <class T>
__device__ __forceinline__ void feed(const Gemm<T> &gemm, const Planes &planes, Shared &shared) {
    Ring<STAGES> ring(shared.barriers);
    for_each_own_tile(planes.schedule.jobs(), [&](int index) {
        const TileJob job = planes.schedule.job(index);
        const TilePosition tile = planes.position(job.tile);
        const Outlook outlook = outlook_of<T>(planes, tile);
        const bool hopeless = outlook == Outlook::HOPELESS;
        const Slab *a = planes.a.slabs + int64_t{tile.row} * planes.steps + job.first_step;
        const Slab *b = planes.b.slabs + int64_t{tile.column} * planes.steps + job.first_step;
        if (is_elected()) {
            if (outlook != Outlook::SAFE && job.split == 0)
                planes.doubts[job.tile].refused = 0;
            keep_pace(planes, index, !hopeless);
#pragma unroll 1
            for (int step = 0; step < (hopeless ? 1 : job.steps); step++, ring.advance()) {
                Mbarrier &filled = ring.wait_until_drained();
                shared.outlooks[ring.stage()] = outlook;
                filled.arrive_expecting(hopeless ? 0 : 2 * sizeof(Slab));
                if (!hopeless) {
                    auto &stage = shared.stages[ring.stage()];
                    copy_bulk_async(&stage.a, a + step, sizeof(Slab), filled);
                    copy_bulk_async(&stage.b, b + step, sizeof(Slab), filled);
                }
            }
        }
        __syncwarp();
        prefetch_old_results(gemm.from(tile.row * SIDE<T>, tile.column * SIDE<T>, 0), SIDE<T>, SIDE<T>,
                             static_cast<int>(threadIdx.x), 32);
    });
}

} // namespace tilemark::split::product
