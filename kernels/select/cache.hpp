// The plan cache: remembers the latest decisions, for all threads, in a bounded amount of memory.
#pragma once

#include "select/search.hpp"

namespace tilemark {

constexpr size_t CACHED_DECISIONS = 2048;

// The same as decide() under the tuning in use.
std::shared_ptr<const Decision> decision_for(const Signature &problem, const tilemark_device &device,
                                             Scope scope);

} // namespace tilemark
