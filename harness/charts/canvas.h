// What the parts of a drawing share: its frame, its colours, and the strokes that SVG is written in.
#pragma once

#include "chart.h"
#include "scale.h"

#define INK "#1f2933"
#define FAINT_INK "#616e7c"
#define GRID "#e4e7eb"
#define HALO "stroke=\"white\" stroke-width=\"3\" paint-order=\"stroke\""
#define FONT "font-family=\"Helvetica, Arial, sans-serif\""

enum { MARGIN = 16, LONGEST_LABEL = 44 }; // In pixels, and in letters.

typedef struct canvas {
    FILE *out;
    const chart *drawn;
    bool is_narrow;
    double width;
    scale x, y;
} canvas;

const char *colour_of(const chart *drawn, size_t series_index);

// Text is not measured, so widths go by an average letter.
double text_width(const char *text, double font_size);
string_list lines_within(const char *text, double font_size, double width);

void draw_text(FILE *out, double x, double y, const char *attributes, const char *text);
void draw_line(FILE *out, double x1, double y1, double x2, double y2, const char *attributes);

// A line across the plot at each tick of `y`, with its value at the left.
void draw_levels(FILE *out, const scale *x, const scale *y);
const char *tick_text(const scale *along, double value);
