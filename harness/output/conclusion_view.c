// What a comparison comes to: which result is faster, in which operations and precisions, and under which
// bound.
#include "views.h"

#include "charts/roofline.h"
#include "judge/names.h"
#include "results/query.h"
#include "support/figures.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

// A call that reaches less than this share of both roofs is held up by its start or its dependencies.
static const double least_share_of_a_bound = 0.2;
// A row whose speed moved by less than this factor is not worth naming.
static const double notable_change = 1.05;

typedef enum bound { BOUND_ANY, BOUND_MEMORY, BOUND_ARITHMETIC, BOUND_NEITHER, BOUND_COUNT } bound;

static const struct {
    const char *title, *clause;
} bounds[BOUND_COUNT] = {{"all", ""},
                         {"memory-bound", "where memory is the bound"},
                         {"arithmetic-bound", "where arithmetic is the bound"},
                         {"neither", "where neither is"}};

// One result's speed ratios. The last family stands for all of them.
typedef struct family_ratios {
    const char *name;
    geometric_mean under[BOUND_COUNT];
} family_ratios;

typedef struct standings {
    const comparison *joined;
    bool by_case; // Each case counts once, by its fastest variant in each result. Otherwise each row does.
    family_ratios **of_result;
} standings;

// ---- The figures ----

static bool devices_differ(const comparison *joined) {
    for (size_t i = 1; i < joined->result_count; i++)
        if (strcmp(device_name(&joined->results[i]), device_name(joined->results)) != 0)
            return true;
    return false;
}

// For each case, the fastest row of each result, among the variants that all of them timed.
static comparison fastest_rows(const comparison *joined) {
    comparison best = {.results = joined->results, .result_count = joined->result_count};
    lookup by_case = {0};
    FOR_EACH_ITEM (const joined_row, row, *joined) {
        if (!timed_in_all_results(joined, row))
            continue;
        void **slot = lookup_slot(&by_case, row->any->test->id);
        if (!*slot)
            APPEND(best, (joined_row){row->any, *slot = allocate(best.result_count, sizeof(result_row *))});
        const result_row **fastest = *slot;
        for (size_t i = 0; i < best.result_count; i++)
            fastest[i] = is_faster(row->rows[i], fastest[i]) ? row->rows[i] : fastest[i];
    }
    return best;
}

// The roof that the row comes nearest to in any result, or BOUND_ANY if no device's are known.
static bound bound_of(const comparison *joined, const joined_row *row) {
    roof_shares most = {NAN, NAN};
    for (size_t i = 0; i < joined->result_count; i++) {
        const roof_shares reached = shares_reached(&joined->results[i], row->rows[i]);
        most = (roof_shares){fmax(most.memory, reached.memory), fmax(most.arithmetic, reached.arithmetic)};
    }
    if (isnan(most.memory + most.arithmetic))
        return BOUND_ANY;
    if (fmax(most.memory, most.arithmetic) < least_share_of_a_bound)
        return BOUND_NEITHER;
    return most.memory > most.arithmetic ? BOUND_MEMORY : BOUND_ARITHMETIC;
}

static void add_ratio(family_ratios *to, const char *name, bound under, double ratio) {
    to->name = name;
    mean_add(&to->under[BOUND_ANY], ratio);
    if (under != BOUND_ANY)
        mean_add(&to->under[under], ratio);
}

// Devices are compared by the best that each can do. On one device it is the kernels that are compared, and
// a fast peer must not hide what became of a slower one.
static standings find_standings(const comparison *joined) {
    standings made = {joined, devices_differ(joined),
                      allocate(joined->result_count, sizeof(family_ratios *))};
    for (size_t i = 0; i < joined->result_count; i++)
        made.of_result[i] = allocate((size_t)family_count() + 1, sizeof(family_ratios));
    const comparison counted_rows = made.by_case ? fastest_rows(joined) : *joined;
    FOR_EACH_ITEM (const joined_row, row, counted_rows) {
        if (!timed_in_all_results(joined, row))
            continue;
        const bound under = bound_of(joined, row);
        const int rank = family_rank(row->any->test);
        const char *name =
            made.of_result[0][rank].name ? made.of_result[0][rank].name : family_of(row->any->test);
        for (size_t i = 0; i < joined->result_count; i++) {
            add_ratio(&made.of_result[i][rank], name, under, speed_ratio(row, i));
            add_ratio(&made.of_result[i][family_count()], "all", under, speed_ratio(row, i));
        }
    }
    return made;
}

static const family_ratios *overall(const standings *of, size_t index) {
    return &of->of_result[index][family_count()];
}

static double mean_of(const family_ratios *of) { return mean_value(&of->under[BOUND_ANY]); }

// ---- In words ----

static const char *in_words(string_list parts) {
    if (parts.count < 2)
        return join(parts, "");
    return format("%s and %s", join((string_list){parts.items, parts.count - 1}, ", "),
                  parts.items[parts.count - 1]);
}

static const char *speed_sentence(const standings *of, size_t index) {
    const family_ratios *all = overall(of, index);
    string_list clauses = {0};
    for (bound under = BOUND_MEMORY; under < BOUND_COUNT; under++) {
        const char *clause = under == BOUND_NEITHER && !clauses.count
                                 ? "where neither memory nor arithmetic is the bound"
                                 : bounds[under].clause;
        if (all->under[under].count)
            APPEND(clauses, format("%s %s", as_ratio(mean_value(&all->under[under])), clause));
    }
    return format("%s is %s as fast as %s over %s%s%s.", of->joined->names[index], as_ratio(mean_of(all)),
                  of->joined->names[0], counted(all->under[BOUND_ANY].count, of->by_case ? "case" : "row"),
                  clauses.count ? ": " : "", in_words(clauses));
}

static const char *family_sentence(const standings *of, size_t index) {
    const family_ratios *first = of->of_result[index], *lowest = NULL, *highest = NULL;
    for (const family_ratios *next = first; next < overall(of, index); next++) {
        lowest = next->name && (!lowest || mean_of(next) < mean_of(lowest)) ? next : lowest;
        highest = next->name && (!highest || mean_of(next) >= mean_of(highest)) ? next : highest;
    }
    if (lowest == highest)
        return format("All of that is %s.", lowest ? lowest->name : "");
    return format("By operation and precision it ranges from %s in %s to %s in %s.",
                  as_ratio(mean_of(lowest)), lowest->name, as_ratio(mean_of(highest)), highest->name);
}

// Of several results, it is about the one that differs most from the first.
static const char *conclusion(const standings *of) {
    const comparison *joined = of->joined;
    size_t furthest = 1;
    geometric_mean others = {0};
    for (size_t i = 2; i < joined->result_count; i++)
        if (fabs(log(mean_of(overall(of, i)))) > fabs(log(mean_of(overall(of, furthest)))))
            furthest = i;
    for (size_t i = 1; i < joined->result_count; i++)
        if (i != furthest)
            mean_add(&others, mean_of(overall(of, i)));
    const char *text = format("%s %s", speed_sentence(of, furthest), family_sentence(of, furthest));
    if (others.count > 1)
        return format("%s The other %zu results are %s to %s as fast as %s.", text, others.count,
                      as_ratio(others.lowest), as_ratio(others.highest), joined->names[0]);
    return others.count ? format("%s %s is %s as fast as %s.", text, joined->names[furthest == 1 ? 2 : 1],
                                 as_ratio(others.lowest), joined->names[0])
                        : text;
}

// A mean can hide one row.
static void view_largest_change(document *page, const comparison *joined) {
    const joined_row *most = NULL;
    FOR_EACH_ITEM (const joined_row, row, *joined)
        if (largest_change(joined, row) > (most ? largest_change(joined, most) : log(notable_change)))
            most = row;
    for (size_t i = 1; most && i < joined->result_count; i++)
        if (fabs(log(speed_ratio(most, i))) == largest_change(joined, most)) {
            add_passage(page, PASSAGE_ITEM,
                        format("The row that changed most is %s on %s: %s in %s.", most->any->variant,
                               most->any->test->id, as_ratio(speed_ratio(most, i)), joined->names[i]));
            return;
        }
}

static void view_doubts(document *page, const comparison *joined) {
    for (size_t i = 0; i < joined->result_count; i++) {
        const result *run = &joined->results[i];
        size_t failed = 0;
        FOR_EACH_ROW(row, run) { failed += row_failed(row); }
        string_list doubts = {0};
        if (strcmp(timing_method(run), timing_method(joined->results)) != 0)
            APPEND(doubts, format("has %s timing, unlike %s", timing_method(run), joined->names[0]));
        if (ran_on_host(run))
            APPEND(doubts, "used no GPU");
        if (!run->complete || run->damage)
            APPEND(doubts, run->damage ? "is damaged" : "is incomplete");
        if (failed)
            APPEND(doubts, format("failed %s, which the means leave out", counted(failed, "row")));
        if (doubts.count)
            add_passage(page, PASSAGE_ITEM, format("%s %s.", joined->names[i], in_words(doubts)));
    }
}

// ---- As a table ----

static void add_family(table *grid, const standings *of, int rank) {
    for (size_t i = 1; i < of->joined->result_count; i++) {
        const family_ratios *ratios = &of->of_result[i][rank];
        add_cell(grid, ratios->name);
        add_cell(grid, of->joined->result_count > 2 ? of->joined->names[i] : "");
        for (bound under = BOUND_ANY; under < BOUND_COUNT; under++) {
            const geometric_mean *mean = &ratios->under[under];
            add_cell(grid, mean->count ? format("%s (%zu)", as_ratio(mean_value(mean)), mean->count) : "");
        }
    }
}

static void view_standings(document *page, const standings *of) {
    table grid = {.titles = split("operation,result", ",")};
    for (bound under = BOUND_ANY; under < BOUND_COUNT; under++)
        APPEND(grid.titles, format(">%s", bounds[under].title));
    size_t families = 0;
    for (int rank = 0; rank < family_count(); rank++)
        if (of->of_result[0][rank].name) {
            add_family(&grid, of, rank);
            families++;
        }
    if (families > 1)
        add_family(&grid, of, family_count());
    add_passage(page, PASSAGE_HEADING, format("Speed over %s, by operation and bound", of->joined->names[0]));
    add_table(page, grid);
    const geometric_mean *under = overall(of, 0)->under;
    const bool has_bounds =
        under[BOUND_MEMORY].count + under[BOUND_ARITHMETIC].count + under[BOUND_NEITHER].count;
    add_passage(page, PASSAGE_PARAGRAPH,
                format("These are geometric means, with the number of %s. %s",
                       of->by_case ? "cases; each case counts once, by its fastest variant on each device"
                                   : "rows; a row is one variant on one case",
                       has_bounds
                           ? format("The bound is the limit that a call comes nearest to: the memory's "
                                    "bandwidth or the peak of arithmetic. Under %.0f%% of both, as in small "
                                    "calls, it is neither.",
                                    100 * least_share_of_a_bound)
                           : "The devices' peaks are not known, and so neither are the bounds."));
}

void view_conclusion(document *page, const comparison *joined) {
    const standings found = find_standings(joined);
    const bool has_times = overall(&found, 0)->name != NULL;
    add_passage(page, PASSAGE_PARAGRAPH,
                has_times ? conclusion(&found)
                          : "No row has a time in every result, so there is no overall ratio.");
    if (!found.by_case)
        view_largest_change(page, joined);
    view_doubts(page, joined);
    if (has_times)
        view_standings(page, &found);
}
