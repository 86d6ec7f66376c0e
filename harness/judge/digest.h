// A verdict's findings, cut down to what a reader can take in.
#pragma once

#include "verdict.h"

// Failed rows of one variant with one cause, or else a single finding.
typedef struct finding_group {
    const finding *first;
    size_t count;
    bool is_shown;
} finding_group;

typedef struct digest {
    finding_group *items; // Worst first.
    size_t count;
    size_t left_out; // Findings that are in none of them.
} digest;

// It has about twenty groups, but always each kind of finding, and each way that a variant crashed or hung.
digest digest_of(const verdict *found);

// The name of a failed row's likely cause, or "".
const char *cause_of(const finding *of);
