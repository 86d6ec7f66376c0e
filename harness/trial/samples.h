// What a row's samples say, and when there are enough of them.
#pragma once

#include "result.h"

// Adds a sample, and brings the row's median and noise up to date. Noise is a standard deviation, as a share
// of the median, estimated from the median absolute deviation so that one stray sample does not move it.
void add_sample(outcome *to, double sample_us);

// `spent_s` is the time that taking them has cost.
bool has_enough_samples(const outcome *row, double spent_s);
