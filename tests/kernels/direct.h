// Calls a variant on arrays in host memory, with no checking or timing round it.
#pragma once

#include "operation.h"
#include "variants/registry.h"

// A variant, ready to run. Functions that return a string return NULL, or what went wrong.
typedef struct direct {
    const tilemark_variant *variant;
    tilemark_device device;
    void *state, *stream;
    struct scratch {
        void *memory;
        size_t bytes;
    } copies[OPERAND_COUNT], workspace;
} direct;

// How many GPUs this build can use here.
int direct_gpu_count(void);

enum { DIRECT_HOST = -1 };

// Opens the variant of that name on a GPU, or on DIRECT_HOST. A process keeps to one GPU.
const char *direct_open(direct *self, const char *name, tilemark_op op, int gpu);
void direct_close(direct *self);

// The variant's reason to decline the problem, or NULL.
const char *direct_declines(const direct *self, const tilemark_problem *problem);

// Returns when the result is in the problem's array. A problem that is declined is a failure.
const char *direct_run(direct *self, const tilemark_problem *problem, tilemark_choice *choice);
