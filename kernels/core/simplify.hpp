// Restates a GEMM in the form that kernels run fastest, with the same work on the same memory.
#pragma once

#include "core/signature.hpp"

namespace tilemark {

// A batch that shares an operand, and whose other matrices lie side by side, becomes one larger product. A
// single row or column counts as aligned if its start is, since no other follows it.
Problem simplified(const Problem &asked);

} // namespace tilemark
