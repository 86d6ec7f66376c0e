// The FP8 main loops of the wgmma kernel. The tensor cores keep only 14 bits of a sum of FP8 products, so
// each step's is promoted to FP32, and meets its block's scales on the way.
#pragma once

#include "gemm/wgmma/job.cuh"
#include "swizzled_wgmma.cuh"

namespace tilemark::wgmma {

// One step of one strip, which starts at that row of the tile.
template <class T, int COLUMNS, bool SCALES_EACH_COLUMN>
struct StripStep {
    const Job<T> &job;
    const Seat &seat;
    int first_row;
    float whole_scale;

    __device__ __forceinline__ void begin(const StageRing &ring, float (&part)[COLUMNS / 2]) const {
        wgmma_swizzled<T, COLUMNS>(part,
                                   SwizzledOperand<true>(job.a_stage(ring.stage()) + first_row * STEP_BYTES),
                                   SwizzledOperand<true>(job.b_stage(ring.stage())), false);
        wgmma_commit();
    }

    static __device__ __forceinline__ void finish(float (&part)[COLUMNS / 2]) {
        wgmma_wait<0>();
        pin_registers(part);
    }

    // The stage's last strip drains it.
    template <bool IS_FINISHED>
    __device__ __forceinline__ void promote(StageRing &ring, float (&part)[COLUMNS / 2], float *sums,
                                            bool is_last = true) const {
        const float *grouped = job.scales(ring.stage()), *single = grouped + 4;
        float down[2] = {whole_scale, whole_scale};
        if constexpr (SCALES_EACH_COLUMN) {
            down[0] = grouped[first_row / SCALE_BLOCK];
        } else if (job.block_scaled) {
            down[0] = single[first_row + seat.row] * grouped[0];
            down[1] = single[first_row + seat.row + 8] * grouped[0];
        }
        if constexpr (!IS_FINISHED)
            finish(part);
        if (is_last && !SCALES_EACH_COLUMN)
            ring.report_drained_to(job.first_partner(), job.pair_size());
#pragma unroll
        for (int i = 0; i < COLUMNS / 2; i += 4) {
            Vector<2> across{};
            if constexpr (SCALES_EACH_COLUMN)
                across = load_vector<2>(single + seat.column + 2 * i);
#pragma unroll
            for (int j = 0; j < 4; j++)
                sums[i + j] = fmaf(part[i + j], SCALES_EACH_COLUMN ? down[0] * across[j % 2] : down[j / 2],
                                   sums[i + j]);
        }
        if (is_last && SCALES_EACH_COLUMN)
            ring.report_drained_to(job.first_partner(), job.pair_size());
        ring.advance(is_last);
    }
};

template <class T, int COLUMNS, int STRIPS, bool SCALES_EACH_COLUMN>
__device__ __forceinline__ void promote_in_sequence(const Job<T> &job, const Seat &seat, StageRing &ring,
                                                    int steps, float scale, float *sums) {
    float part[COLUMNS / 2] = {};
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        ring.wait_until_filled();
#pragma unroll
        for (int i = 0; i < STRIPS; i++) {
            const StripStep<T, COLUMNS, SCALES_EACH_COLUMN> strip{
                job, seat, (seat.consumer * STRIPS + i) * STRIP_ROWS, scale};
            strip.begin(ring, part);
            strip.template promote<false>(ring, part, sums + i * COLUMNS / 2, i == STRIPS - 1);
        }
    }
}

// With one strip there are registers for two steps' sums, so one is promoted while the next is multiplied.
template <class T, int COLUMNS, bool SCALES_EACH_COLUMN>
__device__ __forceinline__ void promote_overlapped(const Job<T> &job, const Seat &seat, StageRing &ring,
                                                   int steps, float scale, float *sums) {
    const StripStep<T, COLUMNS, SCALES_EACH_COLUMN> strip{job, seat, seat.consumer * STRIP_ROWS, scale};
    float even[COLUMNS / 2] = {}, odd[COLUMNS / 2] = {};
    StageRing ahead = ring;
    pin_registers(even);
    pin_registers(odd);
    // ptxas runs every product alone if one is still under way where a loop turns, so each step finishes
    // here.
    const auto finish = [&](float(&part)[COLUMNS / 2], bool has_next) {
        ahead.advance();
        if (has_next)
            ahead.wait_until_filled();
        strip.finish(part);
    };
    const auto overlap = [&](float(&next)[COLUMNS / 2], float(&last)[COLUMNS / 2], bool has_more) {
        strip.begin(ahead, next);
        strip.template promote<true>(ring, last, sums);
        finish(next, has_more);
    };
    ahead.wait_until_filled();
    strip.begin(ahead, even);
    finish(even, steps > 1);
#pragma unroll 1
    for (; steps > 2; steps -= 2) {
        overlap(odd, even, true);
        overlap(even, odd, steps > 3);
    }
    if (steps == 2) {
        overlap(odd, even, false);
        strip.template promote<true>(ring, odd, sums);
    } else {
        strip.template promote<true>(ring, even, sums);
    }
}

template <class T, int COLUMNS, int STRIPS, bool SCALES_EACH_COLUMN, int COUNT>
__device__ __forceinline__ void sum_and_promote(const Job<T> &job, const Seat &seat, StageRing &ring,
                                                int steps, float (&sums)[COUNT]) {
    // A scale for each tensor costs nothing here.
    const bool is_whole = !SCALES_EACH_COLUMN && !job.block_scaled && !job.has_line_scales();
    const float scale = is_whole ? job.gemm.a_scales.at(0, 0) * job.gemm.b_scales.at(0, 0) : 1;
#pragma unroll
    for (float &sum : sums)
        sum = 0;
    if constexpr (STRIPS == 1 && COLUMNS > COMPACT_COLUMNS)
        promote_overlapped<T, COLUMNS, SCALES_EACH_COLUMN>(job, seat, ring, steps, scale, sums);
    else
        promote_in_sequence<T, COLUMNS, STRIPS, SCALES_EACH_COLUMN>(job, seat, ring, steps, scale, sums);
}

} // namespace tilemark::wgmma
