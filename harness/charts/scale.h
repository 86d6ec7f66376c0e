// An axis: from values to pixels, with round numbers for ticks.
#pragma once

#include <stddef.h>

enum { MOST_TICKS = 12 };

typedef struct scale {
    double log_base; // Zero for a linear axis.
    double low, high;
    double low_px, high_px;
    double ticks[MOST_TICKS];
    size_t tick_count;
} scale;

// Covers the values from `least` to `most`, which are positive. A linear axis starts at zero.
scale make_scale(double log_base, double least, double most, double low_px, double high_px);

// A short linear axis that covers no more than those values, of which `least` is the smaller.
scale make_close_scale(double least, double most, double low_px, double high_px);

double to_pixels(const scale *along, double value);
