// What a comparison comes to: which result is faster, in which operations and precisions, and under which
// bound.
#include "views.h"

#include "judge/names.h"
#include "results/conditions.h"
#include "results/query.h"
#include "standings.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

// A row whose speed moved by less than this factor is not worth naming.
static const double notable_change = 1.05;

static const struct {
    const char *title, *clause;
} bounds[BOUND_COUNT] = {{"all", ""},
                         {"memory-bound", "where memory is the bound"},
                         {"arithmetic-bound", "where arithmetic is the bound"},
                         {"neither", "where neither is"}};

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
    if (strcmp(as_ratio(mean_of(lowest)), as_ratio(mean_of(highest))) == 0)
        return "That holds for every operation and precision.";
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
    const char *lowest = as_ratio(others.lowest), *highest = as_ratio(others.highest);
    if (others.count > 1)
        return format("%s The other %zu results are %s as fast as %s.", text, others.count,
                      strcmp(lowest, highest) == 0 ? lowest : format("%s to %s", lowest, highest),
                      joined->names[0]);
    return others.count ? format("%s %s is %s as fast as %s.", text, joined->names[furthest == 1 ? 2 : 1],
                                 lowest, joined->names[0])
                        : text;
}

// A mean can hide one row.
static void view_largest_change(document *page, const comparison *joined) {
    const joined_row *most = NULL;
    FOR_EACH_ITEM (const joined_row, row, *joined)
        if (!is_of_reference(joined, row) &&
            largest_change(joined, row) > (most ? largest_change(joined, most) : log(notable_change)))
            most = row;
    for (size_t i = 1; most && i < joined->result_count; i++)
        if (fabs(log(speed_ratio(most, i))) == largest_change(joined, most)) {
            add_passage(page, PASSAGE_ITEM,
                        format("The row that changed most is %s on %s: %s in %s.", most->any->variant,
                               most->any->test->id, as_ratio(speed_ratio(most, i)), joined->names[i]));
            return;
        }
}

// Rows are joined by name, so "auto" and "new:auto" may leave nothing in common but the peer.
static void view_lone_peers(document *page, const comparison *joined) {
    const joined_row *peer = NULL, *other = NULL;
    FOR_EACH_ITEM (const joined_row, row, *joined) {
        if (counts_in_means(joined, row) && !row->any->peer)
            return;
        peer = !peer && counts_in_means(joined, row) ? row : peer;
        if (!other && !row->any->peer && row_timed(row->any) && !is_of_reference(joined, row))
            other = row;
    }
    if (peer && other)
        add_passage(page, PASSAGE_ITEM,
                    format("That is only the speed of peers, such as %s: no other row, such as one of %s, "
                           "has a time in every result.",
                           peer->any->variant, other->any->variant));
}

static void view_references(document *page, const comparison *joined) {
    string_list builds = {0};
    for (const result *run = joined->results; run < joined->results + joined->result_count; run++)
        FOR_EACH_ROW(row, run) {
            if (row->reference && row->build && !contains(builds, row->build))
                APPEND(builds, row->build);
        }
    if (builds.count)
        add_passage(page, PASSAGE_ITEM,
                    format("The means leave out the rows of %s, which --against named.", in_words(builds)));
}

static void view_doubts(document *page, const comparison *joined, bool between_devices) {
    for (size_t i = 0; i < joined->result_count; i++) {
        const result *run = &joined->results[i];
        size_t failed = 0;
        const result_row *example = NULL;
        FOR_EACH_ROW(row, run) {
            failed += row_failed(row);
            example = !example && row_failed(row) ? row : example;
        }
        string_list doubts = {0};
        if (strcmp(timing_method(run), timing_method(joined->results)) != 0)
            APPEND(doubts, format("has %s timing, unlike %s", timing_method(run), joined->names[0]));
        if (ran_on_host(run))
            APPEND(doubts, "used no GPU");
        if (!run->complete || run->damage)
            APPEND(doubts, run->damage ? "is damaged" : "is incomplete");
        if (run->mixed)
            APPEND(doubts,
                   format("was measured in parts that differ in %s", join(mixed_conditions(run), ", ")));
        const cJSON *limit = power_limit_of(run)->child,
                    *first_limit = power_limit_of(joined->results)->child;
        if (limit && first_limit && !cJSON_Compare(limit, first_limit, true) &&
            strcmp(device_name(run), device_name(joined->results)) == 0)
            APPEND(doubts,
                   format("had a power limit of %s W, unlike %s", json_display(limit), joined->names[0]));
        if (between_devices &&
            strcmp(json_text(run->software, "commit"), json_text(joined->results->software, "commit")) != 0)
            APPEND(doubts, format("ran another commit of tilemark than %s", joined->names[0]));
        if (example)
            APPEND(doubts, format("failed %s, which the means leave out (%s%s on %s)", counted(failed, "row"),
                                  failed > 1 ? "such as " : "", example->variant, example->test->id));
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
                                    100 * LEAST_SHARE_OF_A_BOUND)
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
    view_lone_peers(page, joined);
    view_references(page, joined);
    view_doubts(page, joined, found.by_case);
    if (has_times)
        view_standings(page, &found);
}
