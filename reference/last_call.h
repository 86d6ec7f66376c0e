// The last call's inputs: changed exactly, in a way whose answer follows from the first call's.
#pragma once

#include "dataset.h"

// Writes the changed copy of an operand that the dataset has.
void change_operand(const dataset *data, operand which, void *to);

// Turns the answer to the changed inputs into an answer to the original ones, in place and without rounding.
void undo_change(const dataset *data, void *answer);

// A hash of an answer's values, in which zeros are all alike and so is all that is not finite. Two answers
// with the same fingerprint get the same assessment, so the second needs no oracle.
uint64_t answer_fingerprint(const dataset *data, void *answer);
