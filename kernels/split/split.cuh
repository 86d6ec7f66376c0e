// FP32-accurate GEMM on tensor cores, for the dispatchers.
#pragma once

#include "common/problem.cuh"

namespace tilemark {

// Whether the device can run the packed FP16 method, which needs Hopper's instructions.
bool split_runs_on(const tilemark_device &device);

double split_time_us(const Gemm<float> &gemm, const tilemark_device &device);
size_t split_workspace(const Gemm<float> &gemm, const tilemark_device &device);
const char *run_split(const tilemark_call &call, const Gemm<float> &gemm);
void describe_split(tilemark_choice *choice);

} // namespace tilemark
