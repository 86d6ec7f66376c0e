// `simt`'s kernels for the types that are wider than FP32.
#include "gemm/simt/simt.hpp"
#include "gemm/simt/small.cuh"

namespace tilemark {

void add_wide_simt(PlanList &list, const Family &family, const PlanFacts &common) {
    using C32 = Complex<float>;
    using C64 = Complex<double>;
    add_tiled(list, family, common, {50, 100, 200, 400},
              {
                  tiled_kernel<double, CoreProduct<4>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 1>(),
                  tiled_kernel<double, CoreProduct<8>, Size<32, 32, 32>, Size<32, 16, 8>, 3, 2>(),
                  tiled_kernel<double, CoreProduct<8>, Size<64, 8, 32>, Size<32, 8, 8>, 3, 2>(),
                  small::kernel<double, 16, 10>(),
                  small::kernel<double, 8, 16>(),

                  tiled_kernel<C32, CoreProduct<2>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 1>(),
                  tiled_kernel<C32, CoreProduct<4>, Size<64, 64, 16>, Size<32, 32, 16>, 3, 3>(),
                  tiled_kernel<C32, CoreProduct<4>, Size<32, 32, 32>, Size<32, 16, 8>, 3, 2>(),
                  tiled_kernel<C32, CoreProduct<8>, Size<64, 8, 32>, Size<32, 8, 8>, 3, 2>(),
                  small::kernel<C32, 16, 10>(),
                  small::kernel<C32, 8, 16>(),

                  tiled_kernel<C64, CoreProduct<1>, Size<64, 64, 8>, Size<32, 16, 8>, 3, 2>(),
                  tiled_kernel<C64, CoreProduct<4>, Size<32, 8, 32>, Size<16, 8, 8>, 3, 2>(),
                  small::kernel<C64, 8, 10>(),
              });
}

} // namespace tilemark
