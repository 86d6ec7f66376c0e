// What changed in a history: the steps in each row's speed and error, and its spells of failure.
#pragma once

#include "history.h"
#include "steps.h"

// Worst first.
typedef enum change_kind {
    CHANGE_FAILS,
    CHANGE_ERROR_GREW,
    CHANGE_SLOWER,
    CHANGE_FASTER,
    CHANGE_ERROR_FELL,
    CHANGE_PASSES_AGAIN,
    CHANGE_KIND_COUNT
} change_kind;

extern const char *const change_names[CHANGE_KIND_COUNT];

typedef struct change {
    change_kind kind;
    const row_history *row;
    const reading *first,
        *previous;        // After it and before it. A row that fails from its start has no previous.
    double before, after; // Levels of GFLOPS or of the test ratio; NaN for a change of status.
    bool confirmed;
} change;

typedef struct change_list {
    change *items;
    size_t count;
} change_list;

typedef struct row_trend {
    const row_history *row;
    level_list speed, error; // In GFLOPS and test ratios. Each `first` is the index of a reading.
    change_list changes;     // Oldest first.
} row_trend;

typedef struct trend {
    result_history history;
    row_trend *items; // Those that fail now, then those with the worst change, and the steady ones last.
    size_t count;
    change_list changes; // By their first result, the newest first, and there the worst first.
} trend;

trend find_trend(result_history history);

bool fails_now(const row_history *row);
// Whether later results of the suite that last had the row lack it.
bool has_ended(const row_history *row);
