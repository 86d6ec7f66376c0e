// Draws the bars of a chart, in a group for each case. A narrow chart has each case's id above its group.
#include "bars.h"

#include "support/figures.h"
#include "support/memory.h"
#include "support/wrap.h"

#include <math.h>

// Pixels.
enum { BAR_HEIGHT = 13, GROUP_GAP = 6, RATIO_ROOM = 44, ID_SIZE = 12 };

// Cases may differ only in their last key, so a long id takes several lines.
static string_list id_lines(const canvas *on, size_t category) {
    return wrap_text(on->drawn->categories.items[category], LONGEST_LABEL);
}

static size_t bar_count(const chart *drawn, size_t category) {
    size_t count = 0;
    FOR_EACH_ITEM (const series, bars, drawn->all_series)
        FOR_EACH_ITEM (const point, at, *bars)
            count += (size_t)at->y == category;
    return count;
}

static double group_height(const canvas *on, size_t category) {
    const double bars = (double)bar_count(on->drawn, category), lines = (double)id_lines(on, category).count;
    return (on->is_narrow ? bars + lines : fmax(bars, lines)) * BAR_HEIGHT + GROUP_GAP;
}

void lay_out_bars(canvas *on, double top, double longest) {
    double left = MARGIN, bottom = top;
    for (size_t i = 0; i < on->drawn->categories.count; i++) {
        const string_list lines = id_lines(on, i);
        for (size_t j = 0; !on->is_narrow && j < lines.count; j++)
            left = fmax(left, MARGIN + text_width(lines.items[j], ID_SIZE) + 8);
        bottom += group_height(on, i);
    }
    on->x = make_scale(0, 0, fmax(longest, 1), left, on->width - MARGIN - RATIO_ROOM);
    on->y = (scale){.high_px = top, .low_px = bottom};
}

static void draw_bar(const canvas *on, size_t series_index, double ratio, double y) {
    const double left = on->x.low_px, end = to_pixels(&on->x, ratio);
    fprintf(on->out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" rx=\"2\" fill=\"%s\"/>\n",
            left, y, end - left, BAR_HEIGHT - 1, colour_of(on->drawn, series_index));
    draw_text(on->out, end + 5, y + BAR_HEIGHT - 3, "font-size=\"11\" " HALO, as_ratio(ratio));
}

static void draw_group(const canvas *on, size_t category, double top) {
    const chart *drawn = on->drawn;
    const string_list lines = id_lines(on, category);
    const double height = group_height(on, category), id_height = (double)lines.count * BAR_HEIGHT;
    double y = top + (on->is_narrow ? GROUP_GAP - 2 : height - id_height) / 2;
    FOR_EACH_ITEM (const char *, line, lines) {
        y += BAR_HEIGHT;
        draw_text(on->out, on->x.low_px + (on->is_narrow ? 0 : -8), y - 3,
                  format("font-size=\"%d\" %s", ID_SIZE, on->is_narrow ? HALO : "text-anchor=\"end\""),
                  *line);
    }
    if (!on->is_narrow)
        y = top + (height - (double)bar_count(drawn, category) * BAR_HEIGHT) / 2;
    for (size_t i = 0; i < drawn->all_series.count; i++)
        FOR_EACH_ITEM (const point, at, drawn->all_series.items[i])
            if ((size_t)at->y == category) {
                draw_bar(on, i, at->x, y);
                y += BAR_HEIGHT;
            }
}

void draw_bars(const canvas *on) {
    const double parity = to_pixels(&on->x, 1);
    double top = on->y.high_px;
    draw_line(on->out, parity, top - 4, parity, on->y.low_px, "stroke=\"" INK "\" stroke-dasharray=\"4 3\"");
    for (size_t i = 0; i < on->drawn->categories.count; i++) {
        draw_group(on, i, top);
        top += group_height(on, i);
    }
}
