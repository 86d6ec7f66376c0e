// The ladder's families, from the plainest up.
#include "ladder/ladder.cuh"
#include "ladder/ladder.h"

#include <initializer_list>

void gpu_ladder(void (*visit)(variant_list family)) {
    using namespace tilemark;
    for (auto family : {naive_variants, matrixmul_variants, classic_variants})
        visit(family());
}
