// The fast way out of the wgmma kernel, for an aligned C that is only written: pieces pass through a ring of
// slots in shared memory, and TMA finishes the last of them while the next tile is multiplied.
#pragma once

#include "gemm/wgmma/job.cuh"

namespace tilemark::wgmma {

// A thread's share of a piece.
template <class Sum>
using Piece = Sum[4 * PIECE_FRAGMENTS];

// A column-major C takes boxes of 128 bytes of the piece's columns, or of half of them if the tile ends in
// half a piece. A row-major one takes all of it at once.
inline __host__ __device__ TmaBox result_box(bool row_major, int tile_columns, int result_bytes) {
    return row_major ? TmaBox{PIECE_COLUMNS * result_bytes, STRIP_ROWS}
                     : TmaBox{SWIZZLE_BYTES, PIECE_COLUMNS / (tile_columns % PIECE_COLUMNS == 0 ? 1 : 2)};
}

template <class Result>
__device__ __forceinline__ void write_narrow_piece(unsigned char *slot, const Piece<float> &values,
                                                   const Seat &seat, bool row_major) {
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
        if (row_major)
            store_matrices<false>(slot + ((8 * row_chunk + line) * 64 + (column_chunk ^ line / 2) * 16),
                                  pairs);
        else
            store_matrices<true>(slot + ((8 * column_chunk + line) * 128 + (row_chunk ^ line) * 16), pairs);
    }
}

template <class Sum>
__device__ __forceinline__ void write_wide_piece(unsigned char *slot, const Piece<Sum> &values,
                                                 const Seat &seat, bool row_major) {
    const auto place = [&](int box_column, int box_row) {
        return reinterpret_cast<Sum *>(slot +
                                       (box_column * SWIZZLE_BYTES + (box_row * 4 ^ box_column % 8 * 16)));
    };
    if (row_major)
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

// The count of groups that may be pending must be a constant.
__device__ __forceinline__ void wait_for_next_slot(int slots) {
    if (slots >= 8)
        wait_for_tma_stores<6>();
    else if (slots >= 6)
        wait_for_tma_stores<4>();
    else if (slots >= 4)
        wait_for_tma_stores<2>();
    else if (slots == 3)
        wait_for_tma_stores<1>();
    else
        wait_for_tma_stores<0>();
}

// The values are finished but for their rounding. The piece has that corner in C, and that many columns.
template <class Result, class T>
__device__ __forceinline__ void store_by_tma(const Job<T> &job, const Seat &seat, unsigned char *outgoing,
                                             int &turn, const Piece<Accumulator<T>> &values,
                                             TmaCoordinates corner, int columns) {
    constexpr int BYTES = sizeof(Result), BOX_ROWS = SWIZZLE_BYTES / BYTES;
    const bool row_major = job.c_row_major;
    unsigned char *slot = outgoing + ptrdiff_t{turn} * (STRIP_ROWS * PIECE_COLUMNS * BYTES);
    turn = turn + 1 == job.slots ? 0 : turn + 1;
    if constexpr (BYTES == 2)
        write_narrow_piece<Result>(slot, values, seat, row_major);
    else
        write_wide_piece(slot, values, seat, row_major);
    fence_async_proxy();
    if (seat.thread == 0)
        wait_for_next_slot(job.slots);
    sync_warpgroup();
    if (seat.thread != 0)
        return;
    if (row_major)
        job.c_map.store_async({corner.column, corner.row, corner.entry}, slot);
    else
#pragma unroll 1
        for (int column = 0; column < columns; column += result_box(false, job.columns, BYTES).columns)
#pragma unroll
            for (int row = 0; row < STRIP_ROWS; row += BOX_ROWS)
                job.c_map.store_async({corner.row + row, corner.column + column, corner.entry},
                                      slot + (row / BOX_ROWS * PIECE_COLUMNS + column) *
                                                 ptrdiff_t{SWIZZLE_BYTES});
    commit_tma_stores();
}

} // namespace tilemark::wgmma
