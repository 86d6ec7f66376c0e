// Results side by side, as a reader sees them. Each goes by its name, and ratios are over the first.
#include "views.h"

#include "charts/chart.h"
#include "judge/names.h"
#include "measures.h"
#include "results/fields.h"
#include "results/query.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

// Folders with more rows than the first have only so many listed.
enum { MOST_ROWS_IN_FULL = 100, ROWS_IN_BRIEF = 30 };

// ---- The summary ----

void view_compared_results(document *page, const comparison *joined) {
    table grid = {.titles = split("name,device,timing,commit,started,read from", ",")};
    const char **places = result_places(joined->results, joined->result_count);
    for (size_t i = 0; i < joined->result_count; i++) {
        const result *run = &joined->results[i];
        add_cell(&grid, joined->names[i]);
        add_cell(&grid, format("%s%s", device_name(run), ran_on_host(run) ? " (no GPU)" : ""));
        add_cell(&grid, timing_method(run));
        add_cell(&grid, json_text(run->software, "commit"));
        add_cell(&grid, run->started);
        add_cell(&grid, format("%s%s%s", places[i], run->complete ? "" : " (incomplete)",
                               run->damage ? " (damaged)" : ""));
    }
    add_passage(page, PASSAGE_HEADING, "What was compared");
    add_table(page, grid);
    const string_list found = condition_differences(joined, joined->names);
    if (found.count)
        add_passage(page, PASSAGE_HEADING, "Differences in method and software");
    FOR_EACH_ITEM (const char *, line, found)
        add_passage(page, PASSAGE_ITEM, *line);
}

void view_variant_means(document *page, const comparison *joined) {
    const family_mean_list means = family_means(joined);
    table grid = {.titles = split("operation,variant,>rows", ",")};
    for (size_t i = 1; i < joined->result_count; i++)
        APPEND(grid.titles, format(">%s", joined->names[i]));
    for (size_t i = 0; i < means.count; i++) {
        const family_mean *of = means.items[i];
        add_cell(&grid, of->family);
        add_cell(&grid, of->variant);
        add_cell(&grid, format("%zu", of->ratios[0].count));
        for (size_t j = 1; j < joined->result_count; j++)
            add_cell(&grid, as_ratio(mean_value(&of->ratios[j])));
    }
    if (means.count)
        add_passage(page, PASSAGE_HEADING,
                    format("Each variant's speed over %s, as a geometric mean", joined->names[0]));
    add_table(page, grid);
}

// ---- The rows ----

typedef struct listed_row {
    const joined_row *row;
    double weight; // In a brief list, the heaviest come first.
} listed_row;

typedef struct row_list {
    listed_row *items;
    size_t count;
} row_list;

static int heaviest_first(const void *left, const void *right) {
    const listed_row *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

// Returns a note on what it left out, or NULL.
static const char *shorten(row_list *rows, bool is_brief, const char *order) {
    const size_t all = rows->count;
    if (!is_brief || all <= MOST_ROWS_IN_FULL)
        return NULL;
    qsort(rows->items, all, sizeof *rows->items, heaviest_first);
    rows->count = ROWS_IN_BRIEF;
    return format("These are %d of %zu rows: %s. --html and --csv have them all.", ROWS_IN_BRIEF, all, order);
}

static table measures_table(const comparison *joined, row_list rows, const measure *first,
                            const measure *end) {
    table grid = {.titles = split("case,variant", ",")};
    for (const measure *what = first; what < end; what++)
        for (size_t i = what->first; i < joined->result_count; i++)
            APPEND(grid.titles, format(">%s%s%s", joined->names[i], end - first > 1 ? " " : "",
                                       end - first > 1 ? what->title : ""));
    FOR_EACH_ITEM (const listed_row, next, rows) {
        const joined_row *row = next->row;
        add_cell(&grid, row->any->test->id);
        add_cell(&grid, row->any->variant);
        for (const measure *what = first; what < end; what++)
            for (size_t i = what->first; i < joined->result_count; i++) {
                const bool shows_failure = what == measures && row->rows[i] && row_failed(row->rows[i]);
                add_cell(&grid, shows_failure ? status_names[row->rows[i]->outcome.status]
                                              : what->text(measure_of(what, row, i)));
            }
    }
    return grid;
}

static bool has_figures(const table *grid) {
    for (size_t i = 0; i < grid->cells.count; i++)
        if (aligned_right(grid, i % grid->titles.count) && *grid->cells.items[i])
            return true;
    return false;
}

// Two results share one table. More have a table for each measure.
static void view_shared_rows(document *page, const comparison *joined, row_list rows, bool is_brief) {
    const char *note = shorten(&rows, is_brief, "those that failed, and then those whose speed differs most");
    add_passage(page, PASSAGE_HEADING, "Side by side");
    add_passage(page, PASSAGE_PARAGRAPH,
                format("A speed ratio is over %s, so above 1 is faster. \"Of peak\" is the share of the "
                       "device's arithmetic peak. " TEST_RATIO_NOTE,
                       joined->names[0]));
    if (note)
        add_passage(page, PASSAGE_PARAGRAPH, note);
    const size_t together = joined->result_count == 2 ? MEASURE_COUNT : 1;
    for (const measure *what = measures; what < measures + MEASURE_COUNT; what += together) {
        const table grid = measures_table(joined, rows, what, what + together);
        if (together == 1 && has_figures(&grid))
            add_passage(page, PASSAGE_HEADING, format("Side by side: %s", what->title));
        if (has_figures(&grid))
            add_table(page, grid);
    }
}

static void view_partial_rows(document *page, const comparison *joined, row_list rows, bool is_brief) {
    const char *note = shorten(&rows, is_brief, "those that failed first");
    table grid = {.titles = split("case,variant,absent from", ",")};
    FOR_EACH_ITEM (const listed_row, next, rows) {
        string_list lacking = {0};
        for (size_t i = 0; i < joined->result_count; i++)
            if (!next->row->rows[i])
                APPEND(lacking, joined->names[i]);
        add_cell(&grid, next->row->any->test->id);
        add_cell(&grid, next->row->any->variant);
        add_cell(&grid, join(lacking, ", "));
    }
    add_passage(page, PASSAGE_HEADING, "Not in every result");
    if (note)
        add_passage(page, PASSAGE_PARAGRAPH, note);
    add_table(page, grid);
}

void view_comparison_rows(document *page, const comparison *joined, bool is_brief) {
    row_list shared = {0}, partial = {0};
    FOR_EACH_ITEM (const joined_row, row, *joined) {
        listed_row listed = {row, largest_change(joined, row)};
        size_t present = 0;
        for (size_t i = 0; i < joined->result_count; i++) {
            present += row->rows[i] != NULL;
            listed.weight = row->rows[i] && row_failed(row->rows[i]) ? INFINITY : listed.weight;
        }
        if (present > 1)
            APPEND(shared, listed);
        if (present < joined->result_count)
            APPEND(partial, listed);
    }
    if (shared.count)
        view_shared_rows(page, joined, shared, is_brief);
    if (partial.count)
        view_partial_rows(page, joined, partial, is_brief);
}

const char *comparison_title(const comparison *joined) {
    if (joined->result_count == 2)
        return format("%s against %s", joined->names[1], joined->names[0]);
    return format("%zu results against %s", joined->result_count - 1, joined->names[0]);
}

void view_comparison(document *page, const comparison *joined, bool is_brief) {
    page->fits_terminal = page->hides_paths = true;
    add_passage(page, PASSAGE_HEADING, format("tilemark: %s", comparison_title(joined)));
    view_conclusion(page, joined);
    view_compared_results(page, joined);
    view_variant_means(page, joined);
    view_comparison_rows(page, joined, is_brief);
}
