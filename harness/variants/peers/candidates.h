// What a trial must know of a library that cannot tell, until it is called, whether and how it takes a case.
#pragma once

#include "tilemark.h"

// What a peer's `run` returns where its library turns the case down. The row is then skipped.
extern const char PEER_HAS_NO_KERNEL[];

enum { MOST_CANDIDATES = 12 };

// A library that suggests several kernels for a case. A trial picks one before any call that counts.
typedef struct audition {
    // Prepares the call's problem, for all the calls until the next. Returns how many kernels there are.
    int (*list)(const tilemark_call *call);
    // Makes `run` use that one.
    void (*choose)(const tilemark_call *call, int candidate);
} audition;

// NULL for any other variant.
static inline const audition *audition_of(const tilemark_variant *row) {
    return row->flags & TILEMARK_PEER ? row->user : NULL;
}
