// The plans of `tensor` that use Hopper's wgmma instructions.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_wgmma(PlanList &list, const Family &family);

} // namespace tilemark
