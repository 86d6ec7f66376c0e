// Which bars a chart keeps when it cannot hold them all.
#include "bar_choice.h"

#include "support/lookup.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

// Beyond this a chart is no longer readable.
enum { MOST_BARS = 72 };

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
