// Values that move together, on either platform. Included by platform.cuh.
#pragma once

namespace tilemark {

// N values that move in one instruction, from an address that is a multiple of their size.
template <int N, class T = float>
struct alignas(N * sizeof(T)) Vector {
    T values[N];
    __device__ T &operator[](int i) { return values[i]; }
    __device__ T operator[](int i) const { return values[i]; }
};

// How many values the longest vector holds.
template <class T>
constexpr int PER_VECTOR = 16 / sizeof(T);

using Words = Vector<4, uint32_t>;

} // namespace tilemark
