// Launches and memory access on a real GPU. emulator/platform.cuh offers the same names on a CPU.
#pragma once

#include "context.cuh"
#include "tilemark.h"

#include "platform/launch_shape.cuh"
#include "platform/numbers.cuh"
#include "platform/vector.cuh"

namespace tilemark {

constexpr tilemark_device_kind PLATFORM_DEVICE = TILEMARK_CUDA;
constexpr unsigned PLATFORM_FLAGS = 0;

// How many blocks on a multiprocessor to budget a kernel's registers for. Before sm_90 the same code takes
// a few more registers, and would spill.
constexpr int blocks_to_budget_for([[maybe_unused]] int wanted) {
#if __CUDA_ARCH__ >= 900
    return wanted;
#else
    return 1;
#endif
}

inline const char *message_of(cudaError_t status) {
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

// Queues a kernel on the call's stream. Returns null, or what went wrong.
template <class... Parameters>
const char *launch(const tilemark_call &call, void (*kernel)(Parameters...), LaunchShape shape,
                   typename Exactly<Parameters>::Type... arguments) {
    constexpr size_t SHARED_BYTES_WITHOUT_ASKING = 48 << 10;
    // Always the same amount, since another thread may be about to launch this kernel with more.
    if (shape.shared_bytes > SHARED_BYTES_WITHOUT_ASKING)
        if (const char *failure = message_of(allow_shared_memory(
                reinterpret_cast<const void *>(kernel), static_cast<int>(call.device->shared_bytes))))
            return failure;

    cudaLaunchAttribute attributes[2] = {};
    unsigned count = 0;
    if (shape.start == Start::EARLY && usable_architecture(*call.device) >= 90) {
        attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (shape.cluster > 1) {
        attributes[count].id = cudaLaunchAttributeClusterDimension;
        attributes[count++].val.clusterDim = {shape.cluster, 1, 1};
    }
    const cudaLaunchConfig_t config{shape.grid,         shape.block,
                                    shape.shared_bytes, static_cast<cudaStream_t>(call.stream),
                                    attributes,         count};
    return message_of(cudaLaunchKernelEx(&config, kernel, arguments...));
}

// Queues a memset on the call's stream.
inline const char *fill_bytes(const tilemark_call &call, void *memory, int value, size_t bytes) {
    return message_of(cudaMemsetAsync(memory, value, bytes, static_cast<cudaStream_t>(call.stream)));
}

// The block's shared memory, as a T. Kernels declare none of their own, so the emulator can poison all of it.
template <class T>
__device__ __forceinline__ T &shared_memory() {
    extern __shared__ __align__(1024) unsigned char shared_bytes[];
    return *reinterpret_cast<T *>(shared_bytes);
}

template <int N, class T>
__device__ __forceinline__ Vector<N, T> load_vector(const T *from) {
    return *reinterpret_cast<const Vector<N, T> *>(from);
}

template <int N, class T>
__device__ __forceinline__ void store_vector(T *to, Vector<N, T> values) {
    *reinterpret_cast<Vector<N, T> *>(to) = values;
}

} // namespace tilemark
