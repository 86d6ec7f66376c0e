// The names of cuda/multiply24.cuh, for the host compiler.
#pragma once

#include "platform.cuh"

namespace tilemark {

inline unsigned multiply24(unsigned a, unsigned b) {
    constexpr unsigned LOW_BITS = (1U << 24) - 1;
    return (a & LOW_BITS) * (b & LOW_BITS);
}

} // namespace tilemark
