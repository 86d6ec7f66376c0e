// The CUDA backend's own kernels. Each function queues one on the stream.
#pragma once

#include "redrawing.h"
#include "region.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t queue_lay_out(cudaStream_t stream, const region *to, const void *packed);
cudaError_t queue_gather(cudaStream_t stream, void *packed, const region *from);
// Lowers *found to the first byte that has changed.
cudaError_t queue_find_change(cudaStream_t stream, const region *in, const void *packed, bool ignore_lines,
                              unsigned long long *found);
cudaError_t queue_redraw(cudaStream_t stream, const region *in, void *packed, const redrawing *how);
// Reads memory that holds zeros. It would write to *unused if it did not, which keeps the loads alive.
cudaError_t queue_read(cudaStream_t stream, const void *zeros, size_t bytes, unsigned long long *unused);
// Spins until the host sets *released to the ticket, or the time is up.
cudaError_t queue_hold(cudaStream_t stream, const volatile unsigned *released, unsigned ticket,
                       unsigned long long most_ns);

#ifdef __cplusplus
}
#endif
