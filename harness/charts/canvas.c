// What the parts of a drawing share: its colours, and the strokes that SVG is written in.
#include "canvas.h"

#include "support/memory.h"
#include "support/wrap.h"
#include "support/xml.h"

static const double letter_width_per_size = 0.55;

// Okabe and Ito's colours, which colour-blind readers can tell apart; then the same darker, and lighter.
// Peers are grey, as far as greys can be told apart.
static const char *const colours[MOST_VARIANTS] = {
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#b5a800",
    "#003f62", "#753400", "#00573f", "#70435c", "#7f5700", "#2f6380", "#3a2255", "#645c00",
    "#8cc0dc", "#ecb78c", "#8cd3c0", "#e8c3d7", "#f4d48c", "#b3ddf5", "#bca8d2", "#ded88c"};
static const char *const greys[USUAL_PEERS] = {"#9aa5b1", "#3e4c59", "#111111", "#cbd2d9"};

const char *colour_of(const chart *drawn, size_t series_index) {
    const size_t colour = drawn->all_series.items[series_index].colour;
    return colour < MOST_VARIANTS ? colours[colour] : greys[colour - MOST_VARIANTS];
}

double text_width(const char *text, double font_size) {
    return letter_width_per_size * font_size * display_width(text);
}

string_list lines_within(const char *text, double font_size, double width) {
    return wrap_text(text, (int)(width / font_size / letter_width_per_size));
}

void draw_text(FILE *out, double x, double y, const char *attributes, const char *text) {
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, xml_text(text));
}

void draw_line(FILE *out, double x1, double y1, double x2, double y2, const char *attributes) {
    fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" %s/>\n", x1, y1, x2, y2, attributes);
}

const char *tick_text(const scale *along, double value) {
    if (along->log_base == 2 || value < 1e3)
        return format("%g", value);
    return value < 1e6 ? format("%gk", value / 1e3) : format("%gM", value / 1e6);
}

void draw_levels(FILE *out, const scale *x, const scale *y) {
    for (size_t i = 0; i < y->tick_count; i++) {
        const double level = to_pixels(y, y->ticks[i]);
        draw_line(out, x->low_px, level, x->high_px, level, "stroke=\"" GRID "\"");
        draw_text(out, x->low_px - 6, level + 4, "text-anchor=\"end\" fill=\"" FAINT_INK "\"",
                  tick_text(y, y->ticks[i]));
    }
}
