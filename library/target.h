// Where the library's calls run.
#pragma once

#include "tilemark.h"

#ifdef __cplusplus
extern "C" {
#endif

// Finds the calling thread's device, and `auto`'s row for the operation. Returns NULL, or why it cannot.
const char *find_target(tilemark_op op, tilemark_device *device, const tilemark_variant **variant);

#ifdef __cplusplus
}
#endif
