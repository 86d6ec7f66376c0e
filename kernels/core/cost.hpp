// The terms that the plans' cost models share. docs/tuning.md says how their constants are fitted.
#pragma once

#include "core/plan_list.hpp"

#include <algorithm>

namespace tilemark {

// The time for two things that overlap, but never perfectly: within 1% of the cube root of the sum of cubes.
constexpr float OVERLAP_LOSS = 0.27F;
inline double overlapped(double a_us, double b_us) {
    const double longer = std::max(a_us, b_us), share = std::min(a_us, b_us) / (longer + 1e-9);
    return longer * (1 + OVERLAP_LOSS * share * share * share);
}

// For a count that is not negative, and may be a rounding error above a whole number. Without SSE4, std::ceil
// is a library call.
inline double rounded_up(double count) {
    return static_cast<double>(static_cast<int64_t>(std::min(count, 0x1p62) + 0.999999));
}

// Constants of the GPU itself.
class DeviceCost {
public:
    explicit DeviceCost(PlanList &list)
        : launch(list.constant("device.launch_us")), byte(list.constant("device.multiprocessor_byte_ps")),
          eviction(list.constant("device.eviction_factor")) {}

    // An idle kernel between two events, with cold caches.
    double launch_us(const Planner &planner) const { return planner[launch]; }

    // Bandwidth is counted for each multiprocessor, so that a tuning also suits a slice of its GPU.
    double memory_us(double bytes, const Planner &planner) const {
        return 1e-6 * planner[byte] * bytes * planner.per_multiprocessor;
    }

    // For a call's operands and result. As much of them as L2 holds must first push out what was there.
    double cold_memory_us(double bytes, const Planner &planner) const {
        const auto l2_bytes = static_cast<double>(static_cast<int64_t>(planner.device.l2_bytes));
        return memory_us(bytes + planner[eviction] * std::min(bytes, l2_bytes), planner);
    }

private:
    Constant launch, byte, eviction;
};

// These count the whole batch.
inline double operand_bytes(const Signature &gemm) {
    return (double{1} * gemm.m + gemm.n) * gemm.k * gemm.batch * static_cast<int>(FORMATS[gemm.input].bytes);
}
inline double result_bytes(const Signature &problem) {
    return double{1} * problem.m * problem.n * problem.batch *
           static_cast<int>(FORMATS[problem.result].bytes);
}
inline double result_traffic_bytes(const Signature &problem) {
    return (problem.reads_result ? 2 : 1) * result_bytes(problem);
}

// `auto` promises that a GEMM needs no more workspace than its three matrices and 64 MiB.
inline double workspace_allowance(const Signature &gemm) {
    return operand_bytes(gemm) + result_bytes(gemm) + (64 << 20);
}

// The least that a solve moves: B in and out, and the triangle, in whole cache lines.
inline double trsm_bytes(const Signature &trsm) {
    const double column_bytes = double{1} * trsm.m * static_cast<int>(FORMATS[trsm.input].bytes);
    return std::min(column_bytes, column_bytes / 2 + 64) * trsm.m * trsm.batch + result_traffic_bytes(trsm);
}

} // namespace tilemark
