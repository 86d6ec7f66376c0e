// Refuses, before a run, what it could not deliver even if every row passed.
#pragma once

#include "plan.h"

// Checks the chart for --svg, and the variant for --relative-to.
exit_code check_prospects(const options *given, const plan *steps, tilemark_device_kind device, error *err);
