// The timed rows of one operation and precision, sorted into the series that its charts share.
#pragma once

#include "chart.h"
#include "support/lookup.h"

// One variant's timed rows in one result, or in a pool of results that `from` is the first of.
typedef struct track {
    const result *from;
    const char *name;
    const result_row **items;
    size_t count;
    lookup by_case;
    double best_gflops;
    size_t wins; // Cases on which it is the fastest variant.
    bool pooled;
} track;

typedef struct family {
    const char *name, *id; // "GEMM f32" and "gemm/f32".
    const char *where;     // The devices.
    track **items;         // Those that are drawn: the fastest first, by result, and then the peers.
    size_t count, left_out;
} family;

typedef struct family_list {
    family *items;
    size_t count;
} family_list;

family_list find_families(const result *results, size_t count, bool pooled);

// The case's id without its operation and precision.
const char *short_id(const test_case *test);
