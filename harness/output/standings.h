// Each result's speed over the first's, by operation and precision and by what bounds a call.
#pragma once

#include "judge/comparison.h"

// A call that reaches less than this share of both roofs is held up by its start or its dependencies.
#define LEAST_SHARE_OF_A_BOUND 0.2

typedef enum bound { BOUND_ANY, BOUND_MEMORY, BOUND_ARITHMETIC, BOUND_NEITHER, BOUND_COUNT } bound;

// The name is NULL if no row of the family has a time in every result.
typedef struct family_ratios {
    const char *name;
    geometric_mean under[BOUND_COUNT];
} family_ratios;

typedef struct standings {
    const comparison *joined;
    bool by_case; // Each case counts once, by its fastest variant in each result. Otherwise each row does.
    family_ratios *
        *of_result; // By result, and then by family_rank(). One more at the end stands for all families.
} standings;

standings find_standings(const comparison *joined);
