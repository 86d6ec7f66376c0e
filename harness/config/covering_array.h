// Covering arrays: a few rows that hold every combination of the levels of any few factors.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_FACTORS = 48, MOST_STRENGTH = 3, NO_LEVEL = -1 };

typedef struct covering_factor {
    int levels;
    int masking_level;     // Hides what the other factors do, so its rows count only towards its own
                           // combinations.
    unsigned restrictions; // Under any of these it has only its first level,
    int kept_levels;       // and this many more.
} covering_factor;

typedef struct covering_row {
    int8_t levels[MOST_FACTORS];
} covering_row;

typedef struct covering_array {
    covering_row *items;
    size_t count;
} covering_array;

// The rows that obey these restrictions must hold, by themselves, every combination of this many factors.
typedef struct covering_goal {
    unsigned restrictions;
    int strength;
} covering_goal;

// Later goals reuse the rows of earlier ones, so the most restricted should come first. The same factors and
// goals always give the same rows.
covering_array cover_factors(const covering_factor *factors, int count, const covering_goal *goals,
                             int goal_count);
