// Draws the lines and dots of a chart, so that none is hidden under another.
#pragma once

#include "canvas.h"

void draw_marks(const canvas *on);
