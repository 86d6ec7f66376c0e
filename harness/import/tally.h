// A program's calls, counted by case, in memory that is bounded however many there are.
#pragma once

#include "draft.h"
#include "support/lookup.h"

typedef struct tally_entry {
    test_case test; // Its calls may exceed what a config can say.
    unsigned assumed;
    origin from;
    long process;
    size_t order;
} tally_entry;

typedef struct omission {
    const char *reason;
    int64_t calls;
} omission;

// It starts zeroed.
typedef struct tally {
    struct {
        tally_entry **items;
        size_t count;
    } entries;
    struct {
        omission *items;
        size_t count;
    } omissions;
    lookup by_key;
} tally;

// For a case, or a call that is none.
void tally_add(tally *self, const sighting *seen);
void tally_omit(tally *self, const char *reason, int64_t calls);

// The same with each call once and each case in one entry, those with the most flops first.
tally tally_settle(const tally *self);
