// Many results in the order of time, with no more of each row than a trend needs.
#pragma once

#include "excerpt.h"

// The results of one device and timing method. Only those are set against one another.
typedef struct timeline {
    const char *name; // "NVIDIA H200, cold timing".
    history_entry **items;
    size_t count;
} timeline;

// One case and variant on one timeline, in each result that ran it.
typedef struct row_history {
    const char *case_id, *variant;
    const timeline *line;
    reading *items;
    size_t count;
} row_history;

typedef struct result_history {
    struct {
        timeline **items;
        size_t count;
    } timelines;
    struct {
        row_history **items; // In the order that they first appear.
        size_t count;
    } rows;
    size_t result_count;
    string_list notices;
    string_list faults; // Why each file that is malformed or damaged was left out.
} result_history;

// Results with equal times go by the names of their files, and those with no time come first. A copy of a
// result is left out, and so is a shard that stands beside its merged result. Only one file is in memory at a
// time.
result_history read_history(string_list paths);
