// Times the contenders that passed their first calls.
#pragma once

#include "state.h"

// In the worker's timing mode; or, for a profiler, makes one plain call of each in a named range.
void time_contenders(trial *self);
