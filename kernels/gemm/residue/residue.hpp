// `residue`: GEMM in f64 and c64 as exact INT8 products, one for each modulus of a residue number system.
// docs/residue.md gives the method and derives its error bound.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

void add_residue(PlanList &list);

} // namespace tilemark
