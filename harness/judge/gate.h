// The gate: what is wrong with a result, by its own thresholds and against baselines.
#pragma once

#include "baseline.h"

verdict judge(const result *run, const criteria *by);
