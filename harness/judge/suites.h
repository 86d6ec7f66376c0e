// The gate for a folder, whose results are of different suites.
#pragma once

#include "gate.h"

// A verdict for each result, against the baselines of its own suite and timing method. A result that has none
// is a finding, and so is a baseline that no result answers.
verdict *judge_by_suite(const result *results, size_t count, const criteria *by);

// All the verdicts as one, in which each finding and notice names its file.
verdict joint_verdict(const result *results, const verdict *verdicts, size_t count);
