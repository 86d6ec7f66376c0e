// Says how a case's operands are drawn anew, for each call after the first.
#pragma once

#include "dataset.h"
#include "redrawing.h"

// From the inputs of one key to those of another, which is not SEED_INPUTS.
redrawing redrawing_for(const dataset *data, operand which, uint64_t old_key, uint64_t key);

// The same for a few consecutive numbers, whose place follows from `place_key`. Tied inputs change as a
// whole.
redrawing only_a_few(redrawing all, uint64_t place_key);
