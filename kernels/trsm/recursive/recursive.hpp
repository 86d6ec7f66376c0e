// TRSM as smaller solves, joined by GEMMs.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_recursive(PlanList &list);

} // namespace tilemark
