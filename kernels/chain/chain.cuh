// TRSM in one launch, for the dispatchers.
#pragma once

#include "common/problem.cuh"

namespace tilemark {

struct ChainPlan {
    int width;      // Right-hand sides in a panel: 4, 8, 16 or 32.
    int warps;      // In a block. Each owns 32 rows.
    double time_us; // Predicted.
};

ChainPlan plan_chain(const Trsm<float> &trsm, const tilemark_device &device);
size_t chain_shared_bytes(const ChainPlan &plan);
size_t chain_workspace(const ChainPlan &plan, const Trsm<float> &trsm);
const char *run_chain(const tilemark_call &call, const ChainPlan &plan, const Trsm<float> &trsm);
void describe_chain(const ChainPlan &plan, tilemark_choice *choice);

} // namespace tilemark
