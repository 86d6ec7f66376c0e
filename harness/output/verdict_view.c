// A verdict as a reader sees it: the worst findings, and what to do next.
#include "views.h"

#include "judge/digest.h"
#include "results/fields.h"
#include "results/query.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

enum { MOST_NOTICES = 20, MOST_COMMANDS = 5 };

static const char *case_of(const finding *of) { return of->row ? of->row->test->id : ""; }
static const char *variant_of(const finding *of) { return of->row ? of->row->variant : ""; }

static void view_findings(document *page, const digest *shown) {
    static const char *titles[] = {"finding", "case", "variant", "cause", "also in", "detail"};
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    FOR_EACH_ITEM (const finding_group, next, *shown) {
        const finding *first = next->first;
        const char *cells[COUNT_OF(titles)] = {finding_types[first->kind].name,
                                               case_of(first),
                                               variant_of(first),
                                               cause_of(first),
                                               next->count > 1 ? counted(next->count - 1, "case") : "",
                                               first->detail};
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            add_cell(&grid, cells[i]);
    }
    add_passage(page, PASSAGE_HEADING, "Findings, worst first");
    add_table(page, grid);
    if (shown->left_out)
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("%zu more are not shown; `tilemark gate` lists them all with --csv or --junit.",
                           shown->left_out));
}

static void view_advice(document *page, const result *run, const digest *shown) {
    add_passage(page, PASSAGE_HEADING, "What to do next");
    size_t of_this_kind = 0;
    for (size_t i = 0; i < shown->count; i++) {
        const finding *next = shown->items[i].first;
        const finding_type *type = &finding_types[next->kind];
        of_this_kind = i > 0 && shown->items[i - 1].first->kind == next->kind ? of_this_kind + 1 : 0;
        if (of_this_kind == 0)
            add_passage(page, PASSAGE_ITEM, format("%s: %s", type->name, type->advice));
        if (next->row && of_this_kind < MOST_COMMANDS)
            add_passage(page, PASSAGE_COMMAND, repeat_command(run, next->row));
    }
}

static void view_notices(document *page, string_list notices) {
    if (notices.count)
        add_passage(page, PASSAGE_HEADING, "Notices");
    for (size_t i = 0; i < notices.count && i < MOST_NOTICES; i++)
        add_passage(page, PASSAGE_ITEM, notices.items[i]);
    if (notices.count > MOST_NOTICES)
        add_passage(page, PASSAGE_ITEM,
                    format("and %zu more; `tilemark gate` lists them all with --json or --junit",
                           notices.count - MOST_NOTICES));
}

static const char *tally(const result *run) {
    size_t counts[COUNT_OF(status_names)] = {0};
    FOR_EACH_ROW(row, run) { counts[row->outcome.status]++; }
    string_list parts = {0};
    APPEND(parts, format("%s passed the check", counted(counts[ROW_PASS], "row")));
    for (size_t status = ROW_PASS + 1; status < COUNT_OF(counts); status++)
        if (counts[status])
            APPEND(parts, format("%zu %s", counts[status], status_names[status]));
    return join(parts, ", ");
}

void view_verdict(document *page, const result *run, const verdict *found) {
    if (found->findings.count) {
        const digest shown = digest_of(found);
        view_findings(page, &shown);
        view_advice(page, run, &shown);
    }
    view_notices(page, found->notices);
    if (found->rows_compared) {
        const char *change = as_ratio(mean_value(&found->speed_change));
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("Compared %s with the baseline%s%s.", counted(found->rows_compared, "row"),
                           *change ? "; the geometric mean of their speed over it is " : "", change));
    }
    if (found->rows_paired)
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("Timed %s against %s; the geometric mean of the change in time is %s.",
                           counted(found->rows_paired, "row"), reference_build(run),
                           as_change(mean_value(&found->paired_change))));
    const char *word = found->code ? format("FAILED with %s (exit %d)",
                                            counted(found->findings.count, "finding"), found->code)
                                   : "PASSED";
    const char *aside =
        found->notices.count ? format(" See %s above.", counted(found->notices.count, "notice")) : "";
    add_passage(page, PASSAGE_PARAGRAPH, format("%s: %s.%s", word, tally(run), aside));
}

cJSON *verdict_json(const verdict *found) {
    cJSON *root = adopt_json(cJSON_CreateObject());
    cJSON_AddBoolToObject(root, "passed", !found->code);
    cJSON_AddNumberToObject(root, "exit_code", found->code);
    cJSON_AddNumberToObject(root, "rows_compared", (double)found->rows_compared);
    cJSON_AddNumberToObject(root, "rows_paired", (double)found->rows_paired);
    cJSON *notices = cJSON_AddArrayToObject(root, "notices");
    for (size_t i = 0; i < found->notices.count; i++)
        cJSON_AddItemToArray(notices, cJSON_CreateString(printable(found->notices.items[i])));
    static const char *columns[] = {"finding", "case", "variant", "detail", "cause"};
    json_add_strings(root, "columns", (string_list){columns, COUNT_OF(columns)});
    cJSON *rows = cJSON_AddArrayToObject(root, "rows");
    FOR_EACH_ITEM (const finding, next, found->findings) {
        const char *cells[COUNT_OF(columns)] = {finding_types[next->kind].name, case_of(next),
                                                variant_of(next), next->detail, cause_of(next)};
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(rows, row);
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            cJSON_AddStringToObject(row, columns[i], printable(cells[i]));
    }
    return root;
}
