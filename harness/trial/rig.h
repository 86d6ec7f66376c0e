// What a worker lends to each of its trials: an open device, and all else that outlasts a case.
#pragma once

#include "device/backend.h"
#include "result.h"
#include "settings.h"

#include <stdatomic.h>

enum { NO_VARIANT = -1 };

// In shared memory, so that the runner can read it when the worker has crashed or hangs.
typedef struct watch {
    atomic_bool compiling;     // The deadline is --compile-timeout's.
    atomic_int suspect;        // The variant that was called last, or NO_VARIANT.
    _Atomic double deadline_s; // For the call in progress, or infinite.
    // While the cause of a failure is sought, the suspect's row is this, whatever happens.
    atomic_bool has_pledge;
    outcome pledge;
} watch;

// What a variant's `create` made. It lasts as long as the worker.
typedef struct variant_state {
    struct variant_state *next;
    const tilemark_variant *variant;
    void *state;
} variant_state;

typedef struct rig {
    run_settings settings;
    watch *watch;
    // Passes on a variant's outcome as soon as it is known. If the device is lost, it does not return.
    void (*deliver)(void *recipient, int variant, const outcome *found, bool device_lost);
    void *recipient;

    const backend *backend;
    device_facts facts;
    tilemark_device device; // As variants see it.
    void *stream;
    variant_state *states;
    // The checker's memory. It is kept from case to case, as fresh pages take longer than filling them.
    void *host_memory;
    size_t host_bytes;
} rig;
