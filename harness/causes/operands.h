// The operands of a wrong answer, as a kernel that takes its problem in some way would find them.
#pragma once

#include "evidence.h"

// How many elements apart the rows, columns and entries of op(X) are.
typedef struct addressing {
    int64_t row, column, entry;
    bool is_conjugated;
} addressing;

addressing addressing_of(const tilemark_problem *problem, operand which);

static inline int64_t address_of(addressing by, coordinates at) {
    return at.entry * by.entry + at.row * by.row + at.column * by.column;
}

// What the operand's buffer held before the call, so many elements after its first. That may be poison.
tilemark_scalar input_at(const evidence *from, operand which, const precision *type, int64_t address);
// The same for the output's, after the call.
tilemark_scalar answer_at(const evidence *from, int64_t address);

// A line of A or B, which lasts until another of that operand is asked for.
const tilemark_scalar *input_line(evidence *from, operand which, struct line_address address, int64_t length);
