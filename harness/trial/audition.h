// Picks among the kernels that a library suggests.
#pragma once

#include "fault.h"
#include "state.h"
#include "variants/peers/candidates.h"

// Leaves the contender with the fastest that passes the check, or settles it as skipped if none does.
void choose_candidate(trial *self, contender *who);

// Some data hide a suggestion's fault, such as a second rounding, until a later call. The row is then
// skipped, as if none had passed.
void withdraw_candidate(trial *self, contender *who, const fault *found);
