// Picks among the kernels that a library suggests.
#pragma once

#include "state.h"
#include "variants/peers/candidates.h"

// Leaves the contender with the fastest that passes the check, or settles it as skipped if none does.
void choose_candidate(trial *self, contender *who);
