// GEMM with the accuracy of FP32 on tensor cores, as three products of narrower pieces.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_split_mma(PlanList &list);
void add_split_fused(PlanList &list);
void add_split_tma(PlanList &list);
void add_split(PlanList &list);

} // namespace tilemark
