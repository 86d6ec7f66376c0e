// What the cost models share. They only rank plans, so H100 figures, scaled by the number of
// multiprocessors, serve for every GPU. docs/kernels.md says how the figures are fitted.
#pragma once

#include "common/problem.cuh"

#include <cmath>

namespace tilemark {

constexpr double LAUNCH_US = 4.0;             // An idle kernel between two events, with cold caches.
constexpr double SAVED_BY_FOLLOWING_US = 2.5; // The part of that which a kernel behind another does not pay.

// The time for two things that overlap, but never perfectly.
inline double overlapped(double a_us, double b_us) {
    return std::cbrt(a_us * a_us * a_us + b_us * b_us * b_us);
}

inline double memory_us(double bytes, const tilemark_device &device) {
    constexpr double BYTES_PER_US_PER_MULTIPROCESSOR = 21e3;
    return bytes / (BYTES_PER_US_PER_MULTIPROCESSOR * device.multiprocessors);
}

// Over the whole batch.
template <class T>
double operand_bytes(const Gemm<T> &gemm) {
    return (double{1} * gemm.m + gemm.n) * gemm.k * gemm.batch * sizeof(T);
}
template <class T>
double result_bytes(const Gemm<T> &gemm) {
    return (gemm.beta == 0 ? 1.0 : 2.0) * gemm.m * gemm.n * gemm.batch * sizeof(T);
}
template <class T>
double gemm_bytes(const Gemm<T> &gemm) {
    return operand_bytes(gemm) + result_bytes(gemm);
}

// The least that a solve moves: B in and out, and the triangle, in whole cache lines.
template <class T>
double trsm_bytes(const Trsm<T> &trsm) {
    const double line_of_a = least<double>(trsm.order, trsm.order / 2.0 + 64.0 / sizeof(T));
    return (line_of_a + 2.0 * trsm.n) * trsm.order * trsm.batch * sizeof(T);
}

} // namespace tilemark
