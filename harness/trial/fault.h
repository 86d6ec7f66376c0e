// What the check of one call found wrong.
#pragma once

#include "causes/cause.h"
#include "checker.h"
#include "status.h"

typedef struct fault {
    error reason; // It starts with the name of the check.
    // Whether the answer was judged wrong, and how. The checker's staging then holds it.
    bool has_wrong_answer;
    deviation worst;
    bool is_stray;      // Something was written that must not be.
    bool outruns_guard; // That reached the end of a guard band, and may have gone further.
    cause cause;        // As far as those writes show it.
} fault;
