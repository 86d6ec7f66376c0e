// Divides a call's workspace among its uses.
#pragma once

#include "core/integers.cuh"

namespace tilemark {

// Hands out aligned parts of the workspace. With no workspace it only counts.
struct Carver {
    char *base;
    size_t used = 0;

    template <class T>
    T *take(size_t count) {
        const size_t start = used;
        used += round_up<size_t>(count * sizeof(T), 256);
        return base ? reinterpret_cast<T *>(base + start) : nullptr;
    }
};

} // namespace tilemark
