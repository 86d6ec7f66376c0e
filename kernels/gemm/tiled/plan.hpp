// The plans of a GEMM kernel that gives each block one tile of C: with k whole, or with split-K.
#pragma once

#include "gemm/tiled/facts.hpp"

namespace tilemark {

// Adds each kernel's plans. `common` gives the facts that they share: the arithmetic, and the GPUs. Split-K
// has a plan for each of the ascending `fills`, which aims at that many blocks for every 100 multiprocessors.
void add_tiled(PlanList &list, const Family &family, const PlanFacts &common, const std::vector<int> &fills,
               std::initializer_list<TiledKernel> kernels);

} // namespace tilemark
