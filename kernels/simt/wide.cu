// `simt`'s kernels for the types that are wider than FP32.
#include "simt/small.cuh"

#include <iterator>

namespace tilemark {

const TiledFamily<double> &simt_family(double) {
    using T = double;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, CoreProduct<4>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 1>({2.4, 2.4, 3, 1.5}),
        tiled_kernel<T, CoreProduct<8>, Size<32, 32, 32>, Size<32, 16, 8>, 3, 2>({0.5, 0.6, 1.3, 1.2}),
        tiled_kernel<T, CoreProduct<8>, Size<64, 8, 32>, Size<32, 8, 8>, 3, 2>({0.4, 0.5, 1.5, 1.05}),
        small::kernel<T, 16, 10>({0.3, 1.5, 1, 1.05}),
        small::kernel<T, 8, 16>({0.12, 1.2, 1, 1.05}),
    };
    static const TiledFamily<T> family{
        "simt", {TILEMARK_UNIT_CORES, 1}, kernels, std::size(kernels), {0, 0, 0}};
    return family;
}

const TiledFamily<Complex<float>> &simt_family(Complex<float>) {
    using T = Complex<float>;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, CoreProduct<2>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 1>({5, 5, 3, 1.5}),
        tiled_kernel<T, CoreProduct<4>, Size<32, 32, 32>, Size<32, 16, 8>, 3, 2>({0.9, 1, 1.3, 1.2}),
        tiled_kernel<T, CoreProduct<8>, Size<64, 8, 32>, Size<32, 8, 8>, 3, 2>({0.5, 0.6, 1.5, 1.05}),
        small::kernel<T, 16, 10>({0.45, 1.5, 1, 1.05}),
        small::kernel<T, 8, 16>({0.16, 1.2, 1, 1.05}),
    };
    static const TiledFamily<T> family{
        "simt", {TILEMARK_UNIT_CORES, 1}, kernels, std::size(kernels), {0, 0, 0}};
    return family;
}

const TiledFamily<Complex<double>> &simt_family(Complex<double>) {
    using T = Complex<double>;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, CoreProduct<2>, Size<64, 64, 8>, Size<32, 16, 8>, 3, 2>({1.3, 1.4, 2, 1.5}),
        tiled_kernel<T, CoreProduct<4>, Size<32, 8, 32>, Size<16, 8, 8>, 3, 2>({0.5, 0.6, 1.5, 1.05}),
        small::kernel<T, 8, 10>({0.3, 1.2, 1, 1.05}),
    };
    static const TiledFamily<T> family{
        "simt", {TILEMARK_UNIT_CORES, 1}, kernels, std::size(kernels), {0, 0, 0}};
    return family;
}

} // namespace tilemark
