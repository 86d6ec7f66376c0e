// A case whose keys have been set: its one spelling, and whether they agree with each other.
#pragma once

#include "keys.h"

// Gives it its strides and its id. An output that is the precision's own becomes the default, and so do the
// strides of a single matrix.
void resolve_case(test_case *test);

typedef struct case_fault {
    const char *message; // NULL if there is no fault.
    key_id culprit;
    bool is_of_precision; // The key would suit another precision.
} case_fault;

case_fault find_case_fault(const test_case *test, bool names_a_scale);
