// Draws the lines and dots of a chart, so that none is hidden under another. Lines that run together take
// turns in stripes, and a dot under another is larger. Series go from last to first, so the fastest is on
// top.
#include "marks.h"

#include "support/figures.h"
#include "support/memory.h"
#include "support/xml.h"

#include <math.h>

// Pixels.
static const double line_width = 2.5, dot_radius = 4, ring_width = 2;
enum { STRIPE_WIDTH = 7, DOT_OVERLAP = 2, MOST_RINGS = 3 };

static point in_pixels(const canvas *on, const point *at) {
    return (point){.x = to_pixels(&on->x, at->x), .y = to_pixels(&on->y, at->y)};
}

// ---- Lines ----

static void draw_polyline(const canvas *on, size_t index) {
    fprintf(on->out,
            "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" stroke-linejoin=\"round\" points=\"",
            colour_of(on->drawn, index), line_width);
    FOR_EACH_ITEM (const point, at, on->drawn->all_series.items[index])
        fprintf(on->out, "%.1f,%.1f ", in_pixels(on, at).x, in_pixels(on, at).y);
    fputs("\"/>\n", on->out);
}

// Where the line passes that column of pixels, or NaN.
static double height_at(const canvas *on, const series *line, double x) {
    for (size_t i = 1; i < line->count; i++) {
        const point from = in_pixels(on, &line->items[i - 1]), to = in_pixels(on, &line->items[i]);
        if (x >= from.x && x <= to.x)
            return from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x);
    }
    return NAN;
}

// Where each line enters and leaves a stripe.
typedef struct crossing {
    double enters, leaves;
} crossing;

static bool run_together(crossing a, crossing b) {
    const double reach = line_width * hypot(1, (a.leaves - a.enters) / STRIPE_WIDTH);
    return fabs(a.enters + a.leaves - b.enters - b.leaves) / 2 < reach;
}

static void draw_stripes(const canvas *on) {
    const size_t count = on->drawn->all_series.count;
    crossing *lines = allocate(count, sizeof *lines);
    const size_t stripes = (size_t)((on->x.high_px - on->x.low_px) / STRIPE_WIDTH);
    for (size_t stripe = 0; stripe < stripes; stripe++) {
        const double x = on->x.low_px + (double)stripe * STRIPE_WIDTH;
        for (size_t i = 0; i < count; i++) {
            const series *line = &on->drawn->all_series.items[i];
            lines[i] = (crossing){height_at(on, line, x), height_at(on, line, x + STRIPE_WIDTH)};
        }
        for (size_t i = 0; i < count; i++) {
            size_t together = 0, turn = 0;
            for (size_t j = 0; j < count; j++) {
                together += run_together(lines[i], lines[j]);
                turn += j < i && run_together(lines[i], lines[j]);
            }
            if (turn > 0 && stripe % together == turn)
                draw_line(on->out, x, lines[i].enters, x + STRIPE_WIDTH, lines[i].leaves,
                          format("stroke=\"%s\" stroke-width=\"%g\"", colour_of(on->drawn, i), line_width));
        }
    }
}

// ---- Dots ----

// For each pixel, how many series have a dot at or beside it so far.
typedef struct pile_map {
    unsigned char *depths;
    long width, height;
} pile_map;

static unsigned char *pile_at(const pile_map *map, point at, long across, long down) {
    const double x = fmin(fmax(round(at.x) + (double)across, 0), (double)map->width - 1);
    const double y = fmin(fmax(round(at.y) + (double)down, 0), (double)map->height - 1);
    return &map->depths[(long)y * map->width + (long)x];
}

// Returns how many dots of earlier series lie on each of this one's, and adds its own to the map.
static unsigned char *add_to_piles(const canvas *on, const series *dots, const pile_map *map) {
    unsigned char *rings = allocate(dots->count, 1);
    for (size_t i = 0; i < dots->count; i++)
        rings[i] = *pile_at(map, in_pixels(on, &dots->items[i]), 0, 0);
    for (size_t i = 0; i < dots->count; i++)
        for (long across = -DOT_OVERLAP; across <= DOT_OVERLAP; across++)
            for (long down = -DOT_OVERLAP; down <= DOT_OVERLAP; down++) {
                unsigned char *depth = pile_at(map, in_pixels(on, &dots->items[i]), across, down);
                if (*depth <= rings[i])
                    *depth = rings[i] < MOST_RINGS ? rings[i] + 1 : MOST_RINGS;
            }
    return rings;
}

static void draw_dots(const canvas *on, size_t index, const unsigned char *rings) {
    const series *dots = &on->drawn->all_series.items[index];
    fprintf(on->out, "<g fill=\"%s\" stroke=\"white\" stroke-width=\"0.6\">\n", colour_of(on->drawn, index));
    for (size_t i = 0; i < dots->count; i++) {
        const point *at = &dots->items[i];
        const double radius = (dot_radius + ring_width * rings[i]) * (on->is_narrow ? 0.7 : 1);
        fprintf(on->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\"", in_pixels(on, at).x, in_pixels(on, at).y,
                radius);
        if (on->is_narrow) // A phone has no pointer to hover with.
            fputs("/>\n", on->out);
        else
            fprintf(on->out, "><title>%s, %s: %s GFLOPS</title></circle>\n", xml_text(dots->name),
                    xml_text(at->label), figure(at->y, 3));
    }
    fputs("</g>\n", on->out);
}

void draw_marks(const canvas *on) {
    const size_t count = on->drawn->all_series.count;
    if (on->drawn->style == CHART_LINES) {
        for (size_t i = count; i-- > 0;)
            draw_polyline(on, i);
        draw_stripes(on);
    }
    pile_map map = {.width = (long)on->width, .height = (long)on->y.low_px + 1};
    map.depths = allocate((size_t)map.height, (size_t)map.width);
    unsigned char **rings = allocate(count, sizeof *rings);
    for (size_t i = 0; i < count; i++)
        rings[i] = add_to_piles(on, &on->drawn->all_series.items[i], &map);
    for (size_t i = count; i-- > 0;)
        draw_dots(on, i, rings[i]);
}
