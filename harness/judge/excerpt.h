// As much of one result as a history keeps.
#pragma once

#include "result.h"
#include "status.h"
#include "support/lookup.h"
#include "support/memory.h"

#include <stdint.h>

typedef struct history_entry {
    result head;       // Without its rows.
    const char *place; // Its file, and never an absolute path.
    // Its label; or else its commit, if no other of its suite and timeline has that; or its place.
    const char *name;
    const struct timeline *line;
    size_t position; // In its timeline.
    bool
        is_superseded; // A later, complete result of its timeline is of its whole suite, or of the same part.
} history_entry;

// A row in one result. A figure that it lacks is NaN.
typedef struct reading {
    const history_entry *from;
    row_status status;
    const char *kernel;
    double gflops, noise, error_ratio;
} reading;

typedef struct kept_row {
    const char *case_id, *variant;
    reading read;
} kept_row;

typedef struct excerpt {
    history_entry entry;
    double time_s; // Or minus infinity.
    uint64_t hash;
    kept_row *rows;
    size_t row_count;
} excerpt;

// Leaves no more than the excerpt in memory. All files share `scratch`, and `known`, which has one copy of
// each text.
exit_code read_excerpt(const char *path, long_list *scratch, lookup *known, excerpt *into, error *err);
