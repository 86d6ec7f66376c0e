// Draws one row's history as SVG.
#pragma once

#include "judge/trend.h"

#include <stdio.h>

// A panel for its speed and one for its error, with a place across for each result of its timeline.
void draw_history(FILE *out, const row_trend *drawn);
