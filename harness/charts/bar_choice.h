// Which bars a chart keeps when it cannot hold them all.
#pragma once

#include "chart.h"

// Gives each bar its category. Where they do not all fit, every series keeps a bar, and the rest are the
// first cases, or if `by_change` the ratios furthest from 1.
void choose_bars(chart *made, bool by_change);
