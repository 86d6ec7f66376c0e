// Describes a case to the screen, and reads its finding.
#pragma once

#include "checker.h"
#include "screening.h"

// For the operands in `data` and an answer, all without padding and on the device that will screen them. The
// caller sets `key` and `folded_left`.
screening screening_for(const dataset *data, void *answer);

double folded_bytes(const screening *of);

// The elements of the equation that a finding stands for.
submatrix suspect_elements(const screening *of, uint64_t finding);
