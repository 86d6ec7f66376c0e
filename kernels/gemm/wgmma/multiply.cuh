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

// While one warpgroup waits here for its products, the other's keep the tensor cores busy.
template <class T, int COLUMNS, bool A_ALONG_K, bool B_ALONG_K, int COUNT>
__device__ __forceinline__ void multiply_strip(Accumulator<T> (&sums)[COUNT], const unsigned char *a,
                                               const unsigned char *b, [[maybe_unused]] const Seat &seat,
                                               bool accumulate) {
    if constexpr (WGMMA_TRANSPOSES<T> || A_ALONG_K) {
        wgmma_swizzled<T, COLUMNS>(sums, SwizzledOperand<A_ALONG_K>(a), SwizzledOperand<B_ALONG_K>(b),
                                   accumulate);
    } else {
        float fragments[4][4];
        load_fragments(a, seat, fragments);
        wgmma_swizzled<COLUMNS>(sums, fragments, SwizzledOperand<true>(b), accumulate);
    }
    wgmma_commit();
    wgmma_wait<0>();
}

template <class T, int COLUMNS, bool A_ALONG_K, bool B_ALONG_K, int COUNT>
__device__ __forceinline__ void sum_steps(const Job<T> &job, const Seat &seat, StageRing &ring, int steps,
                                          Accumulator<T> (&sums)[COUNT]) {
    const int own_strip = seat.consumer * STRIP_ROWS * STEP_BYTES;
#pragma unroll 1
    for (int step = 0; step < steps; step++, ring.advance()) {
        ring.wait_until_filled();
        multiply_strip<T, COLUMNS, A_ALONG_K, B_ALONG_K>(sums, job.a_stage(ring.stage()) + own_strip,
                                                         job.b_stage(ring.stage()), seat, step > 0);
        ring.report_drained_to(job.first_partner(), job.pair_size());
    }
}

// The tensor cores keep only 14 bits of a sum of FP8 products, so each step's moves to FP32, and meets its
// block's scales on the way.
template <class T, int COLUMNS, int STRIPS, bool SCALES_EACH_COLUMN, int COUNT>
__device__ __forceinline__ void sum_and_promote(const Job<T> &job, const Seat &seat, StageRing &ring,
                                                int steps, float (&sums)[COUNT]) {
    constexpr int PER_STRIP = COLUMNS / 2;
    float part[PER_STRIP] = {};
#pragma unroll
    for (int i = 0; i < STRIPS * PER_STRIP; i++)
        sums[i] = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step++, ring.advance()) {
        ring.wait_until_filled();
        const float *grouped = job.scales(ring.stage()), *single = grouped + 4;
#pragma unroll
        for (int strip = 0; strip < STRIPS; strip++) {
            const int first_row = (seat.consumer * STRIPS + strip) * STRIP_ROWS;
            float down[2] = {1, 1};
            if constexpr (SCALES_EACH_COLUMN) {
                down[0] = grouped[first_row / SCALE_BLOCK];
            } else if (job.block_scaled) {
                down[0] = single[first_row + seat.row] * grouped[0];
                down[1] = single[first_row + seat.row + 8] * grouped[0];
            }
            multiply_strip<T, COLUMNS, true, true>(part, job.a_stage(ring.stage()) + first_row * STEP_BYTES,
                                                   job.b_stage(ring.stage()), seat, false);
            pin_registers(part);
            if (!SCALES_EACH_COLUMN && strip == STRIPS - 1)
                ring.report_drained_to(job.first_partner(), job.pair_size());
#pragma unroll
            for (int i = 0; i < PER_STRIP; i++) {
                const float scale = SCALES_EACH_COLUMN
                                        ? down[0] * load_vector<2>(single + seat.column + i / 4 * 8)[i % 2]
                                        : down[i / 2 % 2];
                sums[strip * PER_STRIP + i] = fmaf(part[i], scale, sums[strip * PER_STRIP + i]);
            }
        }
        if (SCALES_EACH_COLUMN)
            ring.report_drained_to(job.first_partner(), job.pair_size());
    }
}

template <class T, int COLUMNS, int STRIPS, int COUNT>
__device__ __forceinline__ void sum_tile_of(const Job<T> &job, const Seat &seat, StageRing &ring, int steps,
                                            Accumulator<T> (&sums)[COUNT]) {
    constexpr bool B_MAY_CROSS = WGMMA_TRANSPOSES<T>, A_MAY_CROSS = sizeof(T) > 1;
    if constexpr (IS_FP8<T>) {
        if (job.block_scaled && !job.scales_each_row())
            sum_and_promote<T, COLUMNS, STRIPS, true>(job, seat, ring, steps, sums);
        else
            sum_and_promote<T, COLUMNS, STRIPS, false>(job, seat, ring, steps, sums);
    } else if (B_MAY_CROSS && !job.b.along_k) {
        if (job.a.along_k)
            sum_steps<T, COLUMNS, true, !B_MAY_CROSS>(job, seat, ring, steps, sums);
        else
            sum_steps<T, COLUMNS, !A_MAY_CROSS, !B_MAY_CROSS>(job, seat, ring, steps, sums);
    } else if (A_MAY_CROSS && !job.a.along_k) {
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
