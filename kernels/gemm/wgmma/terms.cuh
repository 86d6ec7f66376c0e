// The scales of tensors or lines, alpha and bias of the wgmma kernel, which meet the sums while those are
// still in registers.
#pragma once

#include "gemm/wgmma/job.cuh"

namespace tilemark::wgmma {

// A consumer's terms for one tile. Each thread loads those of a line or two before the main loop, which hides
// their latency, and afterwards they are shared through a table.
template <class T, int COUNT>
class TileTerms {
public:
    using Sum = Accumulator<T>;

    // The unit's row is the consumer's first.
    __device__ __forceinline__ TileTerms(const Job<T> &own, const Seat &place, const Unit &unit)
        : job(own), seat(place) {
        const int row = unit.row + seat.thread, column = unit.column + seat.thread;
        if (has_bias())
            job.with_result_type([&](auto result) {
                const auto whole = job.template results<decltype(result)>().bias;
#pragma unroll
                for (int i = 0; i < BIASES; i++)
                    bias[i] = whole.at(least(row + i * WARPGROUP, job.gemm.m - 1),
                                       least(column + i * WARPGROUP, job.gemm.n - 1));
            });
        if constexpr (IS_FP8<T>)
            if (!job.block_scaled) {
                row_scale = job.gemm.a_scales.at(least(row, job.gemm.m - 1), 0);
                column_scale = job.gemm.b_scales.at(least(column, job.gemm.n - 1), 0);
            }
    }

    // Results that leave as fragments get only the scales here, since they may be one split among several.
    __device__ __forceinline__ void apply(Sum (&sums)[COUNT]) const {
        if (has_bias() || has_line_scales())
            publish();
        if constexpr (IS_FP8<T>) {
            if (has_line_scales())
                apply_line_scales(sums);
            else if (!job.block_scaled)
                for (Sum &sum : sums)
                    sum *= row_scale * column_scale;
        }
        if (job.by_tma && (has_bias() || job.gemm.epilogue.alpha != 1))
            apply_alpha_and_bias(sums);
    }

private:
    using Table = Terms<Sum, IS_FP8<T>>;
    static constexpr int PER_STRIP = IS_FP8<T> ? least(COUNT, 64) : COUNT,
                         BIASES = ceil_div(2 * PER_STRIP, WARPGROUP);

    __device__ bool has_bias() const { return job.by_tma && job.gemm.bias.exists(); }
    __device__ bool has_line_scales() const {
        if constexpr (IS_FP8<T>)
            return job.has_line_scales();
        return false;
    }
    __device__ Table &table() const { return job.template shared_at<Table>(job.terms_offset)[seat.consumer]; }

    __device__ __forceinline__ void publish() const {
        sync_warpgroup();
#pragma unroll
        for (int i = 0; i < BIASES; i++)
            table().bias[seat.thread + i * WARPGROUP] = bias[i];
        if constexpr (IS_FP8<T>) {
            table().row_scales[seat.thread] = row_scale;
            table().column_scales[seat.thread] = column_scale;
        }
        sync_warpgroup();
    }

    // The entries of a table for the row, or the column, of the thread's sum i.
    __device__ Sum by_row(const Sum *terms, int i) const {
        return terms[seat.row + i / PER_STRIP * STRIP_ROWS + Seat::row_of(i)];
    }
    __device__ Sum by_column(const Sum *terms, int i) const {
        return terms[seat.column + Seat::column_of(i % PER_STRIP)];
    }

    __device__ __forceinline__ void apply_line_scales(Sum (&sums)[COUNT]) const {
        const Table &terms = table();
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            if (i == PER_STRIP && job.strips == 1)
                break;
            sums[i] *= by_row(terms.row_scales, i) * by_column(terms.column_scales, i);
        }
    }

    __device__ __forceinline__ void apply_alpha_and_bias(Sum (&sums)[COUNT]) const {
        const Table &terms = table();
        // Adding -0 changes nothing, not even the sign of a zero.
        if (job.gemm.bias.column_stride == 0)
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                sums[i] = job.gemm.epilogue.scaled(sums[i]) + (has_bias() ? by_row(terms.bias, i) : -Sum{0});
        else
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                sums[i] = job.gemm.epilogue.scaled(sums[i]) + by_column(terms.bias, i);
    }

    const Job<T> &job;
    const Seat &seat;
    Sum bias[BIASES] = {};
    float row_scale = 0, column_scale = 0;
};

} // namespace tilemark::wgmma
