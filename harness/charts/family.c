// The timed rows of one operation and precision, sorted into the series that its charts share.
#include "family.h"

#include "judge/comparison.h"
#include "precision.h"
#include "results/query.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *short_id(const test_case *test) { return strchr(strchr(test->id, '/') + 1, '/') + 1; }

// The first result that the one given adds to: another suite, from the same device, method and commit.
static size_t pool_of(const result *results, size_t index) {
    size_t first = index;
    for (size_t i = index; i-- > 0;) {
        if (mixing_objections(&results[i], &results[index]).count)
            continue;
        if (strcmp(results[i].name, results[index].name) == 0)
            return index;
        first = i;
    }
    return first;
}

// A case that is in several of a pool's suites is drawn once.
static void add_tracks(family *to, const result *pool, const result *from, int rank, lookup *by_variant) {
    FOR_EACH_ROW(row, from) {
        if (family_rank(row->test) != rank || !row_timed(row) || !(row->outcome.gflops > 0))
            continue;
        void **slot = lookup_slot(by_variant, row->variant);
        if (!*slot)
            APPEND(*to, *slot = allocate(1, sizeof(track)));
        track *line = *slot;
        if (lookup_find(&line->by_case, row->test->id))
            continue;
        line->from = pool;
        line->name = row->variant;
        line->pooled = line->pooled || from != pool;
        line->best_gflops = fmax(line->best_gflops, row->outcome.gflops);
        APPEND(*line, row);
        *lookup_slot(&line->by_case, row->test->id) = row;
    }
}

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

// ---- Which series are drawn ----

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

static bool is_favoured(const track *line) {
    return !is_peer(line) && (line->wins > 0 || line->items[0]->plugin);
}

// Winners, then the user's own, then the rest, and the peers last.
static int most_wanted_first(const void *left, const void *right) {
    const track *a = *(track *const *)left, *b = *(track *const *)right;
    if (a->wins != b->wins)
        return a->wins > b->wins ? -1 : 1;
    if (is_favoured(a) != is_favoured(b))
        return is_favoured(a) ? -1 : 1;
    return fastest_first_peers_last(left, right);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Other variants only fill up the usual number of series, which are the easiest to tell apart.
static void choose_tracks(family *of) {
    count_wins(of);
    qsort(of->items, of->count, sizeof(track *), most_wanted_first);
    size_t favoured = 0, all_peers = 0;
    for (size_t i = 0; i < of->count; i++) {
        favoured += is_favoured(of->items[i]);
        all_peers += is_peer(of->items[i]);
    }
    const size_t variants = of->count - all_peers,
                 peers = least(all_peers,
                               variants < USUAL_SERIES - MOST_PEERS ? USUAL_SERIES - variants : MOST_PEERS);
    const size_t kept = favoured > USUAL_SERIES - peers ? least(favoured, MOST_VARIANTS)
                                                        : least(variants, USUAL_SERIES - peers);
    memmove(of->items + kept, of->items + variants, peers * sizeof(track *));
    of->left_out = of->count - kept - peers;
    of->count = kept + peers;
}

// ---- Names ----

// A track's name says which result it is from only where there are several to tell apart.
static void name_tracks(family *of) {
    struct {
        result *items;
        size_t count;
    } sources = {0};
    size_t *source_of = allocate(of->count, sizeof *source_of);
    string_list devices = {0};
    for (size_t i = 0; i < of->count; i++) {
        const result *from = of->items[i]->from;
        if (i == 0 || from != of->items[i - 1]->from)
            APPEND(sources, *from);
        source_of[i] = sources.count - 1;
        if (of->items[i]->pooled) // No one file stands for it.
            sources.items[source_of[i]].path =
                format("%s (%s)", device_name(from), json_text(from->method, "timing"));
        const char *device = format("%s%s", device_name(from), ran_on_host(from) ? " (no GPU)" : "");
        if (!contains(devices, device))
            APPEND(devices, device);
    }
    for (size_t i = 0; sources.count > 1 && i < of->count; i++)
        of->items[i]->name =
            format("%s, %s", of->items[i]->name, result_label(sources.items, sources.count, source_of[i]));
    of->where = join(devices, " and ");
}

static void name_family(family *of) {
    const tilemark_problem *problem = &of->items[0]->items[0]->test->problem;
    char *capitals = copy_text(operations[problem->op].name);
    for (char *letter = capitals; *letter; letter++)
        *letter = (char)toupper(*letter);
    of->name = format("%s %s", capitals, precisions[problem->precision].name);
    of->id = format("%s/%s", operations[problem->op].name, precisions[problem->precision].name);
}

family_list find_families(const result *results, size_t count, bool pooled) {
    size_t *pools = allocate(count, sizeof *pools);
    for (size_t i = 0; i < count; i++)
        pools[i] = pooled ? pool_of(results, i) : i;
    family_list families = {0};
    for (int rank = 0; rank < family_count(); rank++) {
        family next = {0};
        for (size_t pool = 0; pool < count; pool++) {
            lookup by_variant = {0};
            for (size_t i = pool; i < count; i++)
                if (pools[i] == pool)
                    add_tracks(&next, &results[pool], &results[i], rank, &by_variant);
        }
        if (!next.count)
            continue;
        name_family(&next);
        name_tracks(&next);
        choose_tracks(&next);
        qsort(next.items, next.count, sizeof(track *), by_result_peers_last);
        APPEND(families, next);
    }
    return families;
}
