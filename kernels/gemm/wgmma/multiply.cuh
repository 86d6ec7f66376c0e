// The main loops of the wgmma kernel. The instruction fixes a tile's width and the operands' orientations, so
// a kernel holds a short loop for each, and shares all the rest.
#pragma once

#include "gemm/wgmma/promote.cuh"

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

template <class T, int COLUMNS, int STRIPS, int COUNT>
__device__ __forceinline__ void sum_tile_of(const Job<T> &job, const Seat &seat, StageRing &ring, int steps,
                                            Accumulator<T> (&sums)[COUNT]) {
    constexpr bool B_MAY_CROSS = WGMMA_TRANSPOSES<T>, A_MAY_CROSS = sizeof(T) > 1;
    if constexpr (IS_FP8<T>) {
        sum_and_promote<T, COLUMNS, STRIPS>(job, seat, ring, steps, sums);
    } else if (B_MAY_CROSS && !job.loading[SIDE_B].along_k) {
        if (job.loading[SIDE_A].along_k)
            sum_steps<T, COLUMNS, true, !B_MAY_CROSS>(job, seat, ring, steps, sums);
        else
            sum_steps<T, COLUMNS, !A_MAY_CROSS, !B_MAY_CROSS>(job, seat, ring, steps, sums);
    } else if (A_MAY_CROSS && !job.loading[SIDE_A].along_k) {
        sum_steps<T, COLUMNS, !A_MAY_CROSS, true>(job, seat, ring, steps, sums);
    } else {
        sum_steps<T, COLUMNS, true, true>(job, seat, ring, steps, sums);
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
__device__ __forceinline__ void sum_tile(const Job<T> &job, const Seat &seat, StageRing &ring, int steps,
                                         Accumulator<T> (&sums)[COUNT]) {
    using Loop = LoopFor<T, COMPACT, PLACE>;
    if constexpr (Loop::IS_NEEDED)
        if (job.columns == Loop::COLUMNS && (!IS_FP8<T> || job.strips == Loop::STRIPS))
            return sum_tile_of<T, Loop::COLUMNS, Loop::STRIPS>(job, seat, ring, steps, sums);
    if constexpr (PLACE + 1 < sizeof TILES / sizeof *TILES)
        sum_tile<T, COMPACT, PLACE + 1>(job, seat, ring, steps, sums);
}

} // namespace tilemark::wgmma
