// Models of the instructions in cuda/tma.cuh, which documents them.
#pragma once

#include "hopper.cuh"
#include "platform/tma_matrix.cuh"

namespace emulator {

// The hardware swizzles by address.
inline unsigned char *swizzled(const void *unswizzled, int column_bytes = tilemark::SWIZZLE_BYTES) {
    const auto offset = static_cast<const unsigned char *>(unswizzled) - shared_base();
    return shared_base() + (offset ^ (offset >> 7 & (column_bytes / 16 - 1)) << 4);
}

} // namespace emulator

namespace tilemark {

class TensorMap {
public:
    const char *describe(const TmaMatrix &described, TmaBox shape) {
        matrix = described;
        box = shape;
        const uintptr_t strides = (matrix.column_stride | matrix.entry_stride) * matrix.value_bytes;
        const bool is_aligned = (reinterpret_cast<uintptr_t>(matrix.data) | strides) % 16 == 0;
        return is_aligned && box.columns <= 256 ? nullptr
                                                : "TMA needs aligned columns, and at most 256 in a box";
    }

    void prefetch() const {}

    void load_async(void *to, TmaCoordinates from, Mbarrier &barrier, int blocks) const {
        const int bytes = box.column_bytes * box.columns;
        std::memset(to, 0, bytes);
        for_each_run(to, from, [&](unsigned char *in_box, const unsigned char *in_matrix, int length) {
            std::memcpy(in_box, in_matrix, length);
            for (int i = 0; matrix.rounds_to_tf32 && i < length / 4; i++)
                reinterpret_cast<Tf32 *>(in_box)[i] = round_to_tf32(reinterpret_cast<Tf32 *>(in_box)[i]);
        });
        for (int i = 0; i < blocks; i++) {
            const int rank = blocks == 1 ? cluster_rank() : i;
            std::memmove(emulator::in_block(to, rank), to, bytes);
            static_cast<Mbarrier *>(emulator::in_block(&barrier, rank))->count_bytes(bytes);
        }
    }

    void store_async(TmaCoordinates to, const void *from) const {
        emulator::defer([map = *this, to, from] {
            map.for_each_run(from, to, [](const unsigned char *in_box, unsigned char *in_matrix, int length) {
                std::memcpy(in_matrix, in_box, length);
            });
        });
    }

private:
    // Calls visit(in the box, in the matrix, bytes) for what the matrix has of each 16-byte chunk.
    template <class Visit>
    void for_each_run(const void *start, TmaCoordinates corner, Visit visit) const {
        emulator::require_alignment(start, 1024);
        const TmaCoordinates size = matrix.size;
        const int columns =
            corner.entry < size.entry ? std::min(box.columns, size.column - corner.column) : 0;
        const int64_t bytes =
            std::min<int64_t>(box.column_bytes, int64_t{size.row - corner.row} * matrix.value_bytes);
        for (int64_t column = 0; column < columns; column++)
            for (int64_t byte = 0; byte < bytes; byte += 16) {
                const int64_t first = corner.row + (corner.column + column) * matrix.column_stride +
                                      corner.entry * matrix.entry_stride;
                visit(emulator::swizzled(static_cast<const char *>(start) + column * box.column_bytes + byte,
                                         box.column_bytes),
                      static_cast<unsigned char *>(const_cast<void *>(matrix.data)) +
                          first * matrix.value_bytes + byte,
                      static_cast<int>(std::min<int64_t>(16, bytes - byte)));
            }
    }

    TmaMatrix matrix;
    TmaBox box;
};

inline void commit_tma_stores() { emulator::close_deferred_group(); }
template <int PENDING>
void wait_for_tma_stores() {
    emulator::finish_deferred_groups(PENDING);
}

template <bool TRANSPOSED>
void store_matrices(void *place, Words pairs) {
    using Pairs = Vector<8, uint16_t>;
    const emulator::Offer *lanes = emulator::exchange(pairs);
    const int matrix = emulator::lane() / 8, line = emulator::lane() % 8;
    Pairs own;
    for (int i = 0; i < 8; i++) {
        const int row = TRANSPOSED ? i : line, column = TRANSPOSED ? line : i;
        own[i] = emulator::bits_as<Pairs>(lanes[4 * row + column / 2])[2 * matrix + column % 2];
    }
    store_vector(static_cast<uint16_t *>(place), own);
}

template <bool TRANSPOSED>
Words load_matrices(const void *place) {
    using Line = Vector<8, uint16_t>;
    const emulator::Offer *lanes = emulator::exchange(load_vector<8>(static_cast<const uint16_t *>(place)));
    Words pairs{};
    for (int i = 0; i < 8; i++) {
        const int row = emulator::lane() / 4, column = emulator::lane() % 4 * 2 + i % 2;
        const auto line = emulator::bits_as<Line>(lanes[i / 2 * 8 + (TRANSPOSED ? column : row)]);
        pairs[i / 2] |= uint32_t{line[TRANSPOSED ? row : column]} << i % 2 * 16;
    }
    return pairs;
}

} // namespace tilemark
