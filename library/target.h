// Where the library's calls run.
#pragma once

#include "select/kernel_set.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct target {
    const kernel_set *kernels;
    tilemark_device device;
    char name[256];
} target;

// Finds the calling thread's device, which lasts as long as the program. Returns NULL, or why it cannot.
const char *find_target(const target **found);

#ifdef __cplusplus
}
#endif
