// The fast way out of the wgmma kernel, for an aligned C that is only written: a consumer puts pieces in a
// ring of slots in shared memory and goes on to its next tile, while another warp hands them to TMA.
#pragma once

#include "gemm/wgmma/job.cuh"

namespace tilemark::wgmma {

// A column-major C takes boxes of 128 bytes of the piece's columns, or of half of them if the tile ends in
// half a piece. A row-major one takes all of it at once.
inline __host__ __device__ TmaBox result_box(bool row_major, int tile_columns, int result_bytes) {
    return row_major ? TmaBox{PIECE_COLUMNS * result_bytes, STRIP_ROWS}
                     : TmaBox{SWIZZLE_BYTES, PIECE_COLUMNS / (tile_columns % PIECE_COLUMNS == 0 ? 1 : 2)};
}

template <bool ROW_MAJOR, class Result>
__device__ __forceinline__ void write_narrow_piece(unsigned char *slot, const float *values,
                                                   const Seat &seat) {
    const int warp = seat.thread / 32, line = seat.thread % 8, lower = seat.thread / 8 % 2;
#pragma unroll
    for (int half = 0; half < 2; half++) {
        Words pairs;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const Vector<2> pair{{values[8 * half + 2 * i], values[8 * half + 2 * i + 1]}};
            pairs[i] = std::is_same_v<Result, Half> ? round_to_halves(pair) : round_to_bfloats(pair);
        }
        const int row_chunk = 2 * warp + lower, column_chunk = 2 * half + seat.thread / 16 % 2;
        if constexpr (ROW_MAJOR)
            store_matrices<false>(slot + ((8 * row_chunk + line) * 64 + (column_chunk ^ line / 2) * 16),
                                  pairs);
        else
            store_matrices<true>(slot + ((8 * column_chunk + line) * 128 + (row_chunk ^ line) * 16), pairs);
    }
}

template <bool ROW_MAJOR, class Sum>
__device__ __forceinline__ void write_wide_piece(unsigned char *slot, const Sum *values, const Seat &seat) {
    const auto place = [&](int box_column, int box_row) {
        return reinterpret_cast<Sum *>(slot +
                                       (box_column * SWIZZLE_BYTES + (box_row * 4 ^ box_column % 8 * 16)));
    };
    if constexpr (ROW_MAJOR)
#pragma unroll
        for (int i = 0; i < 4 * PIECE_FRAGMENTS; i += 2)
            store_vector<2>(place(seat.row, seat.column + Seat::column_of(i)) + Seat::row_of(i) * 32,
                            {{values[i], values[i + 1]}});
    else
#pragma unroll
        for (int i = 0; i < 4 * PIECE_FRAGMENTS; i++)
            place(seat.row / 32 * 32 + seat.column + i % 2, seat.row % 32 + Seat::row_of(i))[i / 4 * 8 * 32] =
                values[i];
}

template <class T>
__device__ __forceinline__ unsigned char *slot_of(const Job<T> &job, int consumer, int slot) {
    return job.shared_at(job.outgoing_offset + consumer * job.outgoing_bytes +
                         slot * (STRIP_ROWS * PIECE_COLUMNS * job.result_bytes));
}

// By a consumer, whose sums are finished but for their rounding.
template <bool ROW_MAJOR, class Result, class T, int COUNT>
__device__ __forceinline__ void write_pieces(const Job<T> &job, const Seat &seat, SlotRing &slots,
                                             const Accumulator<T> (&sums)[COUNT]) {
#pragma unroll
    for (int first = 0; first < COUNT; first += 4 * PIECE_FRAGMENTS) {
        if (2 * first >= job.strips * job.columns)
            break;
        Mbarrier &filled = slots.wait_until_drained();
        unsigned char *slot = slot_of(job, seat.consumer, slots.stage());
        if constexpr (sizeof(Result) == 2)
            write_narrow_piece<ROW_MAJOR, Result>(slot, sums + first, seat);
        else
            write_wide_piece<ROW_MAJOR>(slot, sums + first, seat);
        __syncwarp();
        if (seat.thread % 32 == 0)
            filled.arrive();
        slots.advance();
    }
}

// The piece has that corner in C, and that many columns.
template <class T>
__device__ __forceinline__ void store_piece(const Job<T> &job, const unsigned char *slot,
                                            TmaCoordinates corner, int columns) {
    if (job.c_row_major)
        return job.c_map.store_async({corner.column, corner.row, corner.entry}, slot);
#pragma unroll 1
    for (int column = 0; column < columns;
         column += result_box(false, job.columns, job.result_bytes).columns) {
        job.c_map.store_async({corner.row, corner.column + column, corner.entry},
                              slot + ptrdiff_t{column} * SWIZZLE_BYTES);
        if (job.result_bytes == 4)
            job.c_map.store_async({corner.row + STRIP_ROWS / 2, corner.column + column, corner.entry},
                                  slot + (PIECE_COLUMNS + column) * ptrdiff_t{SWIZZLE_BYTES});
    }
}

// By one thread, for all of a consumer's tiles.
template <class T>
__device__ __forceinline__ void store_pieces(const Job<T> &job, int consumer) {
    SlotRing next(job.barriers().slots[consumer], job.slots), oldest = next;
    const int width = job.strips * job.columns, most_pending = job.slots > 3 ? 3 : 1;
    for (unsigned index = blockIdx.x; index < job.grid.units; index += gridDim.x) {
        const Unit unit = job.unit(index);
        int pending = 0;
#pragma unroll 1
        for (int start = 0; start < width; start += PIECE_COLUMNS, next.advance()) {
            const int strip = start >= job.columns;
            next.wait_until_filled();
            fence_async_proxy();
            store_piece(job, slot_of(job, consumer, next.stage()),
                        {unit.row + (consumer * job.strips + strip) * STRIP_ROWS,
                         unit.column + start - strip * job.columns, unit.entry},
                        least(width - start, PIECE_COLUMNS));
            commit_tma_stores();
            const int left = start + PIECE_COLUMNS < width ? most_pending : 0;
            left == 3   ? wait_for_tma_stores<3>()
            : left == 1 ? wait_for_tma_stores<1>()
                        : wait_for_tma_stores<0>();
#pragma unroll 1
            for (pending++; pending > left; pending--, oldest.advance())
                oldest.report_drained_alone();
        }
    }
}

} // namespace tilemark::wgmma
