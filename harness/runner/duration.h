// How long a job is expected to take, for the progress line and for sharding.
#pragma once

#include "runner.h"

// A rough figure. It asks nothing of the machine, so that every node cuts a suite in the same way.
double expected_duration_s(const job *work, tilemark_device_kind device, const run_settings *settings);
