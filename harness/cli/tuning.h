// --tuning: putting a tuning file in use, and saying in a result which tuning was.
#pragma once

#include "options.h"

// Takes the flag's file, or else TILEMARK_TUNING's. Call it before the worker starts.
exit_code load_tuning(options *given, error *err);

// Fails unless the file in use, if there is one, is for the GPU of that result.
exit_code check_tuning(const options *given, const result *run, error *err);

// Adds the tuning to the result's method.
void record_tuning(const options *given, result *run);
