// A consumer warpgroup of the wgmma kernel: it sums its strips of each tile, and sends them out piece by
// piece.
#pragma once

#include "gemm/wgmma/by_tma.cuh"
#include "gemm/wgmma/fragments.cuh"
#include "gemm/wgmma/multiply.cuh"

namespace tilemark::wgmma {

template <class T, bool COMPACT>
class Consumer {
public:
    __device__ explicit Consumer(const Job<T> &own)
        : job(own), outgoing(job.shared_at(job.outgoing_offset + seat.consumer * job.outgoing_bytes)),
          terms(job.template shared_at<TermTable>(job.terms_offset)[seat.consumer]) {}

    __device__ __forceinline__ void run() {
        StageRing ring(job.barriers(), job.stages);
        Sum sums[COUNT] = {};
        for (unsigned index = blockIdx.x; index < job.grid.units; index += gridDim.x) {
            Unit unit = job.unit(index);
            unit.row += seat.consumer * job.strips * STRIP_ROWS;
            const OwnTerms fetched = fetch_terms(unit);
            sum_tile<T, COMPACT>(job, seat, ring, unit.steps, sums);
            publish(fetched);
            if (job.sums_in_cluster)
                wait_for_cluster();
            send_out(unit, sums);
        }
        wait_for_tma_stores<0>();
    }

private:
    using Sum = Accumulator<T>;
    using TermTable = Terms<Sum, IS_FP8<T>>;
    static constexpr int COUNT = COMPACT ? COMPACT_COLUMNS / 2 : 128, PER_PIECE = 4 * PIECE_FRAGMENTS;
    static constexpr int BIASES = COMPACT || IS_FP8<T> ? 1 : 2;

    // A thread's entries of the table. They are loaded before the main loop, which hides their latency.
    struct OwnTerms {
        Sum bias[BIASES];
        float row_scale, column_scale;
    };

    __device__ bool has_bias() const { return job.gemm.bias.exists(); }
    __device__ bool has_line_scales() const { return IS_FP8<T> && !job.block_scaled; }

    __device__ __forceinline__ OwnTerms fetch_terms(const Unit &unit) const {
        const int row = unit.row + seat.thread, column = unit.column + seat.thread;
        OwnTerms own{};
        if (has_bias())
            job.with_result_type([&](auto result) {
                const auto bias = job.template results<decltype(result)>().bias;
#pragma unroll
                for (int i = 0; i < BIASES; i++)
                    own.bias[i] = bias.at(least(row + i * WARPGROUP, job.gemm.m - 1),
                                          least(column + i * WARPGROUP, job.gemm.n - 1));
            });
        if constexpr (IS_FP8<T>)
            if (has_line_scales()) {
                own.row_scale = job.gemm.a_scales.at(row, 0, row < job.gemm.m);
                own.column_scale = job.gemm.b_scales.at(column, 0, column < job.gemm.n);
            }
        return own;
    }

    __device__ __forceinline__ void publish(const OwnTerms &own) {
        if (!has_bias() && !has_line_scales())
            return;
#pragma unroll
        for (int i = 0; i < BIASES; i++)
            terms.bias[seat.thread + i * WARPGROUP] = own.bias[i];
        if constexpr (IS_FP8<T>) {
            terms.row_scales[seat.thread] = own.row_scale;
            terms.column_scales[seat.thread] = own.column_scale;
        }
        sync_warpgroup();
    }

    // Registers cannot be indexed, so this branches. It lets one copy of the epilogue serve every piece.
    template <int FIRST = 0, int PIECES = COUNT / PER_PIECE>
    static __device__ __forceinline__ void take_piece(const Sum (&sums)[COUNT], int piece,
                                                      Piece<Sum> &values) {
        if constexpr (PIECES == 1) {
#pragma unroll
            for (int i = 0; i < PER_PIECE; i++)
                values[i] = sums[FIRST * PER_PIECE + i];
            pin_registers(values);
        } else if (piece < FIRST + PIECES / 2) {
            take_piece<FIRST, PIECES / 2>(sums, piece, values);
        } else {
            take_piece<FIRST + PIECES / 2, PIECES / 2>(sums, piece, values);
        }
    }

    // These two take the thread's first row and column in the piece, counted from the consumer's corner.
    __device__ __forceinline__ void apply_line_scales(Piece<Sum> &values, int row, int column) const {
        if constexpr (IS_FP8<T>)
            if (has_line_scales())
#pragma unroll
                for (int i = 0; i < PER_PIECE; i++)
                    values[i] *= terms.row_scales[row + Seat::row_of(i)] *
                                 load_vector<2>(&terms.column_scales[column + i / 4 * 8])[i % 2];
    }

    __device__ __forceinline__ void apply_alpha_and_bias(Piece<Sum> &values, int row, int column) const {
#pragma unroll
        for (Sum &value : values)
            value = job.gemm.epilogue.scaled(value);
        if (has_bias() && job.gemm.bias.column_stride == 0)
#pragma unroll
            for (int i = 0; i < PER_PIECE; i++)
                values[i] += terms.bias[row + Seat::row_of(i)];
        else if (has_bias())
#pragma unroll
            for (int i = 0; i < PER_PIECE; i++)
                values[i] += load_vector<2>(&terms.bias[column + i / 4 * 8])[i % 2];
    }

    __device__ Fragment<Sum> *fragments() const { return reinterpret_cast<Fragment<Sum> *>(outgoing); }

    // In a cluster, fragments are dealt to the blocks in turn.
    __device__ __forceinline__ void hand_over(const Piece<Sum> &values, int first, int count) const {
        const int splits = job.grid.splits;
        int owner = job.sums_in_cluster ? first % splits : 0, place = first - owner + cluster_rank();
#pragma unroll
        for (int i = 0; i < PIECE_FRAGMENTS && i < count; i++) {
            const Vector<4, Sum> four{
                {values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]}};
            if (job.sums_in_cluster)
                store_in_block(owner, fragments()[place].own(seat), four);
            else
                store_vector(fragments()[i].own(seat), four);
            if (++owner == splits) {
                owner = 0;
                place += splits;
            }
        }
    }

    __device__ __forceinline__ void finish(const Unit &unit, Held held) const {
        job.with_result_type([&](auto result) {
            const auto whole = job.template results<decltype(result)>();
            finish_fragments<COMPACT ? 1 : PIECE_FRAGMENTS>(
                whole.entry(unit.result_entry).from(unit.row, unit.column, 0), seat, fragments(), held,
                job.columns / FRAGMENT_COLUMNS);
        });
    }

    __device__ __forceinline__ void send_out(const Unit &unit, const Sum (&sums)[COUNT]) {
        const int width = job.strips * job.columns;
#pragma unroll 1
        for (int start = 0; start < width; start += PIECE_COLUMNS) {
            const int row = start < job.columns ? 0 : STRIP_ROWS,
                      column = start < job.columns ? start : start - job.columns;
            const int columns = least(width - start, PIECE_COLUMNS);
            Piece<Sum> values;
            take_piece(sums, start / PIECE_COLUMNS, values);
            apply_line_scales(values, row + seat.row, column + seat.column);
            if (job.by_tma) {
                apply_alpha_and_bias(values, row + seat.row, column + seat.column);
                job.with_result_type([&](auto result) {
                    store_by_tma<decltype(result)>(job, seat, outgoing, turn, values,
                                                   {unit.row + row, unit.column + column, unit.entry},
                                                   columns);
                });
                continue;
            }
            Held held{start / FRAGMENT_COLUMNS, 1, columns / FRAGMENT_COLUMNS, 1};
            hand_over(values, held.first, held.count);
            if (!job.sums_in_cluster) {
                sync_warpgroup();
            } else if (start + columns == width) {
                const int splits = job.grid.splits, rank = cluster_rank();
                held = {rank, splits, (width / FRAGMENT_COLUMNS - rank + splits - 1) / splits, splits};
                sync_cluster();
            } else {
                continue;
            }
            finish(unit, held);
            sync_warpgroup();
        }
    }

    const Job<T> &job;
    const Seat seat;
    unsigned char *const outgoing;
    TermTable &terms;
    int turn = 0; // The next slot.
};

} // namespace tilemark::wgmma
