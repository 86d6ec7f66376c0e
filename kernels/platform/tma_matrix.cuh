// A matrix as TMA sees it, on either platform. Included by tma.cuh.
#pragma once

namespace tilemark {

constexpr int SWIZZLE_BYTES = 128;

struct TmaCoordinates {
    int row, column, entry;
};

// A batch of column-major matrices. The address and both strides are multiples of 16 bytes.
struct TmaMatrix {
    const void *data;
    TmaCoordinates size;
    int64_t column_stride, entry_stride;
    int value_bytes;
    bool rounds_to_tf32; // To the nearest, as values are loaded.
};

// What one copy moves: 64 or 128 bytes of each of some columns.
struct TmaBox {
    int column_bytes, columns;
};

} // namespace tilemark
