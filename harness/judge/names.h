// What results are called where several stand together.
#pragma once

#include "result.h"

// A different name for each: its label or its device, and what else it takes to tell it from the others.
// None holds an absolute path.
const char **result_names(const result *results, size_t count);

// Where each was read from. An absolute path is cut to as much of its end as tells it from the others.
const char **result_places(const result *results, size_t count);

// For tools that join on it from run to run, and so never a label: the device, or else the commit, or else
// the file.
const char *exported_name(const result *results, size_t count, size_t index);

// What rows must share for their times to be alike: "cold", or "cold as sm_80".
const char *timing_method(const result *of);
