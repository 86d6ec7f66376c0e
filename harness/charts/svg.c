// Draws a chart as SVG: its headings, its legend, its axes and its roofs.
#include "bars.h"
#include "marks.h"

#include "support/memory.h"
#include "support/xml.h"

#include <math.h>

// Pixels.
enum { WIDTH = 760, NARROW_WIDTH = 380, PLOT_HEIGHT = 340, NARROW_PLOT_HEIGHT = 260, AXIS_ROOM = 56 };
enum { TITLE_SIZE = 18, TEXT_SIZE = 13, SMALL_SIZE = 12, LINE_HEIGHT = 20, KEY_ROOM = 17, LEGEND_GAP = 19 };

#define FAINT_ROOF "#b0bac5"

// Like the next two, it starts below `y` and returns where it ends. With no stream it only measures.
static double draw_paragraph(const canvas *on, double y, int size, const char *attributes, const char *text) {
    const string_list lines = lines_within(text, size, on->width - 2 * MARGIN);
    FOR_EACH_ITEM (const char *, line, lines) {
        y += size + 4;
        if (on->out)
            draw_text(on->out, MARGIN, y, format("font-size=\"%d\" %s", size, attributes), *line);
    }
    return y;
}

// Names that differ only at their ends must stay different, so a long one wraps and is never cut.
static double draw_legend(const canvas *on, double y) {
    double x = on->width;
    for (size_t i = 0; i < on->drawn->all_series.count; i++) {
        const char *name = on->drawn->all_series.items[i].name;
        const string_list lines = lines_within(name, TEXT_SIZE, on->width - 2 * MARGIN - KEY_ROOM);
        const double width = KEY_ROOM + text_width(name, TEXT_SIZE);
        if (x + width > on->width - MARGIN) {
            x = MARGIN;
            y += LINE_HEIGHT;
        }
        if (on->out)
            fprintf(on->out,
                    "<rect x=\"%.1f\" y=\"%.1f\" width=\"12\" height=\"12\" rx=\"3\" fill=\"%s\"/>\n", x,
                    y - 11, colour_of(on->drawn, i));
        for (size_t j = 0; j < lines.count; j++) {
            y += j ? LINE_HEIGHT : 0;
            if (on->out)
                draw_text(on->out, x + KEY_ROOM, y, "", lines.items[j]);
        }
        x += width + LEGEND_GAP;
    }
    return y;
}

static double draw_head(const canvas *on, double y) {
    y = draw_paragraph(on, y, TITLE_SIZE, "font-weight=\"bold\"", on->drawn->title);
    y = draw_paragraph(on, y + 4, SMALL_SIZE, "fill=\"" FAINT_INK "\"", on->drawn->subtitle);
    if (on->drawn->note)
        y = draw_paragraph(on, y, SMALL_SIZE, "fill=\"" FAINT_INK "\"", on->drawn->note);
    return draw_legend(on, y + 4) + LINE_HEIGHT;
}

static void draw_axes(const canvas *on) {
    const double left = on->x.low_px, right = on->x.high_px, bottom = on->y.low_px, top = on->y.high_px;
    double free_from = 0; // A tick has no value where that would run into the one before.
    for (size_t i = 0; i < on->x.tick_count; i++) {
        const char *value = tick_text(&on->x, on->x.ticks[i]);
        const double x = to_pixels(&on->x, on->x.ticks[i]), reach = text_width(value, TEXT_SIZE) / 2 + 3;
        draw_line(on->out, x, top, x, bottom, "stroke=\"" GRID "\"");
        if (x - reach < free_from || x + reach > on->width)
            continue;
        draw_text(on->out, x, bottom + 18, "text-anchor=\"middle\" fill=\"" FAINT_INK "\"", value);
        free_from = x + reach;
    }
    draw_levels(on->out, &on->x, &on->y);
    draw_line(on->out, left, bottom, right, bottom, "stroke=\"" FAINT_INK "\"");
    draw_text(on->out, (left + right) / 2, bottom + 40, "text-anchor=\"middle\"", on->drawn->x.title);
    if (on->drawn->y.title)
        draw_text(on->out, -(top + bottom) / 2, MARGIN + 6,
                  "text-anchor=\"middle\" transform=\"rotate(-90)\"", on->drawn->y.title);
}

static double ridge_of(const canvas *on, const roof *over) {
    return fmin(fmax(over->level, fmax(on->x.low * over->slope, on->y.low)) / over->slope, on->x.high);
}

static void draw_roof(const canvas *on, const roof *over) {
    const double start = fmax(on->x.low, on->y.low / over->slope);
    fprintf(
        on->out,
        "<path d=\"M%.1f %.1fL%.1f %.1fH%.1f\" fill=\"none\" stroke=\"%s\" stroke-dasharray=\"5 4\"%s/>\n",
        to_pixels(&on->x, start), to_pixels(&on->y, fmin(start * over->slope, over->level)),
        to_pixels(&on->x, ridge_of(on, over)), to_pixels(&on->y, over->level), on->x.high_px,
        over->faint ? FAINT_ROOF : INK, over->faint ? " stroke-width=\"3\"" : "");
}

// No point lies to the left of a ridge, so a name goes there if there is room. Roofs that lie close together
// have their names one below the other.
static void name_roofs(const canvas *on) {
    bool *named = allocate(on->drawn->roofs.count, sizeof *named);
    for (double free_from = 0;;) {
        const roof *highest = NULL;
        FOR_EACH_ITEM (const roof, over, on->drawn->roofs)
            if (!over->faint && !named[over - on->drawn->roofs.items] &&
                (!highest || over->level > highest->level))
                highest = over;
        if (!highest)
            return;
        named[highest - on->drawn->roofs.items] = true;
        const double end = fmax(to_pixels(&on->x, ridge_of(on, highest)) - 8,
                                on->x.low_px + text_width(highest->name, SMALL_SIZE));
        const double y = fmax(to_pixels(&on->y, highest->level) - 4, free_from);
        draw_text(on->out, end, y, "text-anchor=\"end\" font-size=\"12\" " HALO, highest->name);
        free_from = y + SMALL_SIZE + 2;
    }
}

static void stretch(point *least, point *most, double x, double y) {
    *least = (point){.x = fmin(least->x, x), .y = fmin(least->y, y)};
    *most = (point){.x = fmax(most->x, x), .y = fmax(most->y, y)};
}

static canvas lay_out(const chart *drawn, bool is_narrow) {
    point least = {.x = NAN, .y = NAN}, most = least;
    FOR_EACH_ITEM (const series, line, drawn->all_series)
        FOR_EACH_ITEM (const point, at, *line)
            stretch(&least, &most, at->x, at->y);
    FOR_EACH_ITEM (const roof, over, drawn->roofs)
        stretch(&least, &most, over->level / over->slope, over->level);

    canvas made = {.drawn = drawn, .is_narrow = is_narrow, .width = is_narrow ? NARROW_WIDTH : WIDTH};
    const double top = draw_head(&made, MARGIN / 2.0);
    if (drawn->style == CHART_BARS) {
        lay_out_bars(&made, top, most.x);
        return made;
    }
    made.x = make_scale(drawn->x.log_base, least.x, most.x, MARGIN + AXIS_ROOM, made.width - MARGIN - 8);
    made.y = make_scale(drawn->y.log_base, least.y, most.y,
                        top + (is_narrow ? NARROW_PLOT_HEIGHT : PLOT_HEIGHT), top);
    return made;
}

static void draw(FILE *out, const chart *drawn, bool is_narrow) {
    const void *mark = memory_mark();
    canvas on = lay_out(drawn, is_narrow);
    on.out = out;
    const double height = on.y.low_px + AXIS_ROOM;
    fprintf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "role=\"img\" aria-label=\"%s\" %s " FONT " font-size=\"%d\" fill=\"" INK "\">\n"
        "<rect width=\"100%%\" height=\"100%%\" rx=\"8\" fill=\"white\"/>\n",
        on.width, height, on.width, height, xml_text(drawn->title),
        is_narrow ? "class=\"narrow\"" : format("data-chart=\"%s\"", drawn->id), TEXT_SIZE);
    draw_head(&on, MARGIN / 2.0);
    draw_axes(&on);
    for (size_t i = drawn->roofs.count; i-- > 0;)
        draw_roof(&on, &drawn->roofs.items[i]);
    if (drawn->style == CHART_BARS)
        draw_bars(&on);
    else
        draw_marks(&on);
    name_roofs(&on);
    fputs("</svg>\n", out);
    release_memory_since(mark);
}

void draw_chart(FILE *out, const chart *drawn) { draw(out, drawn, false); }

void draw_narrow_chart(FILE *out, const chart *drawn) { draw(out, drawn, true); }
