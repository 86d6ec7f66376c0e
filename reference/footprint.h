// Where a problem's operands lie in memory, and how much of it a kernel must move.
#pragma once

#include "operation.h"

// An operand in elements: entries, `stride` apart, of lines, `pitch` apart. An operand that the whole batch
// shares has one entry.
typedef struct footprint {
    int64_t length, lines, pitch, entries, stride;
} footprint;

footprint footprint_of(const tilemark_problem *problem, operand which);

// From its first element to its last. It is a double, because it may be far more than any machine has.
double span_of(footprint size);

// Whether two of its entries have an element in common.
bool overlaps_itself(footprint size);

// For A, B and C: each entry follows the last. A padded batch has a spare line between them, so that its
// stride does not follow from its sizes.
int64_t usual_stride(const tilemark_problem *problem, operand which);
tilemark_problem with_usual_strides(tilemark_problem problem);

// ---- The least that any kernel must read from memory, and write to it ----

double problem_bytes_read(const tilemark_problem *problem);
double problem_bytes_written(const tilemark_problem *problem);
