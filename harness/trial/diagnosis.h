// The reason that a wrong row gives: the name of the check that failed, and where to look.
#pragma once

#include "state.h"

extern const char *const operand_names[OPERAND_COUNT];

// For a byte of a buffer that should not have changed.
void diagnose_change(const region *in, const char *name, size_t at, size_t element_bytes, error *fault);

// For an answer that did not pass.
void diagnose_answer(const trial *self, const contender *who, const assessment *found, error *fault);

// The first call's, on the host and without padding, also shows what was never written.
void diagnose_first_answer(const trial *self, const contender *who, const assessment *found,
                           const void *answer, error *fault);
