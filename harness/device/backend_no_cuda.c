// The CUDA backend of a build without CUDA: it has no device to open.
#include "backend.h"

static int count(const char **why_none) {
    *why_none = "this build has no CUDA";
    return 0;
}

const backend cuda_backend = {.count = count};
