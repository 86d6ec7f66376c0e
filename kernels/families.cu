// The list of kernel families, from the plainest to the fastest.
#include "common/family.cuh"
#include "families.h"

void visit_families(void (*visit)(variant_list family)) {
    using namespace tilemark;
    for (auto family :
         {naive_variants, matrixmul_variants, classic_variants, simt_variants, split_variants,
          tensor_variants, chain_variants, small_chain_variants, recursive_variants, auto_variants})
        visit(family());
}
