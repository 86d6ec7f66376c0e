// Draws a chart as SVG.
#include "chart.h"

#include "scale.h"
#include "support/figures.h"
#include "support/memory.h"
#include "support/text.h"
#include "support/xml.h"

#include <math.h>
#include <string.h>

// Pixels. Text is not measured, so widths go by an average letter.
enum { WIDTH = 760, PLOT_HEIGHT = 340, MARGIN = 20, LINE_HEIGHT = 20, LEGEND_TOP = 76, AXIS_ROOM = 56 };
enum { BAR_HEIGHT = 13, BAR_GROUP_GAP = 6, BAR_LABEL_ROOM = 44, LONGEST_LABEL = 44 };
enum { LONGEST_SUBTITLE = 108 }; // In letters. A longer one is set smaller.
static const double letter_width = 7.1;

#define INK "#1f2933"
#define FAINT_INK "#616e7c"
#define FAINT_ROOF "#b0bac5"
#define GRID "#e4e7eb"
#define HALO "stroke=\"white\" stroke-width=\"3\" paint-order=\"stroke\""

// Okabe and Ito's colours, which colour-blind readers can tell apart; then the same darker, and lighter.
// Peers are grey.
static const char *const colours[MOST_VARIANTS] = {
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#b5a800",
    "#003f62", "#753400", "#00573f", "#70435c", "#7f5700", "#2f6380", "#3a2255", "#645c00",
    "#8cc0dc", "#ecb78c", "#8cd3c0", "#e8c3d7", "#f4d48c", "#b3ddf5", "#bca8d2", "#ded88c"};
static const char *const greys[] = {"#8793a0", "#3e4c59", "#111111", "#cbd2d9"};

typedef struct canvas {
    FILE *out;
    const chart *drawn;
    scale x, y;
} canvas;

static const char *colour_of(const chart *drawn, size_t index) {
    size_t peers_before = 0;
    for (size_t i = 0; i < index; i++)
        peers_before += drawn->all_series.items[i].peer;
    return drawn->all_series.items[index].peer ? greys[peers_before % COUNT_OF(greys)] : colours[index];
}

static double text_width(const char *text) { return letter_width * (double)strnlen(text, LONGEST_LABEL); }

static const char *shortened(const char *text) {
    return strlen(text) > LONGEST_LABEL ? format("%.*s…", LONGEST_LABEL - 1, text) : text;
}

static void draw_text(FILE *out, double x, double y, const char *attributes, const char *text) {
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, xml_text(text));
}

static void draw_line(FILE *out, double x1, double y1, double x2, double y2, const char *attributes) {
    fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" %s/>\n", x1, y1, x2, y2, attributes);
}

// Returns where the legend ends. With no stream it only measures.
static double draw_legend(FILE *out, const chart *drawn) {
    double x = MARGIN, y = LEGEND_TOP;
    for (size_t i = 0; i < drawn->all_series.count; i++) {
        const char *name = drawn->all_series.items[i].name;
        double width = text_width(name) + 36;
        if (x + width > WIDTH) {
            x = MARGIN;
            y += LINE_HEIGHT;
        }
        if (out) {
            fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"12\" height=\"12\" rx=\"3\" fill=\"%s\"/>\n", x,
                    y - 11, colour_of(drawn, i));
            draw_text(out, x + 17, y, "", shortened(name));
        }
        x += width;
    }
    return y + LINE_HEIGHT;
}

static const char *tick_text(const scale *along, double value) {
    if (along->log_base == 2 || value < 1e3)
        return format("%g", value);
    return value < 1e6 ? format("%gk", value / 1e3) : format("%gM", value / 1e6);
}

static void draw_axes(const canvas *on) {
    double left = on->x.low_px, right = on->x.high_px, bottom = on->y.low_px, top = on->y.high_px;
    for (size_t i = 0; i < on->x.tick_count; i++) {
        double x = to_pixels(&on->x, on->x.ticks[i]);
        draw_line(on->out, x, top, x, bottom, "stroke=\"" GRID "\"");
        draw_text(on->out, x, bottom + 18, "text-anchor=\"middle\" fill=\"" FAINT_INK "\"",
                  tick_text(&on->x, on->x.ticks[i]));
    }
    for (size_t i = 0; i < on->y.tick_count; i++) {
        double y = to_pixels(&on->y, on->y.ticks[i]);
        draw_line(on->out, left, y, right, y, "stroke=\"" GRID "\"");
        draw_text(on->out, left - 8, y + 4, "text-anchor=\"end\" fill=\"" FAINT_INK "\"",
                  tick_text(&on->y, on->y.ticks[i]));
    }
    draw_line(on->out, left, bottom, right, bottom, "stroke=\"" FAINT_INK "\"");
    draw_text(on->out, (left + right) / 2, bottom + 40, "text-anchor=\"middle\"", on->drawn->x.title);
    if (on->drawn->y.title)
        draw_text(on->out, -(top + bottom) / 2, MARGIN + 8,
                  "text-anchor=\"middle\" transform=\"rotate(-90)\"", on->drawn->y.title);
}

static void draw_roof(const canvas *on, const roof *over) {
    double start = fmax(on->x.low, on->y.low / over->slope);
    double ridge = fmin(fmax(over->level / over->slope, start), on->x.high);
    double level = to_pixels(&on->y, over->level);
    fprintf(on->out,
            "<path d=\"M%.1f %.1fL%.1f %.1fH%.1f\" fill=\"none\" stroke=\"%s\" stroke-dasharray=\"5 4\"/>\n",
            to_pixels(&on->x, start), to_pixels(&on->y, fmin(start * over->slope, over->level)),
            to_pixels(&on->x, ridge), level, on->x.high_px, over->faint ? FAINT_ROOF : INK);
    // No point lies to the left of a ridge, so the name goes there if there is room.
    double end = fmax(to_pixels(&on->x, ridge) - 8, on->x.low_px + text_width(over->name));
    if (!over->faint)
        draw_text(on->out, end, level - 4, "text-anchor=\"end\" font-size=\"12\" " HALO, over->name);
}

static void draw_points(const canvas *on, const series *line, const char *colour) {
    if (on->drawn->style == CHART_LINES) {
        fprintf(
            on->out,
            "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2.5\" stroke-linejoin=\"round\" points=\"",
            colour);
        FOR_EACH_ITEM (const point, at, *line)
            fprintf(on->out, "%.1f,%.1f ", to_pixels(&on->x, at->x), to_pixels(&on->y, at->y));
        fputs("\"/>\n", on->out);
    }
    FOR_EACH_ITEM (const point, at, *line)
        fprintf(on->out,
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\" fill=\"%s\" fill-opacity=\"0.9\" stroke=\"white\">"
                "<title>%s, %s: %s GFLOPS</title></circle>\n",
                to_pixels(&on->x, at->x), to_pixels(&on->y, at->y), colour, xml_text(line->name),
                xml_text(at->label), figure(at->y, 3));
}

static double group_height(const chart *drawn) {
    size_t lines = drawn->all_series.count;
    for (size_t i = 0; lines < 2 && i < drawn->categories.count; i++)
        lines += strlen(drawn->categories.items[i]) > LONGEST_LABEL;
    return (double)lines * BAR_HEIGHT + BAR_GROUP_GAP;
}

// Cases may differ only in their last key, so a long id takes two lines.
static void draw_category(FILE *out, double x, double y, const char *id) {
    const char *attributes = "text-anchor=\"end\" font-size=\"12\"";
    const char *rest = strlen(id) > LONGEST_LABEL ? memrchr(id, '/', LONGEST_LABEL) : NULL;
    if (rest)
        draw_text(out, x, y - BAR_HEIGHT / 2.0, attributes, format("%.*s", (int)(rest - id), id));
    draw_text(out, x, rest ? y + BAR_HEIGHT / 2.0 : y, attributes, shortened(rest ? rest : id));
}

static void draw_bars(const canvas *on) {
    const chart *drawn = on->drawn;
    double left = on->x.low_px, top = on->y.high_px, parity = to_pixels(&on->x, 1);
    double pitch = group_height(drawn), inset = (pitch - (double)drawn->all_series.count * BAR_HEIGHT) / 2;
    for (size_t i = 0; i < drawn->categories.count; i++)
        draw_category(on->out, left - 8, top + ((double)i + 0.5) * pitch + 4, drawn->categories.items[i]);
    draw_line(on->out, parity, top - 4, parity, on->y.low_px, "stroke=\"" INK "\" stroke-dasharray=\"4 3\"");
    for (size_t i = 0; i < drawn->all_series.count; i++) {
        const series *bars = &drawn->all_series.items[i];
        FOR_EACH_ITEM (const point, at, *bars) {
            double y = top + at->y * pitch + inset + (double)i * BAR_HEIGHT;
            double end = to_pixels(&on->x, at->x);
            fprintf(on->out,
                    "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" rx=\"2\" fill=\"%s\"/>\n", left,
                    y, end - left, BAR_HEIGHT - 1, colour_of(drawn, i));
            draw_text(on->out, end + 5, y + BAR_HEIGHT - 3, "font-size=\"11\" " HALO, as_ratio(at->x));
        }
    }
}

static void stretch(point *least, point *most, double x, double y) {
    *least = (point){.x = fmin(least->x, x), .y = fmin(least->y, y)};
    *most = (point){.x = fmax(most->x, x), .y = fmax(most->y, y)};
}

static canvas lay_out(FILE *out, const chart *drawn) {
    point least = {.x = NAN, .y = NAN}, most = least;
    for (size_t i = 0; i < drawn->all_series.count; i++)
        for (size_t j = 0; j < drawn->all_series.items[i].count; j++)
            stretch(&least, &most, drawn->all_series.items[i].items[j].x,
                    drawn->all_series.items[i].items[j].y);
    FOR_EACH_ITEM (const roof, over, drawn->roofs)
        stretch(&least, &most, over->level / over->slope, over->level);

    canvas made = {.out = out, .drawn = drawn};
    double top = draw_legend(NULL, drawn), left = MARGIN + AXIS_ROOM;
    if (drawn->style != CHART_BARS) {
        made.x = make_scale(drawn->x.log_base, least.x, most.x, left, WIDTH - MARGIN - 8);
        made.y = make_scale(drawn->y.log_base, least.y, most.y, top + PLOT_HEIGHT, top);
        return made;
    }
    for (size_t i = 0; i < drawn->categories.count; i++)
        left = fmax(left, MARGIN + text_width(drawn->categories.items[i]) + 8);
    made.x = make_scale(0, least.x, fmax(most.x, 1), left, WIDTH - MARGIN - BAR_LABEL_ROOM);
    made.y = (scale){.high_px = top, .low_px = top + (double)drawn->categories.count * group_height(drawn)};
    return made;
}

void draw_chart(FILE *out, const chart *drawn) {
    canvas on = lay_out(out, drawn);
    double height = on.y.low_px + AXIS_ROOM;
    fprintf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\" "
        "role=\"img\" "
        "aria-label=\"%s\" data-chart=\"%s\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" "
        "fill=\"" INK "\">\n<rect width=\"100%%\" height=\"100%%\" rx=\"8\" fill=\"white\"/>\n",
        WIDTH, height, WIDTH, height, xml_text(drawn->title), drawn->id);
    draw_text(out, MARGIN, 32, "font-size=\"18\" font-weight=\"bold\"", drawn->title);
    double size = 12 * fmin(1, LONGEST_SUBTITLE / (double)strlen(drawn->subtitle));
    draw_text(out, MARGIN, 52, format("font-size=\"%.3g\" fill=\"" FAINT_INK "\"", size), drawn->subtitle);
    draw_legend(out, drawn);
    draw_axes(&on);
    for (size_t i = drawn->roofs.count; i-- > 0;)
        draw_roof(&on, &drawn->roofs.items[i]);
    if (drawn->style == CHART_BARS)
        draw_bars(&on);
    // Last to first, so that the fastest lies on top.
    for (size_t i = drawn->all_series.count; drawn->style != CHART_BARS && i-- > 0;)
        draw_points(&on, &drawn->all_series.items[i], colour_of(drawn, i));
    fputs("</svg>\n", out);
}
