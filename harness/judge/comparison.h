// Several results joined on case and variant.
#pragma once

#include "result.h"
#include "support/statistics.h"

typedef struct joined_row {
    const result_row *any;   // For the case and the variant.
    const result_row **rows; // One for each result; NULL where it is absent or was skipped.
} joined_row;

typedef struct comparison {
    const result *results;
    size_t result_count;
    const char **names; // Of the results.
    joined_row *items;
    size_t count;
} comparison;

// Rows keep the order in which they first appear. Those that ran in no result are left out.
comparison join_results(const result *results, size_t count);

bool in_all_results(const comparison *of, const joined_row *row);

// Whether it is of the old build of --against in any result. A result does not stand for that build.
bool is_of_reference(const comparison *of, const joined_row *row);
// Timed in all results, and of no such build.
bool counts_in_means(const comparison *of, const joined_row *row);

// How many times faster the row is in that result than in the first, or NaN.
double speed_ratio(const joined_row *row, size_t result_index);

// The size of the logarithm of the row's most extreme speed ratio, or zero if it has none.
double largest_change(const comparison *of, const joined_row *row);

// One variant's speed ratios in an operation and precision, or those of "(all)".
typedef struct family_mean {
    const char *family, *variant;
    int rank;
    geometric_mean ratios[]; // One for each result.
} family_mean;

typedef struct family_mean_list {
    family_mean **items;
    size_t count;
} family_mean_list;

// Over the rows that count in means, so that all the means cover the same cases.
family_mean_list family_means(const comparison *joined);

// How each result's method, software, plug-ins and power limit differ from the first's, calling the results
// by those names.
string_list condition_differences(const comparison *joined, const char *const *names);
