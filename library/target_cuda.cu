// The current CUDA device. Naming `auto` here, not through the registry, leaves out cuBLAS and the emulator.
#include "common/family.cuh"
#include "target.h"

namespace {

__global__ void do_nothing() {}

// The runtime gives a new thread its context only when something needs one. Describing a matrix to the copy
// engine needs one too, but is the driver's work, and can come before any launch. Unlike cudaSetDevice, this
// leaves a context that the caller has made current.
const char *bind_context() {
    cudaFuncAttributes unused;
    return tilemark::message_of(cudaFuncGetAttributes(&unused, do_nothing));
}

} // namespace

const char *find_target(tilemark_op op, tilemark_device *device, const tilemark_variant **variant) {
    using namespace tilemark;
    int ordinal = 0;
    cudaError_t status = cudaGetDevice(&ordinal);
    const auto attribute = [&](cudaDeviceAttr which) {
        int value = 0;
        status = status == cudaSuccess ? cudaDeviceGetAttribute(&value, which, ordinal) : status;
        return value;
    };
    *device = {TILEMARK_CUDA,
               10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                   attribute(cudaDevAttrComputeCapabilityMinor),
               attribute(cudaDevAttrMultiProcessorCount),
               static_cast<size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
               static_cast<size_t>(attribute(cudaDevAttrL2CacheSize))};
    *variant = &auto_variants().rows[op];
    if (status != cudaSuccess)
        return message_of(status);
    return usable_architecture(*device) == 0 ? "this GPU is older than any that libtilemark was built for"
                                             : bind_context();
}
