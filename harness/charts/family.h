// The timed rows of one operation and precision, sorted into the series that its charts share.
#pragma once

#include "tracks.h"

typedef struct family_list {
    family *items;
    size_t count;
} family_list;

family_list find_families(const result *results, size_t count, bool pooled);

// The case's id without its operation and precision.
const char *short_id(const test_case *test);
