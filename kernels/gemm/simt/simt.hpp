// `simt`: register-tiled, pipelined GEMM on CUDA cores.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_simt(PlanList &list);

// For the types that are wider than FP32, which are compiled apart.
void add_wide_simt(PlanList &list, const Family &family, const PlanFacts &common);

} // namespace tilemark
