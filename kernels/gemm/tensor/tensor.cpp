// The family `tensor`.
#include "gemm/tensor/tensor.hpp"

#include "gemm/wgmma/wgmma.hpp"

namespace tilemark {

PlanFacts tensor_facts(tilemark_precision input) {
    const format_facts &format = FORMATS[input];
    const Architectures gpus{format.tensor_architecture, INT_MAX,
                             "needs sm_80 or later in bf16, tf32, f64 and c64"};
    PlanFacts facts{"", input, {format.tensor_unit, 1}, gpus};
    facts.needs_fast_tensor_cores = format.tensor_unit == TILEMARK_UNIT_TENSOR_F64;
    return facts;
}

void add_tensor(PlanList &list) {
    static const Family family{
        "tensor", TILEMARK_GEMM,
        "native products on tensor cores; any size, sm_80 and later (f16 and the 8-bit formats: sm_75)"};
    add_wgmma(list, family);
    add_narrow_mma(list, family);
    add_f64_mma(list, family);
}

} // namespace tilemark
