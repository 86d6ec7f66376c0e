// Plans that cut the ragged edge off a GEMM.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_fringes(PlanList &list);

} // namespace tilemark
