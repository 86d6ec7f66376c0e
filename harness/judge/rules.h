// Judges a result by the threshold rules that its rows carry.
#pragma once

#include "verdict.h"

void judge_thresholds(const result *run, verdict *to);

#define DEFAULT_MAX_SLOWDOWN 0.05

// The share by which the row may be slower than a baseline or a namesake. `general` is for cases without a
// rule.
double allowed_slowdown(const result *run, const result_row *row, double general);
