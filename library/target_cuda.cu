// The current CUDA device. Naming `auto` here, not through the registry, leaves out cuBLAS and the emulator.
#include "common/family.cuh"
#include "target.h"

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
    if (status == cudaSuccess && usable_architecture(*device) == 0)
        return "this GPU is older than any that libtilemark was built for";
    return message_of(status);
}
