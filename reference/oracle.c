// The table of oracles.
#include "oracle.h"

const oracle *const oracles[] = {[TILEMARK_GEMM] = &gemm_oracle, [TILEMARK_TRSM] = &trsm_oracle};
