// GEMM in f16, bf16 and tf32 by Hopper's wgmma, for the dispatchers.
#pragma once

#include "common/problem.cuh"

namespace tilemark {

template <class T>
struct WgmmaGemm {
    static bool takes(const Gemm<T> &gemm, const tilemark_device &device);
    static double time_us(const Gemm<T> &gemm, const tilemark_device &device);
    static size_t workspace(const Gemm<T> &gemm, const tilemark_device &device);
    static const char *run(const tilemark_call &call, const Gemm<T> &gemm);
    static void describe(const Gemm<T> &gemm, tilemark_choice *choice);
};

} // namespace tilemark
