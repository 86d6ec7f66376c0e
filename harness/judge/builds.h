// Judges each variant against its namesake in the same run, for a result that was made with --against.
#pragma once

#include "verdict.h"

// The share by which the row may be slower than its namesake.
double limit_against_namesake(const result *run, const result_row *row);

// Sets that share for the cases that have none of their own.
void set_limit_against_namesakes(result *run, double limit);

void judge_against_namesakes(const result *run, verdict *to);
