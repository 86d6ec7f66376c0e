// The list of all plans.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

// It lasts as long as the program.
const PlanList &all_plans();

// The series for that operation and format, in the order to search them: by level, and the likeliest first.
const std::vector<const Series *> &series_for(tilemark_op op, tilemark_precision input);

} // namespace tilemark
