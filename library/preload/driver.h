// The CUDA driver that the program has loaded. Every function returns zero for success.
#pragma once

#include "nvidia.h"

typedef struct driver {
    int (*context_id)(void *context, unsigned long long *id);
    int (*current_device)(int *device);
    int (*device_attribute)(int *value, int attribute, int device);
    int (*exchange_capture_mode)(int *mode);
    int (*capture_info)(void *stream, int *status, unsigned long long *id, void **graph, void *nodes,
                        size_t *count);
    int (*create_pool)(void **pool, const nv_pool_properties *properties);
    int (*set_pool_attribute)(void *pool, int attribute, void *value);
    int (*allocate_in_stream)(void **memory, size_t bytes, void *pool, void *stream);
    int (*free_in_stream)(void *memory, void *stream);
    int (*allocate)(void **memory, size_t bytes);
    int (*create_user_object)(void **object, void *payload, void (*destroy)(void *), unsigned count,
                              unsigned flags);
    int (*release_user_object)(void *object, unsigned count);
    int (*give_to_graph)(void *graph, void *object, unsigned count, unsigned flags);
} driver;

// NULL if none is loaded, or it is older than CUDA 12.
const driver *loaded_driver(void);

// No other context of the process ever has this number.
#define NO_CONTEXT (~0ULL)
unsigned long long current_context(const driver *cuda);
