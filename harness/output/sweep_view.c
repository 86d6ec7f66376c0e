// Several variants against one another: the fastest on each case, and the one to keep if only one can be.
#include "views.h"

#include "results/query.h"
#include "support/figures.h"
#include "support/memory.h"

#include <math.h>

// The timed rows of one case.
typedef struct heat {
    const result_row *fastest, *second, *fastest_plugin;
} heat;

// One variant over the cases of an operation and precision.
typedef struct entrant {
    const result_row *first;
    size_t wins;
    bool has_failed;
    geometric_mean lag;      // Its time over the fastest variant's.
    const result_row *worst; // Where that is largest.
} entrant;

// Peers do not compete: they are the yardstick.
typedef struct sweep {
    bool of_plugins; // Nor then do the built-in variants.
    struct {
        heat **items;
        size_t count;
    } heats;
    struct {
        entrant **items;
        size_t count;
    } entrants;
    lookup by_case, by_variant;
    size_t timed_entrants;
    bool is_contested; // Some case has two times.
} sweep;

static bool competes(const sweep *in, const result_row *row, int rank) {
    return family_rank(row->test) == rank && !row->peer && (row->plugin || !in->of_plugins);
}

static void add_time(sweep *to, const result_row *row) {
    void **slot = lookup_slot(&to->by_case, row->test->id);
    if (!*slot)
        APPEND(to->heats, *slot = allocate(1, sizeof(heat)));
    heat *on = *slot;
    if (is_faster(row, on->fastest))
        on->second = on->fastest, on->fastest = row;
    else if (is_faster(row, on->second))
        on->second = row;
    if (row->plugin && is_faster(row, on->fastest_plugin))
        on->fastest_plugin = row;
    to->is_contested |= on->second != NULL;
}

static void add_to_entrant(sweep *to, const result_row *row) {
    void **slot = lookup_slot(&to->by_variant, row->variant);
    if (!*slot)
        APPEND(to->entrants, *slot = allocate(1, sizeof(entrant)));
    entrant *own = *slot;
    own->first = own->first ? own->first : row;
    own->has_failed |= row_failed(row);
    if (!row_timed(row))
        return;
    const result_row *fastest = ((const heat *)lookup_find(&to->by_case, row->test->id))->fastest;
    const double lag = row->outcome.time_us / fastest->outcome.time_us;
    to->timed_entrants += !own->worst;
    own->worst = !own->worst || lag > own->lag.highest ? row : own->worst;
    own->wins += row == fastest;
    mean_add(&own->lag, lag);
}

static sweep gather_sweep(const result *run, int rank, bool of_plugins) {
    sweep made = {.of_plugins = of_plugins};
    FOR_EACH_ROW(row, run) {
        if (competes(&made, row, rank) && row_timed(row))
            add_time(&made, row);
    }
    FOR_EACH_ROW(row, run) {
        if (made.is_contested && competes(&made, row, rank))
            add_to_entrant(&made, row);
    }
    return made;
}

// ---- Each case ----

static const char *as_loss(double lag) { return as_percent(100 * (lag - 1)); }

static const char *loss_to(const result_row *row, const result_row *fastest) {
    return row ? as_loss(row->outcome.time_us / fastest->outcome.time_us) : "";
}

static void add_heat(table *grid, const heat *on) {
    const result_row *plugin = on->fastest_plugin == on->fastest ? NULL : on->fastest_plugin;
    add_cell(grid, on->fastest->test->id);
    add_cell(grid, on->fastest->variant);
    add_cell(grid, figure(on->fastest->outcome.time_us, 4));
    add_cell(grid, as_ratio(on->fastest->speedup));
    add_cell(grid, on->second ? on->second->variant : "");
    add_cell(grid, loss_to(on->second, on->fastest));
    add_cell(grid, plugin == on->second || !plugin ? "" : plugin->variant);
    add_cell(grid, plugin == on->second ? "" : loss_to(plugin, on->fastest));
}

// ---- The best single variant ----

// It must be right wherever it ran. Then taking more cases counts for more than speed.
static const entrant *best_entrant(const sweep *in) {
    const entrant *best = NULL;
    for (size_t i = 0; i < in->entrants.count; i++) {
        const entrant *next = in->entrants.items[i];
        if (next->has_failed || !next->worst)
            continue;
        if (!best || next->lag.count > best->lag.count ||
            (next->lag.count == best->lag.count && mean_value(&next->lag) < mean_value(&best->lag)))
            best = next;
    }
    return best;
}

static const char *best_single_line(const sweep *in) {
    const entrant *best = best_entrant(in);
    const char *lead = format("Best single %s for %s", in->of_plugins ? "plug-in variant" : "variant",
                              family_of(in->heats.items[0]->fastest->test));
    if (!best)
        return format("%s: none, since each has failed a case.", lead);
    const size_t missed = in->heats.count - best->lag.count;
    const char *losses =
        best->wins == best->lag.count
            ? ""
            : format(" Against the fastest%s on each case it loses %s in the geometric mean, and "
                     "at most %s, on %s.",
                     in->of_plugins ? " of those" : "", as_loss(mean_value(&best->lag)),
                     as_loss(best->lag.highest), best->worst->test->id);
    return format("%s: %s, the fastest on %zu of %s.%s%s", lead, best->first->variant, best->wins,
                  counted(in->heats.count, "case"), losses,
                  missed ? format(" It has no time on %s.", counted(missed, "case")) : "");
}

void view_sweep(document *page, const result *run) {
    static const char *titles[] = {"case",      "fastest",    ">time us",        ">speed-up",
                                   "runner-up", ">slower by", "fastest plug-in", ">slower by"};
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    string_list lines = {0};
    for (int rank = 0; rank < family_count(); rank++) {
        const sweep all = gather_sweep(run, rank, false);
        if (!all.is_contested)
            continue;
        for (size_t i = 0; i < all.heats.count; i++)
            add_heat(&grid, all.heats.items[i]);
        APPEND(lines, best_single_line(&all));
        const sweep own = gather_sweep(run, rank, true);
        if (own.is_contested && own.timed_entrants < all.timed_entrants)
            APPEND(lines, best_single_line(&own));
    }
    if (lines.count)
        add_passage(page, PASSAGE_HEADING, "The fastest variant on each case");
    add_table(page, grid);
    for (size_t i = 0; i < lines.count; i++)
        add_passage(page, PASSAGE_PARAGRAPH, lines.items[i]);
}
