// Draws one row's history as SVG: its readings as dots, its levels as lines, and its failures as red marks.
#include "history_chart.h"

#include "canvas.h"
#include "support/memory.h"
#include "support/text.h"
#include "support/xml.h"

#include <math.h>

// Pixels.
enum { WIDTH = 360, LEFT = 52, RIGHT = WIDTH - 8, HEADING_ROOM = 26, SPEED_HEIGHT = 110, ERROR_HEIGHT = 56 };
enum { FAILURES_ROOM = 20, DATES_ROOM = 22, MANY_READINGS = 100 };

// An axis reaches at least this share beyond the values, so that a steady row looks steady.
static const double speed_margin = 0.02, error_margin = 0.1;

#define DOT "#56b4e9"
#define LEVEL "#003f62"
#define STEP "#e69f00"
#define FAILURE "#c81e1e"

typedef struct panel {
    const char *title;
    double (*value)(const reading *of);
    level_list levels;
    double height, margin;
} panel;

static double speed_in(const reading *of) { return of->gflops; }
static double error_in(const reading *of) { return of->error_ratio; }

static double place_of(const scale *x, const reading *of) { return to_pixels(x, (double)of->from->position); }

// One path of strokes with no length. A long history would put many on one spot, and there it gets one.
static void draw_dots(FILE *out, const row_history *row, const panel *of, const scale *x, const scale *y) {
    const int size = row->count > MANY_READINGS ? 3 : 5;
    bool taken[SPEED_HEIGHT + 1] = {false};
    long column = -1;
    fprintf(out, "<path stroke=\"" DOT "\" stroke-width=\"%d\" stroke-linecap=\"round\" d=\"", size);
    FOR_EACH_ITEM (const reading, read, *row) {
        if (isnan(of->value(read)))
            continue;
        const long across = lround(place_of(x, read));
        const long down = lround(fmin(fmax(to_pixels(y, of->value(read)) - y->high_px, 0), of->height));
        for (size_t i = 0; across / 2 != column && i < COUNT_OF(taken); i++)
            taken[i] = false;
        column = across / 2;
        if (!taken[down / 2])
            fprintf(out, "M%ld %ldh0", across, (long)y->high_px + down);
        taken[down / 2] = true;
    }
    fputs("\"/>\n", out);
}

static void draw_steps(FILE *out, const row_history *row, const panel *of, const scale *x, const scale *y) {
    FOR_EACH_ITEM (const level, next, of->levels) {
        const bool is_last = next + 1 == of->levels.items + of->levels.count;
        const double from = place_of(x, &row->items[next->first]), height = to_pixels(y, next->value);
        if (next > of->levels.items)
            draw_line(out, from, y->high_px, from, y->low_px,
                      next->confirmed ? "stroke=\"" STEP "\""
                                      : "stroke=\"" STEP "\" stroke-dasharray=\"3 3\"");
        draw_line(out, from, height, place_of(x, &row->items[is_last ? row->count - 1 : next[1].first]),
                  height, "stroke=\"" LEVEL "\" stroke-width=\"1.5\" stroke-linecap=\"round\"");
    }
}

static double room_for(const panel *of) { return of->levels.count ? HEADING_ROOM + of->height : 0; }

static void draw_panel(FILE *out, const row_history *row, const panel *of, const scale *x, double top) {
    double least = NAN, most = NAN;
    FOR_EACH_ITEM (const reading, read, *row) {
        least = fmin(least, of->value(read));
        most = fmax(most, of->value(read));
    }
    FOR_EACH_ITEM (const level, next, of->levels)
        most = fmax(most, next->value);
    const scale y = make_close_scale(least * (1 - of->margin), most * (1 + of->margin), top + room_for(of),
                                     top + HEADING_ROOM);
    draw_text(out, LEFT, top + HEADING_ROOM - 8, "font-weight=\"bold\"", of->title);
    draw_levels(out, x, &y);
    draw_dots(out, row, of, x, &y);
    draw_steps(out, row, of, x, &y);
}

static bool has_failed(const row_history *row) {
    FOR_EACH_ITEM (const reading, read, *row)
        if (read->status != ROW_PASS)
            return true;
    return false;
}

static void draw_failures(FILE *out, const row_history *row, const scale *x, double top) {
    draw_text(out, LEFT - 6, top + FAILURES_ROOM - 2, "text-anchor=\"end\" fill=\"" FAILURE "\"", "failed");
    fputs("<path stroke=\"" FAILURE "\" stroke-width=\"3\" d=\"", out);
    FOR_EACH_ITEM (const reading, read, *row)
        if (read->status != ROW_PASS)
            fprintf(out, "M%.0f %.0fv-10", place_of(x, read), top + FAILURES_ROOM - 1);
    fputs("\"/>\n", out);
}

static void draw_dates(FILE *out, const timeline *line, double y) {
    draw_text(out, LEFT, y, "fill=\"" FAINT_INK "\"", format("%.10s", line->items[0]->head.started));
    draw_text(out, (LEFT + RIGHT) / 2.0, y, "text-anchor=\"middle\" fill=\"" FAINT_INK "\"",
              counted(line->count, "result"));
    draw_text(out, RIGHT, y, "text-anchor=\"end\" fill=\"" FAINT_INK "\"",
              format("%.10s", line->items[line->count - 1]->head.started));
}

void draw_history(FILE *out, const row_trend *drawn) {
    const row_history *row = drawn->row;
    const panel panels[] = {{"GFLOPS", speed_in, drawn->speed, SPEED_HEIGHT, speed_margin},
                            {"test ratio", error_in, drawn->error, ERROR_HEIGHT, error_margin}};
    const scale x = {.low = -0.5, .high = (double)row->line->count - 0.5, .low_px = LEFT, .high_px = RIGHT};
    const double height =
        room_for(&panels[0]) + room_for(&panels[1]) + (has_failed(row) ? FAILURES_ROOM : 0) + DATES_ROOM;
    fprintf(out,
            "<svg viewBox=\"0 0 %d %.0f\" role=\"img\" aria-label=\"%s on %s\" " FONT
            " font-size=\"12\" fill=\"" INK "\">\n",
            WIDTH, height, xml_text(row->variant), xml_text(row->case_id));
    double top = 0;
    for (size_t i = 0; i < COUNT_OF(panels); top += room_for(&panels[i++]))
        if (panels[i].levels.count)
            draw_panel(out, row, &panels[i], &x, top);
    if (has_failed(row))
        draw_failures(out, row, &x, top);
    draw_dates(out, row->line, height - 4);
    fputs("</svg>\n", out);
}
