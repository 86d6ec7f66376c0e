// `stream`: GEMM that is bound by memory, since one or more of its sides is very short.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_stream(PlanList &list);

} // namespace tilemark
