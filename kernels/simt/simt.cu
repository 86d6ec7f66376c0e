// `simt`: register-tiled, pipelined GEMM on CUDA cores. Its FP32 kernels, and its row.
#include "common/family.cuh"
#include "simt/small.cuh"
#include "simt/thin.cuh"

#include <iterator>

namespace tilemark {

const TiledFamily<float> &simt_family(float) {
    using T = float;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, CoreProduct<8>, Size<256, 128, 32>, Size<64, 64, 32>, 3, 1>({5.85, 5.85, 1.69, 1.92}),
        tiled_kernel<T, CoreProduct<16>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 2>(
            {1.43, 1.58, 0.945, 1.53}),
        tiled_kernel<T, CoreProduct<16>, Size<64, 64, 32>, Size<32, 32, 16>, 3, 2>({0.977, 1.09, 1.32, 1.77}),
        tiled_kernel<T, CoreProduct<16>, Size<32, 32, 64>, Size<32, 16, 16>, 3, 2>(
            {0.688, 0.748, 1.18, 1.24}),
        tiled_kernel<T, CoreProduct<16>, Size<128, 8, 32>, Size<32, 8, 16>, 3, 2>({0.545, 0.604, 1.72, 1.01}),
        thin::kernel<4, 4>({1.02, 1.3, 1.08, 0.946}),
        thin::kernel<1, 8>({1.14, 1.2, 0.416, 1.04}),
        small::kernel<T, 32, 8>({0.492, 1.69, 0.581, 1.1}),
        small::kernel<T, 16, 16>({0.238, 1.08, 0.404, 1.1}),
        small::kernel<T, 8, 16>({0.165, 0.726, 0.636, 1.1}),
    };
    static const TiledFamily<T> family{
        "simt", {TILEMARK_UNIT_CORES, 1}, kernels, std::size(kernels), {0, 15.4, 263}};
    return family;
}

template <class T>
using Simt = BestTiled<T, simt_family>;

variant_list simt_variants() {
    static const tilemark_variant row = tiled_row<BlasElements, Simt>(
        simt_family(float{}), "register-tiled and pipelined, on CUDA cores; any size");
    return {&row, 1};
}

} // namespace tilemark
