// The rates that follow from a row's time.
#pragma once

#include "device/backend.h"
#include "result.h"
#include "status.h"

// Fills them in. Returns false, with the reason, if the device cannot be that fast.
bool rate_outcome(outcome *row, const tilemark_problem *problem, const device_facts *facts, bool is_cold,
                  error *fault);
