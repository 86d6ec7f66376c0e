// The fast way out of the wgmma kernel, for an aligned C: a consumer puts pieces in a ring of slots in shared
// memory and goes on to its next tile, while another warp hands them to TMA. If C is read, that warp has put
// the old values in each slot beforehand.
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
__device__ __forceinline__ void write_narrow_piece(unsigned char *slot, float *values, const Seat &seat,
                                                   const Epilogue<float> &epilogue) {
    const auto place = [&](int half) {
        const int line = seat.thread % 8, row_chunk = seat.thread / 32 * 2 + seat.thread / 8 % 2;
        const int column_chunk = 2 * half + seat.thread / 16 % 2;
        return slot + (ROW_MAJOR ? (8 * row_chunk + line) * 64 + (column_chunk ^ line / 2) * 16
                                 : (8 * column_chunk + line) * 128 + (row_chunk ^ line) * 16);
    };
    if (epilogue.reads_result())
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const Words old = load_matrices<!ROW_MAJOR>(place(half));
#pragma unroll
            for (int i = 0; i < 8; i++)
                values[8 * half + i] = epilogue.with_old(
                    values[8 * half + i], Result{static_cast<uint16_t>(old[i / 2] >> i % 2 * 16)});
        }
#pragma unroll
    for (int half = 0; half < 2; half++) {
        Words pairs;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const Vector<2> pair{{values[8 * half + 2 * i], values[8 * half + 2 * i + 1]}};
            pairs[i] = std::is_same_v<Result, Half> ? round_to_halves(pair) : round_to_bfloats(pair);
        }
        store_matrices<!ROW_MAJOR>(place(half), pairs);
    }
}

template <bool ROW_MAJOR, class Sum>
__device__ __forceinline__ void write_wide_piece(unsigned char *slot, Sum *values, const Seat &seat,
                                                 const Epilogue<Sum> &epilogue) {
    const auto in_box = [&](int column, int row) {
        return reinterpret_cast<Sum *>(slot + (column * SWIZZLE_BYTES + (row * 4 ^ column % 8 * 16)));
    };
    const auto place = [&](int i) {
        return ROW_MAJOR ? in_box(seat.row, seat.column + i / 4 * 8) + (Seat::row_of(i) * 32 + i % 2)
                         : in_box(seat.row / 32 * 32 + seat.column + i % 2, seat.row % 32 + Seat::row_of(i)) +
                               i / 4 * 8 * 32;
    };
    if (epilogue.reads_result())
#pragma unroll
        for (int i = 0; i < 4 * PIECE_FRAGMENTS; i++)
            values[i] = epilogue.with_old(values[i], *place(i));
#pragma unroll
    for (int i = 0; i < 4 * PIECE_FRAGMENTS; i += ROW_MAJOR ? 2 : 1)
        if constexpr (ROW_MAJOR)
            store_vector<2>(place(i), {{values[i], values[i + 1]}});
        else
            *place(i) = values[i];
}

template <class T>
__device__ __forceinline__ unsigned char *slot_of(const Job<T> &job, int consumer, int slot) {
    return job.shared_at(job.outgoing_offset + consumer * job.outgoing_bytes +
                         slot * (STRIP_ROWS * PIECE_COLUMNS * job.result_bytes));
}

// By a consumer, whose sums are finished but for C's old values and their rounding.
template <bool ROW_MAJOR, class Result, class T, int COUNT>
__device__ __forceinline__ void write_pieces(const Job<T> &job, const Seat &seat, SlotRing &slots,
                                             Accumulator<T> (&sums)[COUNT]) {
#pragma unroll
    for (int first = 0; first < COUNT; first += 4 * PIECE_FRAGMENTS) {
        if (2 * first >= job.strips * job.columns)
            break;
        Mbarrier &filled = slots.wait_until_handed_over();
        unsigned char *slot = slot_of(job, seat.consumer, slots.stage());
        if constexpr (sizeof(Result) == 2)
            write_narrow_piece<ROW_MAJOR, Result>(slot, sums + first, seat, job.gemm.epilogue);
        else
            write_wide_piece<ROW_MAJOR>(slot, sums + first, seat, job.gemm.epilogue);
        __syncwarp();
        if (seat.thread % 32 == 0)
            filled.arrive();
        slots.advance();
    }
}

// Steps through the pieces of all of a consumer's tiles.
template <class T>
class Pieces {
public:
    __device__ Pieces(const Job<T> &own, int whose) : job(own), consumer(whose) {}

    __device__ bool are_left() const { return index < job.grid.units; }
    __device__ bool ends_tile() const { return start + PIECE_COLUMNS >= job.strips * job.columns; }
    __device__ int columns() const { return least(job.strips * job.columns - start, PIECE_COLUMNS); }

    __device__ void advance() {
        if (ends_tile()) {
            index += gridDim.x;
            unit = job.unit(index);
            start = 0;
        } else {
            start += PIECE_COLUMNS;
        }
    }

    // Calls visit(its corner in C, its place in that slot) for each box of the piece.
    template <class Visit>
    __device__ __forceinline__ void for_each_box(int slot, Visit visit) const {
        const int strip = start >= job.columns, row = unit.row + (consumer * job.strips + strip) * STRIP_ROWS;
        const int first = unit.column + start - strip * job.columns;
        unsigned char *place = slot_of(job, consumer, slot);
        if (job.c_row_major)
            return visit({first, row, unit.entry}, place);
#pragma unroll 1
        for (int i = 0; i < columns(); i += result_box(false, job.columns, job.result_bytes).columns) {
            visit({row, first + i, unit.entry}, place + ptrdiff_t{i} * SWIZZLE_BYTES);
            if (job.result_bytes == 4)
                visit({row + STRIP_ROWS / 2, first + i, unit.entry},
                      place + ptrdiff_t{PIECE_COLUMNS + i} * SWIZZLE_BYTES);
        }
    }

private:
    const Job<T> &job;
    int consumer, start = 0;
    unsigned index = blockIdx.x;
    Unit unit = job.unit(index);
};

// By one thread, for all of a consumer's tiles.
template <class T>
__device__ __forceinline__ void move_pieces(const Job<T> &job, int consumer) {
    SlotRing next(job.barriers().slots[consumer], job.slots), oldest = next;
    Pieces<T> leaving(job, consumer), coming = leaving;
    const int most_pending = job.slots > 3 ? 3 : 1;
    // The slots are pending at first, so that the consumer is handed each.
    for (int pending = job.slots, left = 0;; pending++) {
#pragma unroll 1
        for (; pending > left; pending--, oldest.advance()) {
            Mbarrier &handed = oldest.drained_barrier();
            if (job.gemm.epilogue.reads_result() && coming.are_left()) {
                handed.arrive_expecting(coming.columns() * STRIP_ROWS * job.result_bytes);
                coming.for_each_box(oldest.stage(), [&](TmaCoordinates corner, unsigned char *place) {
                    job.c_map.load_async(place, corner, handed, 1);
                });
                coming.advance();
            } else {
                handed.arrive();
            }
        }
        if (!leaving.are_left())
            return;
        next.wait_until_filled();
        fence_async_proxy();
        leaving.for_each_box(next.stage(), [&](TmaCoordinates corner, const unsigned char *place) {
            job.c_map.store_async(corner, place);
        });
        commit_tma_stores();
        left = leaving.ends_tile() ? 0 : most_pending;
        leaving.advance();
        next.advance();
        left == 3   ? wait_for_tma_stores<3>()
        : left == 1 ? wait_for_tma_stores<1>()
                    : wait_for_tma_stores<0>();
    }
}

} // namespace tilemark::wgmma
