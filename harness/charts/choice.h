// What a chart keeps when it cannot hold everything.
#pragma once

#include "family.h"

// Of tracks that stand in the order of their results, keeps those that are drawn, and fills `compared`.
void choose_tracks(family *of);

// Gives each bar its category. Where they do not all fit, every series keeps a bar, and the rest are the
// first cases, or if `by_change` the ratios furthest from 1.
void choose_bars(chart *made, bool by_change);
