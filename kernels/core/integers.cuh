// Arithmetic on sizes, for the host and the device.
#pragma once

#include "platform.cuh"

namespace tilemark {

template <class T>
__host__ __device__ constexpr T ceil_div(T value, T step) {
    return value / step + (value % step != 0);
}
template <class T>
__host__ __device__ constexpr T round_up(T value, T step) {
    return ceil_div(value, step) * step;
}
template <class T>
__host__ __device__ constexpr T least(T a, T b) {
    return b < a ? b : a;
}
template <class T>
__host__ __device__ constexpr T greatest(T a, T b) {
    return a < b ? b : a;
}

} // namespace tilemark
