// Where each operand of a case lies in its buffer, before there is any memory.
#pragma once

#include "case.h"
#include "device/region.h"

// What its buffer takes, and what a copy without padding does. They are doubles, because they may be far more
// than any machine has.
double buffer_bytes(const test_case *test, operand which);
double copy_bytes_of(const test_case *test, operand which);

// Only for an operand that is known to fit.
region region_of(const test_case *test, operand which);

static inline void *first_element(const region *of) { return (void *)((uintptr_t)of->base + of->first); }

// Sets the pointer of each operand that it has.
void point_at_regions(tilemark_problem *problem, const region regions[OPERAND_COUNT]);

// The problem as variants will get it, but that its pointers show only their alignment.
tilemark_problem placed_problem(const test_case *test);

enum { GUARD_STEP_BYTES = 4096 };
