// One-dimensional texture objects over floats in global memory.
#pragma once

#include "platform.cuh"

#include "platform/texture_limits.cuh"

namespace tilemark {

using TextureObject = cudaTextureObject_t;

inline const char *create_texture(const float *base, size_t floats, TextureObject *created) {
    cudaResourceDesc memory{};
    memory.resType = cudaResourceTypeLinear;
    memory.res.linear.devPtr = const_cast<float *>(base);
    memory.res.linear.desc = cudaCreateChannelDesc<float>();
    memory.res.linear.sizeInBytes = floats * sizeof(float);
    cudaTextureDesc sampling{};
    sampling.readMode = cudaReadModeElementType;
    return message_of(cudaCreateTextureObject(created, &memory, &sampling, nullptr));
}

// Waits for the device first, because a kernel that is still queued may need the texture.
inline const char *destroy_texture(TextureObject texture) {
    const char *failure = message_of(cudaDeviceSynchronize());
    return failure ? failure : message_of(cudaDestroyTextureObject(texture));
}

__device__ __forceinline__ float fetch(TextureObject texture, int index) {
    return tex1Dfetch<float>(texture, index);
}

} // namespace tilemark
