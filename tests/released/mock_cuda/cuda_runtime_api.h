// As much of the CUDA runtime as a released program calls, on host memory.
#pragma once

#include <stdlib.h>
#include <string.h>

typedef enum { cudaSuccess, cudaErrorMemoryAllocation } cudaError_t;
typedef enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost } cudaMemcpyKind;
typedef void *cudaStream_t;

static inline const char *cudaGetErrorString(cudaError_t status) {
    return status ? "out of memory" : "no error";
}

static inline cudaError_t cudaMalloc(void **memory, size_t bytes) {
    return posix_memalign(memory, 256, bytes) ? cudaErrorMemoryAllocation : cudaSuccess;
}

#define cudaStreamCreate(stream) (*(stream) = NULL, cudaSuccess)
#define cudaStreamSynchronize(stream) ((void)(stream), cudaSuccess)
#define cudaMallocAsync(memory, bytes, stream) cudaMalloc(memory, bytes)
#define cudaFreeAsync(memory, stream) (free(memory), cudaSuccess)
#define cudaMemcpyAsync(to, from, bytes, kind, stream) (memcpy(to, from, bytes), cudaSuccess)
