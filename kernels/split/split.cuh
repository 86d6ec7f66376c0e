// FP32-accurate GEMM on tensor cores, for the dispatchers.
#pragma once

#include "common/problem.cuh"

namespace tilemark {

// Whether the device can run the packed FP16 method, which needs Hopper's instructions.
bool split_runs_on(const tilemark_device &device);

// It multiplies the entries of a batch one after another.
struct SplitGemm {
    static bool takes(const Gemm<float> &gemm, const tilemark_device &device);
    static double time_us(const Gemm<float> &gemm, const tilemark_device &device);
    static size_t workspace(const Gemm<float> &gemm, const tilemark_device &device);
    static const char *run(const tilemark_call &call, const Gemm<float> &gemm);
    static void describe(const Gemm<float> &gemm, tilemark_choice *choice);
};

} // namespace tilemark
