// How much slower than the best timed plan the cost model's choices are.
#pragma once

#include "timings.h"

// A choice that takes at most this much longer than the best counts as near it.
enum { NEAR_PERCENT = 15 };

typedef struct regret {
    size_t cases;
    size_t untimed; // Cases whose chosen plan has no time. The rest of this leaves them out.
    size_t near;
    double total, worst; // As shares of the best time.
} regret;

// Adds the choice that those constants make on the case.
void add_regret(regret *to, const timings *all, const timed_case *next, const double *constants);
