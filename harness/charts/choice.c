// Which series a chart keeps when it cannot hold them all.
#include "choice.h"

#include "results/query.h"
#include "support/memory.h"
#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// So many of the series that changed go before all others, in every chart.
enum { MOST_STANDOUTS = 12 };

// A series has changed if its speed on some case differs from an earlier result's by the first factor. On
// another device every speed differs, so there it must be the second factor from the device's usual ratio.
static const double notable_change = 1.05, notable_change_between_devices = 1.25;
// Devices multiply the series, so between them a variant is a winner only with this share of the cases.
static const double least_share_of_wins = 0.1;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static int fastest_first_peers_last(const void *left, const void *right) {
    const track *a = *(track *const *)left, *b = *(track *const *)right;
    if (a->items[0]->peer != b->items[0]->peer)
        return a->items[0]->peer ? 1 : -1;
    if (a->best_gflops != b->best_gflops)
        return a->best_gflops > b->best_gflops ? -1 : 1;
    return (a->from > b->from) - (a->from < b->from);
}

// Results keep their order, so that each has the same colour in every family's charts.
static int by_result_peers_last(const void *left, const void *right) {
    const track *a = *(track *const *)left, *b = *(track *const *)right;
    const int by_name = strcmp(a->items[0]->variant, b->items[0]->variant);
    if (a->items[0]->peer && b->items[0]->peer && by_name)
        return by_name;
    if (a->from == b->from || a->items[0]->peer != b->items[0]->peer)
        return fastest_first_peers_last(left, right);
    return a->from < b->from ? -1 : 1;
}

static bool is_peer(const track *line) { return line->items[0]->peer; }

// Of the tracks of one result. A track wins a case where no other variant is faster. Peers do not compete.
static void count_wins(track **first, track **end) {
    lookup fastest = {0};
    for (track **line = first; line < end; line++)
        FOR_EACH_ITEM (const result_row *, row, **line) {
            void **slot = lookup_slot(&fastest, (*row)->test->id);
            if (!(*row)->peer && is_faster(*row, *slot))
                *slot = (void *)*row;
        }
    for (track **line = first; line < end; line++)
        FOR_EACH_ITEM (const result_row *, row, **line)
            (*line)->wins += lookup_find(&fastest, (*row)->test->id) == *row;
}

static geometric_mean ratios_over(const track *line, const track *base) {
    geometric_mean ratios = {0};
    FOR_EACH_ITEM (const result_row *, row, *line) {
        const result_row *before = lookup_find(&base->by_case, (*row)->test->id);
        if (before)
            mean_add(&ratios, before->outcome.time_us / (*row)->outcome.time_us);
    }
    return ratios;
}

static void find_bases(family *of) {
    lookup earliest = {0};
    for (size_t i = 0; i < of->count; i++) {
        track *line = of->items[i];
        void **slot = lookup_slot(&earliest, line->items[0]->variant);
        line->base = *slot && ratios_over(line, *slot).count ? *slot : NULL;
        *slot = *slot ? *slot : line;
    }
}

static bool is_between_devices(const track *line) {
    return line->base && strcmp(device_name(line->from), device_name(line->base->from)) != 0;
}

// Of the tracks of one result.
static void measure_changes(track **first, track **end) {
    geometric_mean usual = {0};
    size_t cases = 0;
    for (track **line = first; line < end; line++) {
        const geometric_mean own =
            is_between_devices(*line) ? ratios_over(*line, (*line)->base) : (geometric_mean){0};
        mean_add(&usual, mean_value(&own));
        cases += (*line)->wins;
    }
    for (track **each = first; each < end; each++) {
        track *line = *each, *base = line->base;
        if (!base)
            continue;
        const geometric_mean own = ratios_over(line, base);
        const bool between_devices = is_between_devices(line);
        const double expected = between_devices ? mean_value(&usual) : 1;
        line->change = log(fmax(own.highest / expected, expected / own.lowest)) /
                       log(between_devices ? notable_change_between_devices : notable_change);
        base->change = fmax(base->change, line->change);
        // Equal wins and speeds keep a variant's tracks together in the order of choice.
        if (between_devices) {
            const size_t wins = line->wins > base->wins ? line->wins : base->wins;
            line->wins = base->wins = (double)wins < least_share_of_wins * (double)cases ? 0 : wins;
            line->best_gflops = base->best_gflops;
        }
    }
}

static bool has_changed(const track *line) { return line->change >= 1; }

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

// Tracks come most changed first. Those with no claim to a place only fill up the usual number of series.
static void choose_compared(family *of) {
    track_list *kept = &of->compared;
    for (int filling = 0; filling <= 1; filling++)
        for (size_t i = 0; i < of->count; i++) {
            track *line = of->items[i];
            if (!line->base || (has_changed(line) || is_favoured(line) || is_peer(line)) == filling)
                continue;
            if (kept->count < (filling ? USUAL_SERIES : MOST_VARIANTS))
                APPEND(*kept, line);
            else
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

static bool is_drawn(const family *of, const track *line) {
    for (size_t i = 0; i < of->count; i++)
        if (of->items[i] == line)
            return true;
    return false;
}

// A track that is only drawn against its base takes a colour that no other has, or else none in that chart.
static void give_colours(family *of) {
    size_t next = 0, greys = 0;
    for (size_t i = 0; i < of->count; i++)
        of->items[i]->colour =
            is_peer(of->items[i]) && greys < USUAL_PEERS ? MOST_VARIANTS + greys++ : next++ % MOST_VARIANTS;
    bool is_taken[MOST_VARIANTS + USUAL_PEERS] = {0};
    FOR_EACH_ITEM (track *, line, of->compared)
        is_taken[(*line)->colour] |= is_drawn(of, *line);
    FOR_EACH_ITEM (track *, line, of->compared) {
        if (is_drawn(of, *line))
            continue;
        while (is_taken[next % MOST_VARIANTS])
            next++;
        (*line)->colour = next++ % MOST_VARIANTS;
    }
}

void choose_tracks(family *of) {
    find_bases(of);
    for (size_t first = 0, end = 0; first < of->count; first = end) {
        while (end < of->count && of->items[end]->from == of->items[first]->from)
            end++;
        count_wins(of->items + first, of->items + end);
        measure_changes(of->items + first, of->items + end);
    }
    qsort(of->items, of->count, sizeof(track *), most_changed_first);
    for (size_t i = 0; i < least(of->count, MOST_STANDOUTS); i++)
        of->items[i]->stands_out = has_changed(of->items[i]);
    choose_compared(of);
    choose_drawn(of);
    give_colours(of);
}
