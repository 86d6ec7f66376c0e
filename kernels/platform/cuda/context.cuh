// What a launch needs of the current CUDA context, without asking the driver twice for the same thing.
#pragma once

#include <cstdint>
#include <cudaTypedefs.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

namespace tilemark {

// Null if the driver lacks it. Linking with the driver would keep the program from starting without one.
template <class Function>
Function driver_function(const char *name) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    return reinterpret_cast<Function>(driver ? dlsym(driver, name) : nullptr);
}

constexpr unsigned long long NO_CONTEXT = ~0ULL;

// No other context of the process has this number, even after cudaDeviceReset.
inline unsigned long long current_context() {
    static const auto get_id = driver_function<PFN_cuCtxGetId_v12000>("cuCtxGetId");
    unsigned long long id = 0;
    return get_id && get_id(nullptr, &id) == CUDA_SUCCESS ? id : NO_CONTEXT;
}

// Lets a kernel have more than 48 KiB of shared memory. Asking takes about as long as a launch, and the
// answer holds for the context's life, so each thread remembers what it has asked for.
inline cudaError_t allow_shared_memory(const void *kernel, int bytes) {
    constexpr unsigned SLOTS = 512, MOST_PROBES = 8;
    thread_local struct Allowed {
        const void *kernel;
        unsigned long long context;
        int bytes;
    } slots[SLOTS + MOST_PROBES];

    Allowed *slot = &slots[reinterpret_cast<uintptr_t>(kernel) / 16 % SLOTS];
    for (unsigned probe = 0; probe < MOST_PROBES && slot->kernel && slot->kernel != kernel; probe++)
        slot++;
    const unsigned long long context = current_context();
    if (slot->kernel == kernel && slot->context == context && slot->bytes == bytes && context != NO_CONTEXT)
        return cudaSuccess;
    const cudaError_t status =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    if (status == cudaSuccess)
        *slot = {kernel, context, bytes};
    return status;
}

} // namespace tilemark
