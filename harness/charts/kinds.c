// The table of chart kinds, and what each plots.
#include "bar_choice.h"
#include "config/keys.h"
#include "precision.h"
#include "results/query.h"
#include "roofline.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Beyond this a chart is no longer readable.
enum { MOST_POINTS = 1000 };

// A ragged size is set against a multiple of a power of two in this range that lies within this share of it.
enum { WIDEST_TILE = 128, NARROWEST_TILE = 16 };
static const double neighbourhood = 0.07;

// A test ratio of zero has no place on a logarithmic axis.
static const double smallest_ratio_drawn = 0.01;

// ---- Where a row goes. A coordinate that is NaN leaves it out. ----

typedef struct sample {
    const track *line;
    const result_row *row;
    const char *line_keys; // Of the cases that a chart of lines joins.
} sample;

static point place_speedup(const sample *at) { return (point){.x = at->row->peer ? NAN : at->row->speedup}; }

static point place_between_results(const sample *at) {
    const result_row *before = lookup_find(&at->line->base->by_case, at->row->test->id);
    return (point){.x = before ? before->outcome.time_us / at->row->outcome.time_us : NAN};
}

// The case with its sizes rounded to the tile and no gaps in memory, or NULL if that is not nearby.
static const char *aligned_id(const test_case *ragged, int tile) {
    test_case aligned = *ragged;
    for (key_id key = KEY_M; key <= KEY_K; key++) {
        int64_t size = get_key(ragged, key).whole, rounded = (size + tile / 2) / tile * tile;
        if (fabs((double)(rounded - size)) <= neighbourhood * (double)size)
            set_key(&aligned, key, (key_value){.whole = rounded});
    }
    if (aligned.problem.m == ragged->problem.m && aligned.problem.n == ragged->problem.n &&
        aligned.problem.k == ragged->problem.k)
        return NULL;
    for (int i = 0; i < operations[aligned.problem.op].operands; i++) {
        set_key(&aligned, KEY_LDA + i,
                (key_value){.whole = tight_leading_dimension(&aligned.problem, (operand)i)});
        if (get_key(ragged, KEY_STRIDE_A + i).whole != 0)
            set_key(&aligned, KEY_STRIDE_A + i,
                    (key_value){.whole = usual_stride(&aligned.problem, (operand)i)});
    }
    return case_id(&aligned);
}

static point place_ragged(const sample *at) {
    const tilemark_problem *problem = &at->row->test->problem;
    bool ragged = problem->m % NARROWEST_TILE || problem->n % NARROWEST_TILE || problem->k % NARROWEST_TILE;
    for (int tile = WIDEST_TILE; ragged && tile >= NARROWEST_TILE; tile /= 2) {
        const char *id = aligned_id(at->row->test, tile);
        const result_row *aligned = id ? lookup_find(&at->line->by_case, id) : NULL;
        if (aligned)
            return (point){.x = at->row->outcome.gflops / aligned->outcome.gflops};
    }
    return (point){.x = NAN};
}

static bool is_square(const tilemark_problem *problem) {
    return problem->m == problem->n && (!key_applies(KEY_K, problem->op) || problem->k == problem->m);
}

static const char *keys_beyond_sizes(const result_row *row) { return strchrnul(short_id(row->test), '/'); }

// A ragged size beside an aligned one would put a kink in a line, and has a chart of its own.
static bool belongs_on_a_line(const sample *at) {
    return is_square(&at->row->test->problem) && isnan(place_ragged(at).x);
}

// A line joins square cases that differ only in size. These are the other keys of the longest such line.
static const char *keys_of_longest_line(const family *of) {
    const char *keys = "";
    size_t longest = 0;
    for (size_t i = 0; i < of->count; i++) {
        lookup lengths = {0};
        for (size_t j = 0; j < of->items[i]->count; j++) {
            const result_row *row = of->items[i]->items[j];
            if (!belongs_on_a_line(&(sample){.line = of->items[i], .row = row}))
                continue;
            void **slot = lookup_slot(&lengths, keys_beyond_sizes(row));
            size_t *length = *slot = *slot ? *slot : allocate(1, sizeof *length);
            if (++*length > longest) {
                longest = *length;
                keys = keys_beyond_sizes(row);
            }
        }
    }
    return keys;
}

static point place_by_size(const sample *at) {
    bool drawn = strcmp(keys_beyond_sizes(at->row), at->line_keys) == 0 && belongs_on_a_line(at);
    return (point){.x = drawn ? (double)at->row->test->problem.m : NAN, .y = at->row->outcome.gflops};
}

static point place_by_error(const sample *at) {
    return (point){.x = fmax(at->row->outcome.error_ratio, smallest_ratio_drawn),
                   .y = at->row->outcome.gflops};
}

static point place_on_roofline(const sample *at) {
    return (point){.x = flops_per_byte(&at->row->test->problem), .y = at->row->outcome.gflops};
}

static void name_peer(const family *of, chart *made) {
    made->title = format("%s %s", made->title, ran_on_host(of->items[0]->from) ? "OpenBLAS" : "cuBLAS");
}

static void name_bases(const family *of, chart *made) {
    string_list bases = {0};
    for (size_t i = 0; i < of->compared.count; i++)
        if (!contains(bases, of->compared.items[i]->base->source))
            APPEND(bases, of->compared.items[i]->base->source);
    made->title = format("%s %s", made->title, join(bases, " or else "));
}

// ---- The table ----

// clang-format off
static const struct chart_kind {
    const char *name, *title;
    chart_style style;
    point (*place)(const sample *at);
    chart_axis x, y;
    void (*annotate)(const family *of, chart *made); // May be NULL.
    bool is_between_results;
    const char *note;
} kinds[] = {
    {"size", "throughput against size", CHART_LINES, place_by_size,
     .x = {"size of the square problem", 2}, .y = {"GFLOPS", 0}},
    {"speedup", "speed-up over", CHART_BARS, place_speedup,
     .x = {"speed-up", 0}, .annotate = name_peer},
    {"devices", "speed over", CHART_BARS, place_between_results,
     .x = {"ratio of speeds", 0}, .annotate = name_bases, .is_between_results = true},
    {"error", "speed against error", CHART_DOTS, place_by_error,
     .x = {"test ratio (lower is more accurate)", 10}, .y = {"GFLOPS", 10}, .note = TEST_RATIO_NOTE},
    {"roofline", "roofline", CHART_DOTS, place_on_roofline,
     .x = {"flops per byte of operands", 10}, .y = {"GFLOPS", 10}, .annotate = add_roofs},
    {"ragged", "the cost of ragged sizes", CHART_BARS, place_ragged,
     .x = {"GFLOPS over that of the nearest aligned size", 0}},
};
// clang-format on

static int by_x(const void *left, const void *right) {
    const point *a = left, *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

static series make_series(const struct chart_kind *kind, sample at) {
    series all = {.name = at.line->name, .peer = at.line->items[0]->peer, .colour = at.line->colour};
    for (size_t i = 0; i < at.line->count; i++) {
        at.row = at.line->items[i];
        point placed = kind->place(&at);
        placed.label = short_id(at.row->test);
        if (isnormal(placed.x))
            APPEND(all, placed);
    }
    if (all.count && kind->style == CHART_LINES)
        qsort(all.items, all.count, sizeof(point), by_x);
    size_t stride = kind->style == CHART_BARS ? 1 : all.count / MOST_POINTS + 1;
    all.count = (all.count + stride - 1) / stride;
    for (size_t i = 0; i < all.count; i++)
        all.items[i] = all.items[i * stride];
    return all;
}

static chart make_chart(const struct chart_kind *kind, const family *of) {
    chart made = {.id = format("%s/%s", kind->name, of->id),
                  .title = format("%s: %s", of->name, kind->title),
                  .family = of->name,
                  .subtitle = of->where,
                  .note = kind->note,
                  .style = kind->style,
                  .x = kind->x,
                  .y = kind->y};
    const char *line_keys = kind->style == CHART_LINES ? keys_of_longest_line(of) : "";
    if (*line_keys)
        made.subtitle = format("%s; %s", made.subtitle, join(split(line_keys + 1, "/"), ", "));
    const track_list tracks =
        kind->is_between_results ? of->compared : (track_list){of->items, of->count, of->left_out};
    size_t longest = 0;
    for (size_t i = 0; i < tracks.count; i++) {
        series drawn = make_series(kind, (sample){.line = tracks.items[i], .line_keys = line_keys});
        if (drawn.count)
            APPEND(made.all_series, drawn);
        longest = drawn.count > longest ? drawn.count : longest;
    }
    if (kind->style == CHART_LINES && longest < 2)
        made.all_series.count = 0;
    if (kind->style == CHART_BARS && longest)
        choose_bars(&made, kind->is_between_results);
    if (kind->annotate)
        kind->annotate(of, &made);
    if (tracks.left_out)
        made.subtitle =
            format("%s; %zu of %zu series: %s", made.subtitle, tracks.count, tracks.count + tracks.left_out,
                   kind->is_between_results ? "those that changed most"
                   : of->compared.count     ? "those that changed most, winners, plug-ins, then the fastest"
                                            : "winners, plug-ins, then the fastest");
    return made;
}

string_list all_chart_ids(void) {
    string_list ids = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (int op = 0; op < operation_count; op++)
            for (int type = 0; type < precision_count; type++)
                APPEND(ids, format("%s/%s/%s", kinds[i].name, operations[op].name, precisions[type].name));
    return ids;
}

chart_list make_charts(const result *results, size_t count, bool pooled) {
    family_list families = find_families(results, count, pooled);
    chart_list charts = {0};
    for (size_t i = 0; i < families.count; i++)
        for (size_t j = 0; j < COUNT_OF(kinds); j++) {
            chart made = make_chart(&kinds[j], &families.items[i]);
            if (made.all_series.count)
                APPEND(charts, made);
        }
    return charts;
}
