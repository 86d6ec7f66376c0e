// The gate: what is wrong with a result, by its own thresholds and against baselines.
#pragma once

#include "baseline.h"

verdict judge(const result *run, const criteria *by);

// The same, for someone who has just typed the run's flags. It says what those left out only if the result is
// compared with something.
verdict judge_as_run(const result *run, const criteria *by);
