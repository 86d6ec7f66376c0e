// A chart as data: what is plotted, and nothing of how it is drawn.
#pragma once

#include "result.h"

#include <stdio.h>

#define TEST_RATIO_NOTE                                                                                      \
    "The test ratio is the largest error in an answer, measured in roundings: lower is more accurate."

typedef enum chart_style { CHART_LINES, CHART_DOTS, CHART_BARS } chart_style;

// A bar's length is x, and y is the index of its category.
typedef struct point {
    double x, y;
    const char *label;
} point;

typedef struct series {
    const char *name;
    bool peer;
    size_t colour; // From MOST_VARIANTS on, a grey.
    point *items;
    size_t count;
} series;

// A roof rises as `slope` times x until it reaches `level`.
typedef struct roof {
    const char *name;
    double slope, level;
    bool faint; // And without its name: it belongs to a device other than the first.
} roof;

typedef struct chart_axis {
    const char *title;
    double log_base; // Zero for a linear axis from zero.
} chart_axis;

typedef struct chart {
    const char *id; // Such as "speedup/gemm/f32".
    const char *family, *title, *subtitle;
    const char *note; // What its terms mean, or NULL.
    chart_style style;
    chart_axis x, y;
    string_list categories; // Bars are ratios, one group for each of these.
    struct {
        series *items;
        size_t count;
    } all_series;
    struct {
        roof *items;
        size_t count;
    } roofs;
} chart;

typedef struct chart_list {
    chart *items;
    size_t count;
} chart_list;

// A chart has more than the usual number of series only for variants that changed, win a case or come from
// a plug-in.
enum { USUAL_SERIES = 8, MOST_VARIANTS = 24, USUAL_PEERS = 4 };

// Every chart for which the results have data: each kind, for each operation and precision. If `pooled`,
// different suites from one device, method and commit are drawn as one result.
chart_list make_charts(const result *results, size_t count, bool pooled);

// The id of every chart that some results could have.
string_list all_chart_ids(void);

// A whole <svg> element that needs no style sheet.
void draw_chart(FILE *out, const chart *drawn);
// The same for a phone, with the class "narrow".
void draw_narrow_chart(FILE *out, const chart *drawn);
