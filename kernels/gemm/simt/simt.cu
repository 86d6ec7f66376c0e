// The family `simt`, and its FP32 kernels.
#include "gemm/simt/simt.hpp"

#include "gemm/simt/small.cuh"
#include "gemm/simt/thin.cuh"

namespace tilemark {

void add_simt(PlanList &list) {
    static const Family family{"simt", TILEMARK_GEMM,
                               "register-tiled and pipelined, on CUDA cores; any size"};
    const PlanFacts common{"", {}, {TILEMARK_UNIT_CORES, 1}};
    using T = float;
    add_tiled(list, family, common, {50, 100, 200, 400},
              {
                  tiled_kernel<T, CoreProduct<8>, Size<256, 128, 32>, Size<64, 64, 32>, 3, 1>(),
                  tiled_kernel<T, CoreProduct<16>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 2>(),
                  tiled_kernel<T, CoreProduct<16>, Size<64, 64, 32>, Size<32, 32, 16>, 3, 2>(),
                  tiled_kernel<T, CoreProduct<16>, Size<32, 32, 64>, Size<32, 16, 16>, 3, 2>(),
                  tiled_kernel<T, CoreProduct<16>, Size<128, 8, 32>, Size<32, 8, 16>, 3, 2>(),
                  thin::kernel<4, 4>(),
                  thin::kernel<1, 8>(),
                  small::kernel<T, 32, 8>(),
                  small::kernel<T, 16, 16>(),
                  small::kernel<T, 8, 16>(),
              });
    add_wide_simt(list, family, common);
}

} // namespace tilemark
