// The series that the charts of one operation and precision share.
#pragma once

#include "chart.h"
#include "support/lookup.h"

// One variant's timed rows in one result, or in a pool of results that `from` is the first of.
typedef struct track {
    const result *from;
    const char *name, *source; // Its own, and its result's.
    const result_row **items;
    size_t count;
    lookup by_case;
    double best_gflops;
    size_t wins; // Cases on which it is the fastest variant.
    bool pooled;
    struct track *base; // The same variant in the earliest result that has it, if they share a case.
    double change;      // How far its speed is from that one's on any case. From 1 on, it is notable.
    bool stands_out;    // It is among those that changed most, or is the base of one.
    size_t colour;      // The same in all of the family's charts.
} track;

typedef struct track_list {
    track **items;
    size_t count, left_out;
} track_list;

typedef struct family {
    const char *name, *id; // "GEMM f32" and "gemm/f32".
    const char *where;     // The devices.
    track **items;         // Those that are drawn: the fastest first, by result, and then the peers.
    size_t count, left_out;
    track_list compared; // Those that are drawn against their bases, whether or not they are among `items`.
} family;
