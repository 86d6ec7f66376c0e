// The main loops of the wgmma kernel. The instruction fixes a tile's width and the operands' orientations, so
// a kernel holds a short loop for each, and shares all the rest.
#pragma once

#include "gemm/wgmma/job.cuh"
#include "swizzled_wgmma.cuh"

#include <utility>

namespace tilemark::wgmma {

// wgmma cannot transpose tf32, so an A that runs across k passes through registers. Lanes take the two values
// of k in opposite orders, so that a warp meets no bank twice.
__device__ __forceinline__ void load_fragments(const unsigned char *strip, const Seat &seat,
                                               float (&fragments)[4][4]) {
    const int t = seat.thread % 4;
#pragma unroll
    for (int i = 0; i < 8; i++) {
        const int row = seat.row + i % 2 * 8;
        const auto value = [&](int in_quarter) {
            const int offset = (row / 32 * 32 + in_quarter) * STEP_BYTES + (row % 32 * 4 ^ in_quarter * 16);
            return *reinterpret_cast<const float *>(strip + (offset + i / 2 * 8 * STEP_BYTES));
        };
        const float first = value(t + t % 2 * 4), second = value(t + 4 - t % 2 * 4);
        fragments[i / 2][i % 2] = t % 2 ? second : first;
        fragments[i / 2][i % 2 + 2] = t % 2 ? first : second;
    }
}

// Two consumers that start their products together also finish together, and the tensor cores then idle while
// both promote their sums. Taking turns keeps them out of step.
class Turns {
public:
    template <class T>
    __device__ Turns(const Job<T> &job, const Seat &seat)
        : own(job.barriers().turn[seat.consumer]), other(job.barriers().turn[seat.consumer ^ 1]),
          parity(seat.consumer ^ 1), is_shared(job.takes_turns) {}

    __device__ __forceinline__ void wait() {
        if (is_shared)
            own.wait(parity);
        parity ^= 1;
    }
    __device__ __forceinline__ void pass() {
        if (is_shared && threadIdx.x % 32 == 0)
            other.arrive();
    }

private:
    Mbarrier &own, &other;
    unsigned parity;
    bool is_shared;
};

// Where a consumer stands, from one tile to the next.
struct Progress {
    StageRing ring;
    Turns turns;
};

// While one consumer waits here for its products, the other's keep the tensor cores busy.
template <class T, int COLUMNS, bool A_ALONG_K, bool B_ALONG_K, int COUNT>
__device__ __forceinline__ void sum_in_sequence(const Job<T> &job, const Seat &seat, StageRing &ring,
                                                int steps, Accumulator<T> (&sums)[COUNT]) {
#pragma unroll 1
    for (int step = 0; step < steps; step++, ring.advance()) {
        const unsigned char *a = job.a_stage(ring.stage()) + seat.consumer * STRIP_ROWS * STEP_BYTES;
        const SwizzledOperand<B_ALONG_K> b(job.b_stage(ring.stage()));
        ring.wait_until_filled();
        if constexpr (WGMMA_TRANSPOSES<T> || A_ALONG_K) {
            wgmma_swizzled<T, COLUMNS>(sums, SwizzledOperand<A_ALONG_K>(a), b, step > 0);
        } else {
            float fragments[4][4];
            load_fragments(a, seat, fragments);
            wgmma_swizzled<COLUMNS>(sums, fragments, b, step > 0);
        }
        wgmma_commit();
        wgmma_wait<0>();
        ring.report_drained_to(job.first_partner(), job.pair_size());
    }
}

// A compact tile's products are too short for that, so each step starts before the last has finished. ptxas
// allows this only on registers that no other loop shares, for which a large tile has no room.
template <class T, int COLUMNS, bool A_ALONG_K, bool B_ALONG_K, int COUNT>
__device__ __forceinline__ void sum_overlapped(const Job<T> &job, const Seat &seat, StageRing &ring,
                                               int steps, Accumulator<T> (&sums)[COUNT]) {
    StageRing behind = ring;
    Accumulator<T> own[COLUMNS / 2] = {};
    pin_registers(own);
    int begun = 0;
#pragma unroll 1
    do {
        const SwizzledOperand<A_ALONG_K> a(job.a_stage(ring.stage()) +
                                           seat.consumer * STRIP_ROWS * STEP_BYTES);
        const SwizzledOperand<B_ALONG_K> b(job.b_stage(ring.stage()));
        ring.wait_until_filled();
        wgmma_swizzled<T, COLUMNS>(own, a, b, true);
        wgmma_commit();
        ring.advance();
        wgmma_wait<1>();
        behind.report_drained_to(job.first_partner(), begun * job.pair_size());
        behind.advance(begun);
        begun = 1;
    } while (--steps > 0);
    wgmma_wait<0>();
    pin_registers(own);
    behind.report_drained_to(job.first_partner(), job.pair_size());
#pragma unroll
    for (int i = 0; i < COLUMNS / 2; i++)
        sums[i] = own[i];
}

template <class T, int COLUMNS, bool A_ALONG_K, bool B_ALONG_K, int COUNT>
__device__ __forceinline__ void sum_steps(const Job<T> &job, const Seat &seat, StageRing &ring, int steps,
                                          Accumulator<T> (&sums)[COUNT]) {
    if constexpr (COLUMNS <= COMPACT_COLUMNS && (WGMMA_TRANSPOSES<T> || A_ALONG_K))
        sum_overlapped<T, COLUMNS, A_ALONG_K, B_ALONG_K>(job, seat, ring, steps, sums);
    else
        sum_in_sequence<T, COLUMNS, A_ALONG_K, B_ALONG_K>(job, seat, ring, steps, sums);
}

// The tensor cores keep only 14 bits of a sum of FP8 products, so each step's moves to FP32, and meets its
// block's scales on the way.
template <class T, int COLUMNS, int STRIPS, bool SCALES_EACH_COLUMN, int COUNT>
__device__ __forceinline__ void sum_and_promote(const Job<T> &job, const Seat &seat, Progress &progress,
                                                int steps, float (&sums)[COUNT]) {
    constexpr int PER_STRIP = COLUMNS / 2;
    StageRing &ring = progress.ring;
    float part[PER_STRIP] = {};
#pragma unroll
    for (int i = 0; i < STRIPS * PER_STRIP; i++)
        sums[i] = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step++, ring.advance()) {
        const float *grouped = job.scales(ring.stage()), *single = grouped + 4;
        const SwizzledOperand<true> b(job.b_stage(ring.stage()));
        ring.wait_until_filled();
#pragma unroll
        for (int strip = 0; strip < STRIPS; strip++) {
            const int first_row = (seat.consumer * STRIPS + strip) * STRIP_ROWS;
            const SwizzledOperand<true> a(job.a_stage(ring.stage()) + first_row * STEP_BYTES);
            progress.turns.wait();
            wgmma_swizzled<T, COLUMNS>(part, a, b, false);
            wgmma_commit();
            progress.turns.pass();
            float down[2] = {1, 1};
            if constexpr (SCALES_EACH_COLUMN) {
                down[0] = grouped[first_row / SCALE_BLOCK];
            } else if (job.block_scaled) {
                down[0] = single[first_row + seat.row] * grouped[0];
                down[1] = single[first_row + seat.row + 8] * grouped[0];
            }
            wgmma_wait<0>();
            pin_registers(part);
            if (!SCALES_EACH_COLUMN && strip == STRIPS - 1)
                ring.report_drained_to(job.first_partner(), job.pair_size());
#pragma unroll
            for (int i = 0; i < PER_STRIP; i += 4) {
                Vector<2> across{};
                if constexpr (SCALES_EACH_COLUMN)
                    across = load_vector<2>(single + seat.column + 2 * i);
#pragma unroll
                for (int j = 0; j < 4; j++) {
                    float &sum = sums[strip * PER_STRIP + i + j];
                    sum = fmaf(part[i + j], SCALES_EACH_COLUMN ? down[0] * across[j % 2] : down[j / 2], sum);
                }
            }
        }
        if (SCALES_EACH_COLUMN)
            ring.report_drained_to(job.first_partner(), job.pair_size());
    }
}

template <class T, int COLUMNS, int STRIPS, int COUNT>
__device__ __forceinline__ void sum_tile_of(const Job<T> &job, const Seat &seat, Progress &progress,
                                            int steps, Accumulator<T> (&sums)[COUNT]) {
    constexpr bool B_MAY_CROSS = WGMMA_TRANSPOSES<T>, A_MAY_CROSS = sizeof(T) > 1;
    if constexpr (IS_FP8<T>) {
        if (job.block_scaled && !job.scales_each_row())
            sum_and_promote<T, COLUMNS, STRIPS, true>(job, seat, progress, steps, sums);
        else
            sum_and_promote<T, COLUMNS, STRIPS, false>(job, seat, progress, steps, sums);
    } else if (B_MAY_CROSS && !job.loading[SIDE_B].along_k) {
        if (job.loading[SIDE_A].along_k)
            sum_steps<T, COLUMNS, true, !B_MAY_CROSS>(job, seat, progress.ring, steps, sums);
        else
            sum_steps<T, COLUMNS, !A_MAY_CROSS, !B_MAY_CROSS>(job, seat, progress.ring, steps, sums);
    } else if (A_MAY_CROSS && !job.loading[SIDE_A].along_k) {
        sum_steps<T, COLUMNS, !A_MAY_CROSS, true>(job, seat, progress.ring, steps, sums);
    } else {
        sum_steps<T, COLUMNS, true, true>(job, seat, progress.ring, steps, sums);
    }
}

template <class T, bool COMPACT, size_t PLACE>
struct LoopFor {
    static constexpr int COLUMNS = TILES[PLACE].columns, STRIPS = TILES[PLACE].strips();
    static constexpr bool IS_NEEDED =
        has_own_loop(TILES[PLACE], PRECISION<T>) && TILES[PLACE].is_compact() == COMPACT;
};

// Leaves a consumer's sums at the start of the array, strip after strip.
template <class T, bool COMPACT, size_t PLACE = 0, int COUNT>
__device__ __forceinline__ void sum_tile(const Job<T> &job, const Seat &seat, Progress &progress, int steps,
                                         Accumulator<T> (&sums)[COUNT]) {
    using Loop = LoopFor<T, COMPACT, PLACE>;
    if constexpr (Loop::IS_NEEDED)
        if (job.columns == Loop::COLUMNS && (!IS_FP8<T> || job.strips == Loop::STRIPS))
            return sum_tile_of<T, Loop::COLUMNS, Loop::STRIPS>(job, seat, progress, steps, sums);
    if constexpr (PLACE + 1 < sizeof TILES / sizeof *TILES)
        sum_tile<T, COMPACT, PLACE + 1>(job, seat, progress, steps, sums);
}

} // namespace tilemark::wgmma
