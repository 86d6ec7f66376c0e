// TRSM in one launch, by substitution on CUDA cores.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_chain(PlanList &list);
void add_small_chain(PlanList &list);

} // namespace tilemark
