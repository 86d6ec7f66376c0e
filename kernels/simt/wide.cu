// `simt`'s kernels for the types that are wider than FP32.
#include "simt/small.cuh"

#include <iterator>

namespace tilemark {

const TiledFamily<double> &simt_family(double) {
    using T = double;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, CoreProduct<4>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 1>({3.05, 3.05, 1.59, 2.01}),
        tiled_kernel<T, CoreProduct<8>, Size<32, 32, 32>, Size<32, 16, 8>, 3, 2>({0.634, 0.694, 1.51, 1.05}),
        tiled_kernel<T, CoreProduct<8>, Size<64, 8, 32>, Size<32, 8, 8>, 3, 2>({0.527, 0.565, 1.19, 1.01}),
        small::kernel<T, 16, 10>({0.346, 1.44, 0.323, 1.1}),
        small::kernel<T, 8, 16>({0.234, 0.836, 0.699, 1.1}),
    };
    static const TiledFamily<T> family{
        "simt", {TILEMARK_UNIT_CORES, 1}, kernels, std::size(kernels), {0, 14.3, 375}};
    return family;
}

const TiledFamily<Complex<float>> &simt_family(Complex<float>) {
    using T = Complex<float>;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, CoreProduct<2>, Size<128, 128, 16>, Size<64, 32, 16>, 3, 1>({6.38, 6.38, 2.15, 2.39}),
        tiled_kernel<T, CoreProduct<4>, Size<64, 64, 16>, Size<32, 32, 16>, 3, 3>({1.67, 1.9, 1.81, 1.59}),
        tiled_kernel<T, CoreProduct<4>, Size<32, 32, 32>, Size<32, 16, 8>, 3, 2>({0.965, 1.06, 2.23, 1.1}),
        tiled_kernel<T, CoreProduct<8>, Size<64, 8, 32>, Size<32, 8, 8>, 3, 2>({0.628, 0.688, 1.68, 1.4}),
        small::kernel<T, 16, 10>({0.595, 2.09, 1.07, 1.02}),
        small::kernel<T, 8, 16>({0.236, 1.06, 0.904, 1.1}),
    };
    static const TiledFamily<T> family{
        "simt", {TILEMARK_UNIT_CORES, 1}, kernels, std::size(kernels), {0, 0, 16.6}};
    return family;
}

const TiledFamily<Complex<double>> &simt_family(Complex<double>) {
    using T = Complex<double>;
    static const TiledKernel<T> kernels[] = {
        tiled_kernel<T, CoreProduct<2>, Size<64, 64, 8>, Size<32, 16, 8>, 3, 2>({1.75, 2.01, 0.984, 1.35}),
        tiled_kernel<T, CoreProduct<4>, Size<32, 8, 32>, Size<16, 8, 8>, 3, 2>({0.645, 0.662, 1.44, 2.06}),
        small::kernel<T, 8, 10>({0.401, 1.5, 0.555, 1.1}),
    };
    static const TiledFamily<T> family{
        "simt", {TILEMARK_UNIT_CORES, 1}, kernels, std::size(kernels), {32.7, 0, 0}};
    return family;
}

} // namespace tilemark
