// Predicts whether one call would outlast the time-out, without waiting that long to find out.
#pragma once

#include "state.h"

// Times the variant on ever larger corners of a large case, and skips it if the whole would take too long.
void skip_if_too_slow(const trial *self, contender *who);
