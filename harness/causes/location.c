// Matches the wrong elements against the shapes that mistakes in indexing leave.
#include "location.h"

#include <inttypes.h>
#include <stdio.h>

// Some elements of a faulty part are right by chance, above all on `integer` data.
static const double LEAST_WRONG_SHARE = 0.75;
// Fewer elements than this make no shape, and no kernel has a narrower tile.
enum { FEWEST_ELEMENTS = 4, NARROWEST_TILE = 4 };

typedef struct outline {
    coordinates low, high; // The box that holds every wrong element.
    // The first wrong row among the first columns, and the first wrong column among the first rows.
    int64_t corner_rows, corner_columns;
} outline;

// A name for the cause, the elements in words, and what they suggest.
typedef struct site_of_errors {
    const char *name, *guess;
    char words[128];
} site_of_errors;

static void lower(int64_t *bound, int64_t to) { *bound = to < *bound ? to : *bound; }
static void raise_to(int64_t *bound, int64_t to) { *bound = to > *bound ? to : *bound; }

static void extend_box(void *context, coordinates at, bool is_wrong) {
    outline *self = context;
    if (!is_wrong)
        return;
    lower(&self->low.entry, at.entry), raise_to(&self->high.entry, at.entry);
    lower(&self->low.row, at.row), raise_to(&self->high.row, at.row);
    lower(&self->low.column, at.column), raise_to(&self->high.column, at.column);
}

// Lines that are wrong from end to end belong to the other side's edge, and do not count.
static void shrink_corner(void *context, coordinates at, bool is_wrong) {
    outline *self = context;
    if (is_wrong && at.column < NARROWEST_TILE && at.column <= at.row)
        lower(&self->corner_rows, at.row);
    if (is_wrong && at.row < NARROWEST_TILE && at.row <= at.column)
        lower(&self->corner_columns, at.column);
}

// ---- How wrong a box is ----

typedef struct census {
    coordinates low, high;
    int64_t seen, wrong;
} census;

static void count_inside(void *context, coordinates at, bool is_wrong) {
    census *self = context;
    if (at.entry >= self->low.entry && at.entry <= self->high.entry && at.row >= self->low.row &&
        at.row <= self->high.row && at.column >= self->low.column && at.column <= self->high.column) {
        self->seen++;
        self->wrong += is_wrong;
    }
}

static census census_of(const evidence *from, coordinates low, coordinates high) {
    census counted = {low, high, 0, 0};
    for_each_seen(from, count_inside, &counted);
    return counted;
}

// An empty box is filled.
static bool is_filled(const evidence *from, coordinates low, coordinates high) {
    const census counted = census_of(from, low, high);
    return (double)counted.wrong >= LEAST_WRONG_SHARE * (double)counted.seen;
}

// ---- Shapes ----

const char *ragged_edges(bool in_m, bool in_n) {
    return !in_n ? "the ragged edge in m" : !in_m ? "the ragged edge in n" : "the ragged edges in m and n";
}

// Whether what is left after `start` is less than a tile that divides it.
static bool is_ragged_edge(int64_t start, int64_t size, int own_tile) {
    const int64_t side = own_tile > 0 && start % own_tile == 0 ? own_tile : start & -start;
    return start < size && side >= NARROWEST_TILE && size - start < side;
}

enum { LINES_TEXT_SIZE = 60 };

static const char *last_lines(char text[static LINES_TEXT_SIZE], int64_t count, const char *noun) {
    if (count == 1)
        snprintf(text, LINES_TEXT_SIZE, "the last %s", noun);
    else
        snprintf(text, LINES_TEXT_SIZE, "the last %" PRId64 " %ss", count, noun);
    return text;
}

static const char *range(char text[static LINES_TEXT_SIZE], int64_t first, int64_t last, const char *one,
                         const char *many) {
    if (first == last)
        snprintf(text, LINES_TEXT_SIZE, "%s %" PRId64, one, first);
    else
        snprintf(text, LINES_TEXT_SIZE, "%s %" PRId64 " to %" PRId64, many, first, last);
    return text;
}

// All is wrong but a block at the top left.
static bool match_corner(const evidence *from, const tilemark_variant *variant, outline of,
                         site_of_errors *found) {
    const int64_t m = from->data->problem.m, n = from->data->problem.n;
    const int64_t rows = of.low.row      ? of.low.row
                         : of.low.column ? m
                                         : of.corner_rows,
                  columns = of.low.column ? of.low.column
                            : of.low.row  ? n
                                          : of.corner_columns;
    const int64_t first = of.low.entry, last = of.high.entry;
    if ((rows < m && rows < NARROWEST_TILE) || (columns < n && columns < NARROWEST_TILE) ||
        (rows == m && columns == n) ||
        census_of(from, (coordinates){first, 0, 0}, (coordinates){last, rows - 1, columns - 1}).wrong ||
        !is_filled(from, (coordinates){first, rows, 0}, (coordinates){last, m, columns - 1}) ||
        !is_filled(from, (coordinates){first, 0, columns}, (coordinates){last, rows - 1, n}))
        return false;

    const bool in_m = is_ragged_edge(rows, m, variant->tile_m),
               in_n = is_ragged_edge(columns, n, variant->tile_n);
    char of_rows[LINES_TEXT_SIZE], of_columns[LINES_TEXT_SIZE];
    snprintf(found->words, sizeof found->words, "%s%s%s",
             rows < m ? last_lines(of_rows, m - rows, "row") : "", rows < m && columns < n ? " and " : "",
             columns < n ? last_lines(of_columns, n - columns, "column") : "");
    if (in_m == (rows < m) && in_n == (columns < n)) {
        found->name = "ragged-edge";
        found->guess = ragged_edges(in_m, in_n);
    } else if (rows < m && columns < n && 2 * rows <= m && 2 * columns <= n) {
        found->name = "first-tile";
        found->guess = "a grid of one block, or an index that lacks the block's offset";
        snprintf(found->words, sizeof found->words, "every tile but the first, of %" PRId64 " x %" PRId64,
                 rows, columns);
    } else {
        found->name = "last-lines";
    }
    return true;
}

static bool match_block(const evidence *from, outline of, site_of_errors *found) {
    const int64_t rows = of.high.row - of.low.row + 1, columns = of.high.column - of.low.column + 1;
    const tilemark_problem *problem = &from->data->problem;
    if (rows * columns < FEWEST_ELEMENTS || 2 * rows * columns > problem->m * problem->n ||
        !is_filled(from, of.low, of.high))
        return false;
    char of_rows[LINES_TEXT_SIZE], of_columns[LINES_TEXT_SIZE];
    found->name = "block";
    snprintf(found->words, sizeof found->words, "%s of %s",
             range(of_rows, of.low.row, of.high.row, "row", "rows"),
             range(of_columns, of.low.column, of.high.column, "column", "columns"));
    return true;
}

static bool match_entries(const evidence *from, outline of, site_of_errors *found) {
    const tilemark_problem *problem = &from->data->problem;
    const int64_t first = of.low.entry, last = of.high.entry;
    if (last - first + 1 == problem->batch ||
        !is_filled(from, (coordinates){first, 0, 0}, (coordinates){last, problem->m, problem->n}))
        return false;
    char entries[LINES_TEXT_SIZE];
    found->name = "batch";
    snprintf(found->words, sizeof found->words, "%s of %" PRId64,
             range(entries, first, last, "matrix", "matrices"), problem->batch);
    return true;
}

void locate_errors(const evidence *from, const tilemark_variant *variant, cause *into) {
    const tilemark_problem *problem = &from->data->problem;
    const bool is_unwritten = were_left_alone(from);
    const bool is_read = from->data->operands[operations[problem->op].output] != NULL;
    const char *unwritten = is_read ? "were left as they were" : "were never written";
    // Uneven data have lines of their own kinds, and constant data matrices, which a fault of arithmetic
    // would trace out.
    const pattern *data = &patterns[from->data->pattern];
    const bool has_shape =
        from->wrong_count >= FEWEST_ELEMENTS && (is_unwritten || !(data->uneven || data->is_constant));
    outline of = {{INT64_MAX, INT64_MAX, INT64_MAX}, {0, 0, 0}, problem->m, problem->n};
    site_of_errors found = {0};
    if (has_shape) {
        for_each_seen(from, extend_box, &of);
        for_each_seen(from, shrink_corner, &of);
    }
    if (has_shape && (match_corner(from, variant, of, &found) || match_block(from, of, &found) ||
                      match_entries(from, of, &found)))
        add_cause(into, found.name, "The wrong elements %s %s%s%s%s%s", from->is_whole ? "are" : "are likely",
                  found.words, is_unwritten ? ", which " : "", is_unwritten ? unwritten : "",
                  found.guess ? ", so likely " : "", found.guess ? found.guess : "");
    else if (is_unwritten)
        add_cause(into, "unwritten", "The wrong elements %s", unwritten);
    else if (from->was_left_alone[0] && !is_read)
        add_cause(into, "unwritten", "Some of the wrong elements were never written");
}
