// Refuses, before a run, what it could not deliver even if every row passed.
#pragma once

#include "agenda.h"

// Checks the chart for --svg, and the variant for --relative-to.
exit_code preflight(const options *given, const agenda *steps, tilemark_device_kind device, error *err);
