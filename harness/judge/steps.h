// Finds the steps in a series that has noise and outliers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// All are in the series' own units.
typedef struct step_rules {
    double least_step;      // A smaller one is not reported until others add to it.
    double usual_deviation; // Assumed until the series is long enough to show its own.
    double least_deviation;
} step_rules;

// The series stays at this value from `first` until the next level starts.
typedef struct level {
    size_t first;
    double value;
    bool confirmed; // If not, the step up or down to it rests on too few values to rule out an outlier.
} level;

typedef struct level_list {
    level *items;
    size_t count;
} level_list;

// The values are finite. Unless there are none, the first level starts at zero.
level_list find_levels(const double *values, size_t count, step_rules rules);
