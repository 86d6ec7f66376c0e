// Models of the instructions in cuda/boxes.cuh, which documents them.
#pragma once

#include "common/problem.cuh"
#include "hopper.cuh"

namespace emulator {

// The hardware swizzles by address.
template <class T>
T &swizzled(T *unswizzled) {
    const auto offset = reinterpret_cast<const unsigned char *>(unswizzled) - shared_base();
    return *reinterpret_cast<T *>(shared_base() + (offset ^ (offset >> 7 & 7) << 4));
}

} // namespace emulator

namespace tilemark {

constexpr int BOX_BYTES = 128;

struct BoxCorner {
    int row, column, entry;
};

template <class T>
class BoxMap {
public:
    const char *describe(View<const T> described, BoxCorner extent, int box_columns, bool /*is_operand*/) {
        matrix = {const_cast<T *>(described.data), 1, described.column_stride, described.entry_stride};
        size = extent;
        columns = box_columns;
        return described.has_aligned_columns() ? nullptr : "the copy engine needs aligned columns";
    }

    void load_async(void *to, BoxCorner from, AsyncBarrier &barrier, int /*blocks*/) const {
        for_each_place(static_cast<T *>(to), from, [](T &in_box, const T *in_matrix) {
            in_box = in_matrix ? as_operand(*in_matrix) : T{};
        });
        barrier.count_bytes(BOX_BYTES * columns);
    }

    void store_async(BoxCorner to, const void *from) const {
        emulator::defer([map = *this, to, from] {
            map.for_each_place(static_cast<const T *>(from), to, [](const T &in_box, T *in_matrix) {
                if (in_matrix)
                    *in_matrix = in_box;
            });
        });
    }

private:
    template <class Stored, class Visit>
    void for_each_place(Stored *box, BoxCorner corner, Visit visit) const {
        constexpr int ROWS = BOX_BYTES / sizeof(T);
        emulator::require_alignment(box, 1024);
        for (int i = 0; i < ROWS * columns; i++) {
            const int row = corner.row + i % ROWS, column = corner.column + i / ROWS;
            const bool inside = row < size.row && column < size.column && corner.entry < size.entry;
            visit(emulator::swizzled(box + i), inside ? &matrix.entry(corner.entry)(row, column) : nullptr);
        }
    }

    View<T> matrix;
    BoxCorner size;
    int columns;
};

inline void commit_box_stores() { emulator::close_deferred_group(); }
template <int PENDING>
void wait_for_box_stores() {
    emulator::finish_deferred_groups(PENDING);
}

template <bool ALONG_K>
struct BoxOperand {
    const void *start;

    explicit BoxOperand(const void *first) : start(first) {}

    template <class T>
    float at(int line, int quarter, int k) const {
        constexpr int DEPTH = BOX_BYTES / sizeof(T);
        k += quarter * DEPTH / 4;
        const int index = ALONG_K ? line * DEPTH + k : (line / DEPTH * DEPTH + k) * DEPTH + line % DEPTH;
        return emulator::cut_to_tf32(widen(emulator::swizzled(static_cast<const T *>(start) + index)));
    }
};

template <class T, bool A_ALONG_K, bool B_ALONG_K>
void wgmma_boxes(float (&d)[128], BoxOperand<A_ALONG_K> a, BoxOperand<B_ALONG_K> b, int quarter,
                 bool accumulate) {
    constexpr int DEPTH = BOX_BYTES / sizeof(T) / 4;
    defer_products<DEPTH>(
        d, 256, [a, quarter](int line, int k) { return a.template at<T>(line, quarter, k); },
        [b, quarter](int line, int k) { return b.template at<T>(line, quarter, k); }, accumulate);
}

inline void wgmma_boxes(float (&d)[128], const float (&a)[4], BoxOperand<true> b, int quarter,
                        bool accumulate) {
    defer_tf32_products(
        d, 256, a, [b, quarter](int line, int k) { return b.at<Tf32>(line, quarter, k); }, accumulate);
}

} // namespace tilemark
