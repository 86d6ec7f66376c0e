// Draws the bars of a chart, in a group for each case.
#pragma once

#include "canvas.h"

// Sets the canvas's scales, for bars that start at `top` and reach at most `longest`.
void lay_out_bars(canvas *on, double top, double longest);

void draw_bars(const canvas *on);
