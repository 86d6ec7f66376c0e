// Scratch memory for one call on one stream. Neither function waits for the GPU.
#pragma once

#include "driver.h"

#include <stdbool.h>

typedef struct workspace {
    void *memory; // NULL if there was none.
    bool is_pooled;
} workspace;

workspace borrow_workspace(const driver *cuda, void *stream, size_t bytes);

// Once the call is queued.
void return_workspace(const driver *cuda, void *stream, workspace borrowed);
