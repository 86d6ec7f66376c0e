// The one body of every function that the layer exports.
#pragma once

#include "nvidia.h"
#include "originals.h"
#include "route.h"

// Defines `name`, which gives its `arguments` to the original if `attempt` is FOR_CUBLAS. That expression may
// use `library`, the number of the original's.
#define STAND_IN(name, kind, parameters, arguments, attempt)                                                 \
    int name parameters;                                                                                     \
    int name parameters {                                                                                    \
        static original known;                                                                               \
        const int library = library_of(__builtin_return_address(0), kind);                                   \
        __typeof__(name) *const theirs = find_original(&known, library, #name);                              \
        const int status = theirs ? (attempt) : NV_NOT_INITIALIZED;                                          \
        return status == FOR_CUBLAS ? theirs arguments : status;                                             \
    }
