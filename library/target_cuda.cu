// The current CUDA device, whose facts are asked for once.
#include "platform.cuh"
#include "target.h"

#include <atomic>
#include <cstdio>
#include <mutex>

namespace {

using namespace tilemark;

__global__ void do_nothing() {}

// The runtime gives a new thread its context only when something needs one. Describing a matrix to TMA needs
// one too, but is the driver's work, and can come before any launch. Unlike cudaSetDevice, this leaves a
// context that the caller has made current.
cudaError_t bind_context() {
    cudaFuncAttributes unused;
    return current_context() == NO_CONTEXT ? cudaFuncGetAttributes(&unused, do_nothing) : cudaSuccess;
}

struct Known {
    target facts;
    int ordinal;
    const Known *next;
};
std::atomic<const Known *> known_devices;

const target *known_target(int ordinal) {
    const Known *known = known_devices;
    while (known && known->ordinal != ordinal)
        known = known->next;
    return known ? &known->facts : nullptr;
}

const char *learn(int ordinal) {
    static std::mutex guard;
    const std::lock_guard<std::mutex> lock(guard);
    if (known_target(ordinal))
        return nullptr;
    cudaDeviceProp gpu;
    if (const char *failure = message_of(cudaGetDeviceProperties(&gpu, ordinal)))
        return failure;
    const tilemark_device device{TILEMARK_CUDA, 10 * gpu.major + gpu.minor, gpu.multiProcessorCount,
                                 gpu.sharedMemPerBlockOptin, static_cast<size_t>(gpu.l2CacheSize)};
    if (usable_architecture(device) == 0)
        return "this GPU is older than any that libtilemark was built for";
    auto *learnt = new Known{{&gpu_kernels, device, ""}, ordinal, known_devices};
    std::snprintf(learnt->facts.name, sizeof learnt->facts.name, "%s", gpu.name);
    known_devices = learnt;
    return nullptr;
}

} // namespace

const char *find_target(const target **found) {
    int ordinal = 0;
    const char *failure = message_of(cudaGetDevice(&ordinal));
    if (!failure && !known_target(ordinal))
        failure = learn(ordinal);
    *found = known_target(ordinal);
    return failure ? failure : message_of(bind_context());
}
