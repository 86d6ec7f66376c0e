// The worker process: the only place where a device is opened or a variant is called.
#pragma once

#include "protocol.h"

// What a variant's `create` made. It lasts as long as the worker.
typedef struct variant_state {
    struct variant_state *next;
    const tilemark_variant *variant;
    void *state;
} variant_state;

typedef struct worker {
    run_settings settings;
    int channel;
    watch *watch;
    const backend *backend;
    device_facts facts;
    tilemark_device device; // As variants see it.
    void *stream;
    variant_state *states;
    // The checker's memory. It is kept from case to case, as fresh pages cost more than filling them.
    void *host_memory;
    size_t host_bytes;
} worker;

// Opens the device, greets, and answers requests until the channel closes.
void worker_serve(const run_settings *settings, int channel, watch *shared);
