// A history's changes, as a reader sees them and as data.
#include "trend_view.h"

#include "charts/chart.h"
#include "results/conditions.h"
#include "results/fields.h"
#include "results/query.h"
#include "results/write.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

enum { MOST_RESULTS_LISTED = 20, MOST_CHANGES_EACH = 15, MOST_FAULTS_LISTED = 10 };

static bool is_of_speed(const change *of) { return of->kind == CHANGE_SLOWER || of->kind == CHANGE_FASTER; }

// As in the gate, a slowdown is in time, so that half the speed is 100% slower.
const char *change_in_words(const change *of) {
    const char *name = change_names[of->kind], *doubt = of->confirmed ? "" : " (unconfirmed)";
    const double factor = fmax(of->after / of->before, of->before / of->after);
    if (is_of_speed(of))
        return format("%s %s%s", as_percent(100 * (factor - 1)), name, doubt);
    if (of->kind == CHANGE_FAILS)
        return format("%s (%s)", name, status_names[of->first->status]);
    return isnan(factor) ? name : format("%s %s%s", name, as_ratio(factor), doubt);
}

// ---- The summary ----

static bool has_change(const row_trend *row, change_kind kind) {
    FOR_EACH_ITEM (const change, next, row->changes)
        if (next->kind == kind)
            return true;
    return false;
}

static const char *tally_sentence(const trend *found) {
    static const char *const phrases[] = {"failed", "grew in error", "became slower", "became faster",
                                          "fell in error"};
    const char *results = counted(found->history.result_count, "result");
    size_t changed = 0, longest = 0;
    FOR_EACH_ITEM (const row_trend, row, *found) {
        changed += row->changes.count > 0;
        longest = row->row->count > longest ? row->row->count : longest;
    }
    if (!changed && longest < 2)
        return "No row is in two results of one device and timing method, so there is no history yet.";
    if (!changed)
        return format("Nothing changed in %s over %s.", counted(found->count, "row"), results);
    string_list parts = {0};
    for (change_kind kind = 0; kind < COUNT_OF(phrases); kind++) {
        size_t count = 0;
        FOR_EACH_ITEM (const row_trend, row, *found)
            count += has_change(row, kind);
        if (count)
            APPEND(parts, format("%zu %s", count, phrases[kind]));
    }
    const change *latest = found->changes.items;
    return format("%zu of %s changed over %s: %s. The latest change is at %s, in %s on %s: %s.", changed,
                  counted(found->count, "row"), results, join(parts, ", "), latest->first->from->name,
                  latest->row->variant, latest->row->case_id, change_in_words(latest));
}

static const char *with_date(const history_entry *of) {
    return *of->head.started ? format("%s (%.10s)", of->name, of->head.started) : of->name;
}

static void view_timelines(document *page, const result_history *history) {
    table grid = {.titles = split("device and method,first,last,>results", ",")};
    for (size_t i = 0; i < history->timelines.count; i++) {
        const timeline *line = history->timelines.items[i];
        add_cell(&grid, line->name);
        add_cell(&grid, with_date(line->items[0]));
        add_cell(&grid, with_date(line->items[line->count - 1]));
        add_cell(&grid, format("%zu", line->count));
    }
    add_table(page, grid);
}

void view_trend_summary(document *page, const trend *found) {
    const result_history *history = &found->history;
    size_t failing = 0, ended = 0;
    FOR_EACH_ITEM (const row_trend, row, *found) {
        failing += fails_now(row->row);
        ended += has_ended(row->row);
    }
    add_passage(page, PASSAGE_PARAGRAPH, tally_sentence(found));
    if (failing)
        add_passage(page, PASSAGE_ITEM, format("Still failing: %s.", counted(failing, "row")));
    if (ended)
        add_passage(page, PASSAGE_ITEM, format("No longer run: %s.", counted(ended, "row")));
    view_timelines(page, history);
    if (history->notices.count || history->faults.count)
        add_passage(page, PASSAGE_HEADING, "Notices");
    for (size_t i = 0; i < history->faults.count && i < MOST_FAULTS_LISTED; i++)
        add_passage(page, PASSAGE_ITEM, format("left out: %s", history->faults.items[i]));
    if (history->faults.count > MOST_FAULTS_LISTED)
        add_passage(
            page, PASSAGE_ITEM,
            format("left out: %zu more, which --json lists", history->faults.count - MOST_FAULTS_LISTED));
    FOR_EACH_ITEM (const char *, text, history->notices)
        add_passage(page, PASSAGE_ITEM, *text);
}

// ---- The changes ----

static const char *level_text(const change *of, double value) {
    return isnan(value) ? "" : format(is_of_speed(of) ? "%s GFLOPS" : "test ratio %s", figure(value, 3));
}

static const char *kernel_change(const change *of) {
    const char *before = of->previous ? of->previous->kernel : "", *after = of->first->kernel;
    return *before && *after && strcmp(before, after) != 0 ? format("%s, was %s", after, before) : "";
}

// Says what else differs between the result and the one before, where the cause is likely to be.
static void view_circumstances(document *page, const trend *found, change_list changes) {
    const history_entry *at = changes.items->first->from, *before = NULL;
    FOR_EACH_ITEM (const change, next, changes)
        if (next->previous && (!before || next->previous->from->position > before->position))
            before = next->previous->from;
    add_passage(page, PASSAGE_HEADING, format("At %s", at->name));
    string_list facts = {0};
    const char *const candidates[] = {at->head.started, at->name == at->place ? "" : at->place,
                                      found->history.timelines.count > 1 ? at->line->name : "",
                                      before ? format("after %s", before->name) : ""};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (*candidates[i])
            APPEND(facts, candidates[i]);
    if (facts.count)
        add_passage(page, PASSAGE_ITEM, join(facts, "; "));
    if (!before)
        return;
    string_list other = setup_differences(&before->head, &at->head);
    append_all(&other, differences(before->head.device, at->head.device));
    FOR_EACH_ITEM (const char *, text, other)
        if (strncmp(*text, "peak_gflops:", strlen("peak_gflops:")) != 0) // They follow from the other facts.
            add_passage(page, PASSAGE_ITEM, format("the two differ in %s", *text));
}

static void view_result_changes(document *page, const trend *found, change_list changes) {
    view_circumstances(page, found, changes);
    table grid = {.titles = split("case,variant,change,>before,>after,kernel", ",")};
    for (size_t i = 0; i < changes.count && i < MOST_CHANGES_EACH; i++) {
        const change *next = &changes.items[i];
        const char *const cells[] = {next->row->case_id,
                                     next->row->variant,
                                     change_in_words(next),
                                     level_text(next, next->before),
                                     level_text(next, next->after),
                                     kernel_change(next)};
        for (size_t j = 0; j < COUNT_OF(cells); j++)
            add_cell(&grid, cells[j]);
    }
    add_table(page, grid);
    if (changes.count > MOST_CHANGES_EACH)
        add_passage(page, PASSAGE_ITEM,
                    format("and %zu more, which --csv lists", changes.count - MOST_CHANGES_EACH));
}

void view_changes(document *page, const trend *found) {
    const change_list all = found->changes;
    bool has_errors = false, has_doubts = false;
    FOR_EACH_ITEM (const change, next, all) {
        has_errors = has_errors || (!is_of_speed(next) && !isnan(next->before));
        has_doubts = has_doubts || !next->confirmed;
    }
    if (all.count)
        add_passage(
            page, PASSAGE_PARAGRAPH,
            format("Each change stands under the first result that shows it, the newest first.%s%s",
                   has_doubts ? " An unconfirmed one rests on too few results to rule out an outlier." : "",
                   has_errors ? " " TEST_RATIO_NOTE : ""));
    size_t first = 0;
    for (size_t listed = 0, end = 0; first < all.count && listed < MOST_RESULTS_LISTED;
         listed++, first = end) {
        while (end < all.count && all.items[end].first->from == all.items[first].first->from)
            end++;
        view_result_changes(page, found, (change_list){all.items + first, end - first});
    }
    if (first < all.count)
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("Not shown: %s, which --csv lists.", counted(all.count - first, "older change")));
}

// ---- As data ----

static const char *columns[] = {"change",    "case",   "variant", "device_and_method",
                                "result",    "file",   "started", "previous",
                                "certainty", "before", "after"};

static cJSON *change_json(const change *of) {
    const history_entry *at = of->first->from;
    const char *const texts[] = {change_names[of->kind],
                                 of->row->case_id,
                                 of->row->variant,
                                 at->line->name,
                                 at->name,
                                 at->head.path,
                                 at->head.started,
                                 of->previous ? of->previous->from->name : "",
                                 of->confirmed ? "confirmed" : "unconfirmed"};
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cJSON_AddStringToObject(object, columns[i], printable(texts[i]));
    if (!isnan(of->before)) {
        cJSON_AddItemToObject(object, "before", measured_json(of->before));
        cJSON_AddItemToObject(object, "after", measured_json(of->after));
    }
    return object;
}

static void add_texts(cJSON *object, const char *name, string_list texts) {
    cJSON *list = cJSON_AddArrayToObject(object, name);
    FOR_EACH_ITEM (const char *, text, texts)
        cJSON_AddItemToArray(list, cJSON_CreateString(printable(*text)));
}

cJSON *trend_json(const trend *found) {
    cJSON *root = adopt_json(cJSON_CreateObject());
    cJSON_AddNumberToObject(root, "results", (double)found->history.result_count);
    add_texts(root, "left_out", found->history.faults);
    add_texts(root, "notices", found->history.notices);
    add_texts(root, "columns", (string_list){columns, COUNT_OF(columns)});
    cJSON *rows = cJSON_AddArrayToObject(root, "rows");
    FOR_EACH_ITEM (const change, next, found->changes)
        cJSON_AddItemToArray(rows, change_json(next));
    return root;
}
