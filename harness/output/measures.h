// The table of what a comparison shows of each row.
#pragma once

#include "judge/comparison.h"

// Each gives a column for each result, from the one numbered `first`.
typedef struct measure {
    const char *key, *title;
    size_t first;
    double (*value)(const joined_row *row, size_t result_index);
    const char *(*text)(double value);
} measure;

enum { MEASURE_COUNT = 6 };
extern const measure measures[MEASURE_COUNT];

// NaN where that result lacks the row or the figure.
double measure_of(const measure *what, const joined_row *row, size_t result_index);
