// What the cublas and cublaslt rows share.
#pragma once

#include "candidates.h"
#include "peers.h"

#if TILEMARK_HAVE_CUDA

#include <cublas_v2.h>

cudaDataType stored_type(tilemark_precision format);
cublasComputeType_t computed_type(tilemark_precision inputs);
cublasOperation_t transpose_of(const tilemark_problem *problem, tilemark_trans trans);

// NULL for success.
const char *message_of(cublasStatus_t status);

size_t library_workspace(const tilemark_call *call);

// The libraries know nothing of --as-arch.
int real_architecture(void);

// They do not say what they ran, so a row's peak is that of the fastest unit that they may use.
tilemark_unit best_unit(int architecture, tilemark_precision inputs);

// If cuBLAS can see that beta is 1, it may round a product to 16 bits and then add that to C, which rounds
// twice. It cannot see scalars that are on the device.
bool must_hide_scalars(const tilemark_problem *problem);

typedef struct hidden_scalars {
    float *on_device; // Alpha, then beta. Its owner frees it.
    float sent_alpha;
} hidden_scalars;

// Only the first call on a case has anything to send.
bool hide_scalars(hidden_scalars *self, const tilemark_problem *problem, void *stream);

#else

const char *accepts_without_cuda(const tilemark_call *call);
const char *run_without_cuda(const tilemark_call *call, tilemark_choice *choice);

#endif
