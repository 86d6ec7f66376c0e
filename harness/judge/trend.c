// What changed in a history: the steps in each row's speed and error, and its spells of failure.
#include "trend.h"

#include "support/memory.h"
#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const change_names[CHANGE_KIND_COUNT] = {"fails",  "error grew", "slower",
                                                     "faster", "error fell", "passes again"};

// Steps are sought in logarithms, so the rules are in shares of the figure.
static const struct quantity {
    size_t offset; // In a reading.
    double least;  // A smaller value counts as this, since zero has no logarithm.
    step_rules rules;
    change_kind rise, fall;
} speed = {offsetof(reading, gflops), 0, {0.01, 0.01, 0.002}, CHANGE_FASTER, CHANGE_SLOWER},
  accuracy = {offsetof(reading, error_ratio), 0.01, {0.2, 0.05, 0.02}, CHANGE_ERROR_GREW, CHANGE_ERROR_FELL};

bool fails_now(const row_history *row) {
    return row->items[row->count - 1].status != ROW_PASS && !has_ended(row);
}

bool has_ended(const row_history *row) { return row->items[row->count - 1].from->is_superseded; }

// ---- One row ----

static double value_in(const reading *read, const struct quantity *what) {
    return *(const double *)((const char *)read + what->offset);
}

// Times are not expected to agree between runs more closely than their samples do within one.
static step_rules rules_for(const row_history *row, const struct quantity *what) {
    double *noises = allocate(row->count, sizeof *noises);
    size_t count = 0;
    FOR_EACH_ITEM (const reading, read, *row)
        if (what == &speed && read->noise >= 0)
            noises[count++] = read->noise;
    step_rules rules = what->rules;
    rules.usual_deviation = fmax(rules.usual_deviation, count ? sort_for_median(noises, count) : 0);
    return rules;
}

static level_list add_steps(row_trend *to, const struct quantity *what) {
    const row_history *row = to->row;
    double *logarithms = allocate(row->count, sizeof *logarithms);
    size_t *indices = allocate(row->count, sizeof *indices), count = 0;
    for (size_t i = 0; i < row->count; i++)
        if (!isnan(value_in(&row->items[i], what))) {
            logarithms[count] = log(fmax(value_in(&row->items[i], what), what->least));
            indices[count++] = i;
        }
    level_list levels = find_levels(logarithms, count, rules_for(row, what));
    FOR_EACH_ITEM (level, next, levels) {
        next->value = exp(next->value);
        if (next > levels.items)
            APPEND(to->changes,
                   (change){next->value > next[-1].value ? what->rise : what->fall, row,
                            &row->items[indices[next->first]], &row->items[indices[next->first - 1]],
                            next[-1].value, next->value, next->confirmed});
        next->first = indices[next->first];
    }
    return levels;
}

// A wrong answer is never noise, so a single one counts.
static void add_failures(row_trend *to) {
    const reading *previous = NULL;
    FOR_EACH_ITEM (const reading, read, *to->row) {
        const bool failed = previous && previous->status != ROW_PASS;
        if ((read->status != ROW_PASS) != failed)
            APPEND(to->changes, (change){failed ? CHANGE_PASSES_AGAIN : CHANGE_FAILS, to->row, read, previous,
                                         NAN, NAN, true});
        previous = read;
    }
}

// ---- Orders ----

static int ascending(double a, double b) { return (a > b) - (a < b); }

static double size_of(const change *of) { return isnan(of->before) ? 0 : fabs(log(of->after / of->before)); }

static int worst_first(const change *a, const change *b) {
    return a->kind != b->kind ? ascending(a->kind, b->kind) : ascending(size_of(b), size_of(a));
}

static int by_name(const row_history *a, const row_history *b) {
    const int by_line = strcmp(a->line->name, b->line->name), by_case = strverscmp(a->case_id, b->case_id);
    return by_line ? by_line : by_case ? by_case : strcmp(a->variant, b->variant);
}

static int oldest_first(const void *left, const void *right) {
    const change *a = left, *b = right;
    return a->first != b->first ? (a->first < b->first ? -1 : 1) : worst_first(a, b);
}

static int newest_first(const void *left, const void *right) {
    const change *a = left, *b = right;
    // The entries lie in one array, in the order of time.
    if (a->first->from != b->first->from)
        return a->first->from > b->first->from ? -1 : 1;
    return worst_first(a, b) ? worst_first(a, b) : by_name(a->row, b->row);
}

static const change *worst_change(const row_trend *of) {
    const change *worst = NULL;
    FOR_EACH_ITEM (const change, next, of->changes)
        worst = !worst || worst_first(next, worst) < 0 ? next : worst;
    return worst;
}

static int changed_first(const void *left, const void *right) {
    const row_trend *a = left, *b = right;
    if (fails_now(a->row) != fails_now(b->row))
        return fails_now(a->row) ? -1 : 1;
    const change *of_a = worst_change(a), *of_b = worst_change(b);
    const int order = of_a && of_b ? worst_first(of_a, of_b) : !of_a - !of_b;
    return order ? order : by_name(a->row, b->row);
}

trend find_trend(result_history history) {
    trend found = {history, allocate(history.rows.count, sizeof(row_trend)), history.rows.count, {0}};
    for (size_t i = 0; i < found.count; i++) {
        row_trend *next = &found.items[i];
        next->row = history.rows.items[i];
        next->speed = add_steps(next, &speed);
        next->error = add_steps(next, &accuracy);
        add_failures(next);
        if (next->changes.count)
            qsort(next->changes.items, next->changes.count, sizeof(change), oldest_first);
        FOR_EACH_ITEM (const change, each, next->changes)
            APPEND(found.changes, *each);
    }
    qsort(found.items, found.count, sizeof *found.items, changed_first);
    if (found.changes.count)
        qsort(found.changes.items, found.changes.count, sizeof(change), newest_first);
    return found;
}
