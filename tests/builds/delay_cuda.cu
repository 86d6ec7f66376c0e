// A delay on a GPU. It counts cycles, since the GPU's timer has steps of 32 ns and 2% of a call can be 300.
#include "delay.h"

namespace {

__global__ void spin(long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

// At the highest clock, which a GPU holds when it is as lightly loaded as in cold timing.
double cycles_per_us() {
    int ordinal = 0, kilohertz = 0;
    if (cudaGetDevice(&ordinal) != cudaSuccess ||
        cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, ordinal) != cudaSuccess)
        return 0;
    return kilohertz / 1e3;
}

// Every delay has this much more, so that the kernel's end is set by its loop even for a delay of zero.
constexpr double LEAST_US = 0.5;

} // namespace

tilemark_device_kind delayed_device(void) { return TILEMARK_CUDA; }

const char *queue_delay(void *stream, double delay_us) {
    static const double rate = cycles_per_us();
    if (rate == 0)
        return "cannot read the GPU's clock rate";
    spin<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(
        static_cast<long long>((LEAST_US + delay_us) * rate));
    const cudaError_t status = cudaGetLastError();
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
