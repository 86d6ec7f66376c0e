// BLAS's rules for the arguments of a call. Each function returns NULL, or the first rule that is broken.
#pragma once

#include "tilemark.h"

// Everything but whether the pointers are there.
const char *fault_in_problem(const tilemark_problem *problem);

// An operand that the call will not touch may be NULL.
const char *missing_operand(const tilemark_problem *problem);
