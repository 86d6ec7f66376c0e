// `tensor`: GEMM in the formats that tensor cores multiply as they are.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_tensor(PlanList &list);

// The same formats on CUDA cores, for GPUs whose tensor cores lack them.
void add_widened(PlanList &list);

// The kernels of `tensor`, which are compiled apart.
void add_narrow_mma(PlanList &list, const Family &family);
void add_f64_mma(PlanList &list, const Family &family);

// What all plans of `tensor` in that format share.
PlanFacts tensor_facts(tilemark_precision input);

} // namespace tilemark
