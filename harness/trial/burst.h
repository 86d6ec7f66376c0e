// A burst of timed calls, which is what every timing mode is made of.
#pragma once

#include "state.h"

typedef struct burst {
    int calls;
    bool renews; // Start on inputs that are new throughout. Otherwise only a few of them are.
    bool flush;  // Start with nothing in the cache.
    bool warms;  // Start with a call that does not count.
    bool hold;   // Start only when everything is queued, so that the host's launch time is not counted.
    bool checks; // Check the last call's answer.
} burst;

// Returns the mean time of a call in microseconds. Whatever is done to the operands lies outside the marks.
double time_burst(trial *self, contender *who, burst asked);

// How many calls a burst should have to last that long.
int calls_to_fill(const trial *self, const contender *who, double duration_s, int most);
