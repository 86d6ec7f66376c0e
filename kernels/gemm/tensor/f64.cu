// `tensor`'s kernels for f64 and c64: tiled GEMM on FP64 tensor cores, from sm_80.
#include "gemm/tensor/f64_product.cuh"
#include "gemm/tensor/tensor.hpp"
#include "gemm/tiled/kernel.cuh"

namespace tilemark {

void add_f64_mma(PlanList &list, const Family &family) {
    using C64 = Complex<double>;
    add_tiled(list, family, tensor_facts(TILEMARK_F64), {50, 100, 200, 300, 400},
              {
                  tiled_kernel<double, TensorProduct, Size<128, 128, 16>, Size<64, 32, 16>, 4, 1>(),
                  tiled_kernel<double, TensorProduct, Size<128, 64, 16>, Size<64, 32, 16>, 3, 2>(),
                  tiled_kernel<double, TensorProduct, Size<64, 64, 16>, Size<32, 32, 16>, 3, 3>(),
                  tiled_kernel<double, TensorProduct, Size<64, 64, 32>, Size<32, 32, 16>, 4, 1>(),
                  tiled_kernel<double, TensorProduct, Size<64, 32, 32>, Size<32, 32, 16>, 4, 2>(),
                  tiled_kernel<double, TensorProduct, Size<64, 16, 32>, Size<32, 16, 16>, 3, 3>(),
                  tiled_kernel<double, TensorProduct, Size<32, 32, 32>, Size<32, 16, 16>, 4, 3>(),
                  tiled_kernel<double, TensorProduct, Size<32, 32, 16>, Size<32, 16, 16>, 3, 8>(),
              });
    add_tiled(list, family, tensor_facts(TILEMARK_C64), {50, 100, 200, 300},
              {
                  tiled_kernel<C64, TensorProduct, Size<64, 64, 16>, Size<32, 16, 16>, 4, 1>(),
                  tiled_kernel<C64, TensorProduct, Size<32, 32, 16>, Size<16, 16, 16>, 3, 3>(),
              });
}

} // namespace tilemark
