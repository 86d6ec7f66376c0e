// Decides where a call runs, runs it if that is on our kernels, and counts it.
#pragma once

#include "call.h"

// Returns a cublasStatus_t, or this if cuBLAS is to have the call. Nothing has then changed that matters to
// it.
enum { FOR_CUBLAS = -1 };
int route(call *self);
