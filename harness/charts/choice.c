// What a chart keeps when it cannot hold everything.
#include "choice.h"

#include "results/query.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Beyond these a chart is no longer readable.
enum { MOST_BARS = 72, MOST_STANDOUTS = 12 };

// A series has changed if its speed on some case differs from an earlier result's by this factor.
static const double notable_change = 1.05;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// ---- Series ----

static int fastest_first_peers_last(const void *left, const void *right) {
    const track *a = *(track *const *)left, *b = *(track *const *)right;
    if (a->items[0]->peer != b->items[0]->peer)
        return a->items[0]->peer ? 1 : -1;
    return (a->best_gflops < b->best_gflops) - (a->best_gflops > b->best_gflops);
}

// Results keep their order, so that each has the same colour in every family's charts.
static int by_result_peers_last(const void *left, const void *right) {
    const track *a = *(track *const *)left, *b = *(track *const *)right;
    if (a->from == b->from || a->items[0]->peer != b->items[0]->peer)
        return fastest_first_peers_last(left, right);
    return a->from < b->from ? -1 : 1;
}

static bool is_peer(const track *line) { return line->items[0]->peer; }

// A track wins a case where no other variant of its result is faster. Peers do not compete.
static void count_wins(family *of) {
    lookup fastest = {0};
    for (size_t first = 0, end = 0; first < of->count; first = end, fastest = (lookup){0}) {
        while (end < of->count && of->items[end]->from == of->items[first]->from)
            end++;
        for (size_t i = first; i < end; i++)
            FOR_EACH_ITEM (const result_row *, row, *of->items[i]) {
                void **slot = lookup_slot(&fastest, (*row)->test->id);
                if (!(*row)->peer && is_faster(*row, *slot))
                    *slot = (void *)*row;
            }
        for (size_t i = first; i < end; i++)
            FOR_EACH_ITEM (const result_row *, row, *of->items[i])
                of->items[i]->wins += lookup_find(&fastest, (*row)->test->id) == *row;
    }
}

static void measure_changes(family *of) {
    lookup earliest = {0};
    for (size_t i = 0; i < of->count; i++) {
        track *line = of->items[i];
        void **slot = lookup_slot(&earliest, line->items[0]->variant);
        track *base = *slot = *slot ? *slot : line;
        for (size_t j = 0; base != line && j < line->count; j++) {
            const result_row *row = line->items[j], *before = lookup_find(&base->by_case, row->test->id);
            if (!before)
                continue;
            line->base = base;
            line->change = fmax(line->change, fabs(log(before->outcome.time_us / row->outcome.time_us)));
            base->change = fmax(base->change, line->change);
        }
    }
}

static bool has_changed(const track *line) { return line->change >= log(notable_change); }

// A base has the change of the track that left it furthest, and comes just before that.
static int most_changed_first(const void *left, const void *right) {
    const track *a = *(track *const *)left, *b = *(track *const *)right;
    if (a->change != b->change)
        return a->change > b->change ? -1 : 1;
    return a->from != b->from ? (a->from < b->from ? -1 : 1) : fastest_first_peers_last(left, right);
}

static bool is_favoured(const track *line) {
    return line->stands_out || (!is_peer(line) && (line->wins > 0 || line->items[0]->plugin));
}

// Those that changed most, then winners, then the user's own, then the rest; and the peers last.
static int most_wanted_first(const void *left, const void *right) {
    const track *a = *(track *const *)left, *b = *(track *const *)right;
    if (is_peer(a) != is_peer(b))
        return is_peer(a) ? 1 : -1;
    if (a->stands_out != b->stands_out)
        return a->stands_out ? -1 : 1;
    if (a->wins != b->wins)
        return a->wins > b->wins ? -1 : 1;
    if (is_favoured(a) != is_favoured(b))
        return is_favoured(a) ? -1 : 1;
    return fastest_first_peers_last(left, right);
}

// Tracks come most changed first. Those that have not changed only fill up the usual number of series.
static void choose_compared(family *of) {
    track_list *kept = &of->compared;
    for (size_t i = 0; i < of->count; i++) {
        track *line = of->items[i];
        if (line->base && kept->count < (has_changed(line) ? MOST_VARIANTS : USUAL_SERIES))
            APPEND(*kept, line);
        else if (line->base)
            kept->left_out++;
    }
    if (kept->count)
        qsort(kept->items, kept->count, sizeof(track *), by_result_peers_last);
}

// Other variants only fill up the usual number of series, which are the easiest to tell apart.
static void choose_drawn(family *of) {
    qsort(of->items, of->count, sizeof(track *), most_wanted_first);
    size_t favoured = 0, all_peers = 0, favoured_peers = 0;
    for (size_t i = 0; i < of->count; i++) {
        favoured += is_favoured(of->items[i]) && !is_peer(of->items[i]);
        favoured_peers += is_favoured(of->items[i]) && is_peer(of->items[i]);
        all_peers += is_peer(of->items[i]);
    }
    const size_t variants = of->count - all_peers;
    const size_t usual_peers =
        least(all_peers, variants < USUAL_SERIES - USUAL_PEERS ? USUAL_SERIES - variants : USUAL_PEERS);
    const size_t peers = favoured_peers > usual_peers ? favoured_peers : usual_peers;
    const size_t colours = MOST_VARIANTS - (peers > USUAL_PEERS ? peers - USUAL_PEERS : 0);
    const size_t kept = favoured > USUAL_SERIES - usual_peers ? least(favoured, colours)
                                                              : least(variants, USUAL_SERIES - usual_peers);
    memmove(of->items + kept, of->items + variants, peers * sizeof(track *));
    of->left_out = of->count - kept - peers;
    of->count = kept + peers;
    qsort(of->items, of->count, sizeof(track *), by_result_peers_last);
}

void choose_tracks(family *of) {
    count_wins(of);
    measure_changes(of);
    qsort(of->items, of->count, sizeof(track *), most_changed_first);
    for (size_t i = 0; i < least(of->count, MOST_STANDOUTS); i++)
        of->items[i]->stands_out = has_changed(of->items[i]);
    choose_compared(of);
    choose_drawn(of);
}

// ---- Bars ----

typedef struct ranked_bar {
    point *at;
    double weight;
    bool leads_series;
    size_t order;
} ranked_bar;

typedef struct ranked_bars {
    ranked_bar *items;
    size_t count;
} ranked_bars;

static int most_needed_first(const void *left, const void *right) {
    const ranked_bar *a = left, *b = right;
    if (a->leads_series != b->leads_series)
        return a->leads_series ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// Numbers the cases in the order that they first appear, and returns them.
static string_list number_categories(chart *made) {
    string_list categories = {0};
    lookup first_bars = {0};
    FOR_EACH_ITEM (series, bars, made->all_series)
        FOR_EACH_ITEM (point, at, *bars) {
            void **slot = lookup_slot(&first_bars, at->label);
            at->y = *slot ? ((point *)*slot)->y : (double)categories.count;
            if (!*slot)
                APPEND(categories, at->label);
            *slot = at;
        }
    return categories;
}

static ranked_bars rank_bars(chart *made, bool by_change) {
    ranked_bars all = {0};
    FOR_EACH_ITEM (series, bars, made->all_series) {
        size_t heaviest = all.count;
        FOR_EACH_ITEM (point, at, *bars) {
            APPEND(all, (ranked_bar){at, by_change ? fabs(log(at->x)) : -at->y, false, all.count});
            heaviest =
                all.items[all.count - 1].weight > all.items[heaviest].weight ? all.count - 1 : heaviest;
        }
        if (heaviest < all.count)
            all.items[heaviest].leads_series = true;
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, most_needed_first);
    return all;
}

void choose_bars(chart *made, bool by_change) {
    made->categories = number_categories(made);
    const ranked_bars all = rank_bars(made, by_change);
    if (all.count <= MOST_BARS)
        return;
    for (size_t i = MOST_BARS; i < all.count; i++)
        all.items[i].at->label = NULL;
    FOR_EACH_ITEM (series, bars, made->all_series) {
        size_t kept = 0;
        FOR_EACH_ITEM (point, at, *bars)
            if (at->label)
                bars->items[kept++] = *at;
        bars->count = kept;
    }
    made->categories = number_categories(made);
    made->subtitle = format("%s; %d of %zu bars: %s", made->subtitle, MOST_BARS, all.count,
                            by_change ? "those furthest from 1" : "the first cases");
}
