// The reason that a wrong answer gives: the name of the check that failed, and where to look.
#pragma once

#include "state.h"

extern const char *const operand_names[OPERAND_COUNT];

// For an answer that did not pass.
void describe_answer(const trial *self, const contender *who, const assessment *found, error *reason);

// The first call's, on the host and without padding, also shows what was never written.
void describe_first_answer(const trial *self, const contender *who, const assessment *found,
                           const void *answer, error *reason);
