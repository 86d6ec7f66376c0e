// Kernels that are wrong on purpose, for the selftest. They are not in the registry.
#pragma once

#include "settings.h"
#include "tilemark.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// The check of a mutant whose answers are right: it must not be timed as faster than its twin.
#define HONEST_TIME "honest time"

typedef struct mutant {
    tilemark_variant wrong, twin; // The twin is the same code without the fault.
    const char *check;            // The name of the check that must catch it.
    const char *cause;            // The name of the cause that it must be given; empty if it must have none.
    const char *words;            // What its reason must say besides.
    const char *unavailable;      // Why it cannot run on this kind of device, or NULL.

    // A case that shows the fault.
    tilemark_problem problem;
    bool shares_a; // Otherwise its strides are the usual ones.
    const char *data;
    timing_mode timing;
    bool fast;  // It must be caught by the check for large cases.
    bool hangs; // It costs a whole time-out.
} mutant;

typedef struct mutant_list {
    const mutant *items;
    size_t count;
} mutant_list;

// The list lasts as long as the program.
mutant_list mutants_for(tilemark_device_kind device);

#ifdef __cplusplus
}
#endif
