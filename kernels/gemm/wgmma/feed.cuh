// The producers of the wgmma kernel, which fill the ring of stages. Each operand has one warp, or two that
// take steps in turn, since a warp takes longer to ask for a step than the tensor cores take over a small
// tile.
#pragma once

#include "gemm/wgmma/job.cuh"

namespace tilemark::wgmma {

// A lane's share of one operand's scales, step by step. A stage has the two, at most, of the operand that has
// them in groups, and from place 4 the other's. Those past the operand's edge are never set.
template <class T>
class ScaleFeed {
public:
    __device__ ScaleFeed(const Job<T> &job, Side side, const Unit &unit) {
        const ScalesOf<T> scales = side == SIDE_A ? job.gemm.a_scales : job.gemm.b_scales;
        const int lane = static_cast<int>(threadIdx.x % 32), own = lane << scales.line_shift;
        const int first = side == SIDE_A ? unit.row : unit.column;
        const int lines =
            side == SIDE_A ? least(job.rows, job.gemm.m - first) : least(job.columns, job.gemm.n - first);
        from = scales.data ? scales.place(first + own, unit.first_step) : nullptr;
        stride = scales.block_stride;
        place = (scales.line_shift == 0 ? 4 : 0) + lane;
        count = (lines - own + (32 << scales.line_shift) - 1) >> (5 + scales.line_shift);
    }

    __device__ __forceinline__ void load_next(float *stage) {
        if (from) {
#pragma unroll
            for (int i = 0; i < MOST_LINES; i += 32)
                if (i / 32 < count)
                    copy_word_async(stage + place + i, from + i);
            from += stride;
        } else {
#pragma unroll 1
            for (int i = 0; i < count; i++)
                stage[place + 32 * i] = 1;
        }
    }

private:
    static constexpr int MOST_LINES = 256;
    const float *from;
    int stride, place, count;
};

struct NoScaleFeed {
    template <class... Unused>
    __device__ explicit NoScaleFeed(const Unused &.../*unused*/) {}
};

// A unit's steps, from that one on. With blocks of scales by a whole warp, and otherwise by its elected lane.
template <bool WITH_SCALES, class T>
__device__ __forceinline__ void load_steps(const Job<T> &job, Side side, const Unit &unit, int step,
                                           StageRing &ring) {
    const Loading how = job.loading[side];
    // Blocks that share the operand load its boxes in turn.
    const int first_box = how.sharers > 1 ? cluster_rank() * how.box_lines : 0;
    const int first_line = side == SIDE_A ? unit.row : unit.column;
    const int entry = how.shared_by_batch ? 0 : unit.entry, end = (unit.first_step + unit.steps) * DEPTH<T>;
    const int turns = WITH_SCALES ? 1 : job.loading_turns;
    [[maybe_unused]] std::conditional_t<WITH_SCALES, ScaleFeed<T>, NoScaleFeed> scales(job, side, unit);
#pragma unroll 1
    for (int k = (unit.first_step + step) * DEPTH<T>; k < end; k += turns * DEPTH<T>, ring.advance(turns)) {
        Mbarrier &filled = ring.wait_until_drained();
        if constexpr (WITH_SCALES) {
            scales.load_next(job.scales(ring.stage()));
            arrive_after_copies(filled);
            __syncwarp();
            if (!is_elected())
                continue;
        }
        filled.arrive_expecting(how.lines * STEP_BYTES);
        int line = first_box;
#pragma unroll 1
        do {
            job.maps[side].load_async(job.a_stage(ring.stage()) + (how.offset + line * STEP_BYTES),
                                      how.along_k ? TmaCoordinates{k, first_line + line, entry}
                                                  : TmaCoordinates{first_line + line, k, entry},
                                      filled, how.sharers);
        } while ((line += how.sharers * how.box_lines) < how.lines);
    }
}

// The same for all the block's units.
template <bool WITH_SCALES, class T>
__device__ __forceinline__ void feed(const Job<T> &job, Side side, int turn, Unit unit) {
    StageRing ring(job.barriers().stages, job.stages);
    ring.advance(turn);
    for (unsigned index = blockIdx.x;; unit = job.unit(index)) {
        load_steps<WITH_SCALES>(job, side, unit, turn, ring);
        if ((index += gridDim.x) >= job.units)
            break;
    }
    // A block may not exit while its partner can still arrive at its barriers, nor a thread before its
    // copies.
    if (job.pair_size() > 1 || WITH_SCALES)
#pragma unroll 1
        for (int i = 0; i < job.stages; i++, ring.advance())
            ring.wait_until_drained();
}

template <class T>
__device__ __forceinline__ int arrivals_to_fill(const Job<T> &job) {
    return SIDES * (IS_FP8<T> && job.block_scaled ? 1 + 32 : 1);
}

// By each of the last warpgroup's warps.
template <class T>
__device__ __forceinline__ void produce(const Job<T> &job, unsigned loader, const Unit &first) {
    const auto side = static_cast<Side>(loader % SIDES);
    const auto turn = static_cast<int>(loader / SIDES);
    if (turn >= job.loading_turns)
        return;
    if constexpr (IS_FP8<T>)
        if (job.block_scaled)
            return feed<true>(job, side, 0, first);
    if (is_elected())
        feed<false>(job, side, turn, first);
}

} // namespace tilemark::wgmma
