// The rungs of the ladder.
#pragma once

#include "core/variant_row.cuh"

namespace tilemark {

variant_list naive_variants();
variant_list matrixmul_variants();
variant_list classic_variants();

} // namespace tilemark
