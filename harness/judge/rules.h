// Judges a result by the threshold rules that its rows carry.
#pragma once

#include "verdict.h"

void judge_thresholds(const result *run, verdict *to);
