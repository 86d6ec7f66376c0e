// A matrix as TMA sees it, on either platform. Included by tma.cuh.
#pragma once

namespace tilemark {

constexpr int SWIZZLE_BYTES = 128;

struct TmaCoordinates {
    int row, column, entry;
};

// A batch of column-major matrices. The address and both strides are multiples of 16 bytes.
template <class T>
struct TmaMatrix {
    const T *data;
    TmaCoordinates size;
    int64_t column_stride, entry_stride;
};

} // namespace tilemark
