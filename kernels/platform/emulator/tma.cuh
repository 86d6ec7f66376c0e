// Models of the instructions in cuda/tma.cuh, which documents them.
#pragma once

#include "hopper.cuh"
#include "platform/tma_matrix.cuh"

namespace emulator {

// The hardware swizzles by address.
template <class T>
T &swizzled(T *unswizzled) {
    const auto offset = reinterpret_cast<const unsigned char *>(unswizzled) - shared_base();
    return *reinterpret_cast<T *>(shared_base() + (offset ^ (offset >> 7 & 7) << 4));
}

template <class T>
T as_loaded(T value) {
    return value;
}
inline tilemark::Tf32 as_loaded(tilemark::Tf32 value) { return tilemark::round_to_tf32(value); }

} // namespace emulator

namespace tilemark {

template <class T>
class TensorMap {
public:
    const char *describe(const TmaMatrix<T> &described, int box_columns) {
        matrix = described;
        columns = box_columns;
        const uintptr_t strides = (matrix.column_stride | matrix.entry_stride) * sizeof(T);
        return (reinterpret_cast<uintptr_t>(matrix.data) | strides) % 16 == 0 ? nullptr
                                                                              : "TMA needs aligned columns";
    }

    void load_async(void *to, TmaCoordinates from, Mbarrier &barrier, int /*blocks*/) const {
        for_each_place(static_cast<T *>(to), from, [](T &in_box, const T *in_matrix) {
            in_box = in_matrix ? emulator::as_loaded(*in_matrix) : T{};
        });
        barrier.count_bytes(SWIZZLE_BYTES * columns);
    }

    void store_async(TmaCoordinates to, const void *from) const {
        emulator::defer([map = *this, to, from] {
            map.for_each_place(static_cast<const T *>(from), to, [](const T &in_box, T *in_matrix) {
                if (in_matrix)
                    *in_matrix = in_box;
            });
        });
    }

private:
    template <class Stored, class Visit>
    void for_each_place(Stored *box, TmaCoordinates corner, Visit visit) const {
        constexpr int ROWS = SWIZZLE_BYTES / sizeof(T);
        emulator::require_alignment(box, 1024);
        for (int i = 0; i < ROWS * columns; i++) {
            const int row = corner.row + i % ROWS, column = corner.column + i / ROWS;
            const TmaCoordinates size = matrix.size;
            const bool inside = row < size.row && column < size.column && corner.entry < size.entry;
            const int64_t place = row + column * matrix.column_stride + corner.entry * matrix.entry_stride;
            visit(emulator::swizzled(box + i), inside ? const_cast<T *>(matrix.data) + place : nullptr);
        }
    }

    TmaMatrix<T> matrix;
    int columns;
};

inline void commit_tma_stores() { emulator::close_deferred_group(); }
template <int PENDING>
void wait_for_tma_stores() {
    emulator::finish_deferred_groups(PENDING);
}

template <bool ALONG_K>
struct SwizzledOperand {
    const void *start;

    explicit SwizzledOperand(const void *first) : start(first) {}

    template <class T>
    float at(int line, int quarter, int k) const {
        constexpr int DEPTH = SWIZZLE_BYTES / sizeof(T);
        k += quarter * DEPTH / 4;
        const int index = ALONG_K ? line * DEPTH + k : (line / DEPTH * DEPTH + k) * DEPTH + line % DEPTH;
        return emulator::factor_of(emulator::swizzled(static_cast<const T *>(start) + index));
    }
};

template <class T, bool A_ALONG_K, bool B_ALONG_K>
void wgmma_swizzled(float (&d)[128], SwizzledOperand<A_ALONG_K> a, SwizzledOperand<B_ALONG_K> b, int quarter,
                    bool accumulate) {
    constexpr int DEPTH = SWIZZLE_BYTES / sizeof(T) / 4;
    defer_products<DEPTH>(
        d, 256, [a, quarter](int line, int k) { return a.template at<T>(line, quarter, k); },
        [b, quarter](int line, int k) { return b.template at<T>(line, quarter, k); }, accumulate);
}

inline void wgmma_swizzled(float (&d)[128], const float (&a)[4], SwizzledOperand<true> b, int quarter,
                           bool accumulate) {
    defer_tf32_products(
        d, 256, a, [b, quarter](int line, int k) { return b.at<Tf32>(line, quarter, k); }, accumulate);
}

} // namespace tilemark
