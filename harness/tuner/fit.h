// Fits the cost model's constants to timings. docs/tuning.md gives the method.
#pragma once

#include "timings.h"

// Starts from the constants in use. Those that no timed plan reads keep their values.
const double *fit_constants(const timings *all);

// For each constant, whether a timed plan reads it.
const bool *fitted_constants(const timings *all);
