// What passes between the runner and its worker. The worker is a fork, so pointers to variants hold in both.
//
// The worker sends a greeting. Then, for each job, it sends an outcome for each variant, and a last message.
#pragma once

#include "status.h"
#include "trial/rig.h"

typedef struct greeting {
    exit_code code;
    error err;
    bool none_of_its_kind;
    device_facts facts;
    tilemark_device device; // As variants see it.
} greeting;

// Followed by `variant_count` pointers, which are NULL for the variants that already have an outcome.
// As many pairings follow those, if it has any.
typedef struct job_message {
    test_case test; // Without its id, which may be newer than the fork.
    size_t variant_count;
    bool has_pairings;
} job_message;

typedef struct outcome_message {
    int variant;  // NO_VARIANT in the last one.
    bool leaving; // The device is unusable, and nothing more will come.
    outcome outcome;
} outcome_message;

// Each returns false if the other side has gone.
bool send_message(int channel, const void *message, size_t bytes);
bool receive_message(int channel, void *message, size_t bytes);
