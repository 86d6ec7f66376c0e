// Times the contenders that passed their first call.
#pragma once

#include "state.h"

// In the worker's timing mode; or, for a profiler, makes one plain call of each in a named range.
void time_contenders(trial *self);

// Fills in the rates that follow from a row's time. Returns false if the device cannot be that fast.
bool rate_outcome(outcome *row, const tilemark_problem *problem, const device_facts *facts);
