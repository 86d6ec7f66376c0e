// One sample in cold or hot timing.
#pragma once

#include "state.h"

bool is_timed(const contender *who);

// Returns the time of a call in microseconds. The contender may be settled by then.
double take_sample(trial *self, contender *who);

void warm_up(trial *self, contender *who);
