// What the numbers of a wrong answer say of its cause.
#pragma once

#include "cause.h"
#include "evidence.h"

typedef struct fit {
    cause theory;  // One that gives the wrong elements, to within rounding.
    bool is_whole; // It gives the right ones too, so where the wrong ones lie says nothing more.
    cause by_size; // A weaker guess, where there is no such theory.
} fit;

fit fit_answer(evidence *from);

// Only by the theories that would read outside an operand, and only if one gives the whole answer. The
// evidence must be one that can be read.
fit fit_addresses(evidence *from);
