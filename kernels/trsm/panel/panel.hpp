// TRSM in one launch, with substitution on the diagonal and the rest on Hopper's tensor cores.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_tensor_chain(PlanList &list);

} // namespace tilemark
