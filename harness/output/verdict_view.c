// A verdict as a reader sees it: the worst findings, and what to do next.
#include "views.h"

#include "results/fields.h"
#include "results/query.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

enum { MOST_FINDINGS = 20, MOST_COMMANDS = 5 };

static const char *columns[] = {"finding", "case", "variant", "detail"};

static table findings_table(const verdict *found, size_t most) {
    table grid = {.titles = {columns, COUNT_OF(columns)}};
    for (size_t i = 0; i < found->findings.count && i < most; i++) {
        const finding *next = &found->findings.items[i];
        add_cell(&grid, finding_types[next->kind].name);
        add_cell(&grid, next->row ? next->row->test->id : "");
        add_cell(&grid, next->row ? next->row->variant : "");
        add_cell(&grid, next->detail);
    }
    return grid;
}

static void view_findings(document *page, const verdict *found) {
    add_passage(page, PASSAGE_HEADING, "Findings, worst first");
    add_table(page, findings_table(found, MOST_FINDINGS));
    if (found->findings.count > MOST_FINDINGS)
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("%zu more are not shown; `tilemark gate` lists them all with --csv or --junit.",
                           found->findings.count - MOST_FINDINGS));
}

static void view_advice(document *page, const result *run, const verdict *found) {
    add_passage(page, PASSAGE_HEADING, "What to do next");
    size_t of_this_kind = 0;
    for (size_t i = 0; i < found->findings.count; i++) {
        const finding *next = &found->findings.items[i];
        const finding_type *type = &finding_types[next->kind];
        of_this_kind = i > 0 && next[-1].kind == next->kind ? of_this_kind + 1 : 0;
        if (of_this_kind == 0)
            add_passage(page, PASSAGE_ITEM, format("%s: %s", type->name, type->advice));
        if (next->row && of_this_kind < MOST_COMMANDS)
            add_passage(page, PASSAGE_COMMAND, repeat_command(run, next->row));
    }
}

static void view_notices(document *page, string_list notices) {
    if (notices.count)
        add_passage(page, PASSAGE_HEADING, "Notices");
    for (size_t i = 0; i < notices.count && i < MOST_FINDINGS; i++)
        add_passage(page, PASSAGE_ITEM, notices.items[i]);
    if (notices.count > MOST_FINDINGS)
        add_passage(page, PASSAGE_ITEM,
                    format("and %zu more; `tilemark gate` lists them all with --json or --junit",
                           notices.count - MOST_FINDINGS));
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
        view_findings(page, found);
        view_advice(page, run, found);
    }
    view_notices(page, found->notices);
    if (found->rows_compared) {
        const char *change = as_ratio(mean_value(&found->speed_change));
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("Compared %s with the baseline%s%s.", counted(found->rows_compared, "row"),
                           *change ? "; the geometric mean of their speed over it is " : "", change));
    }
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
    cJSON *notices = cJSON_AddArrayToObject(root, "notices");
    for (size_t i = 0; i < found->notices.count; i++)
        cJSON_AddItemToArray(notices, cJSON_CreateString(printable(found->notices.items[i])));
    table grid = findings_table(found, found->findings.count);
    json_add_strings(root, "columns", grid.titles);
    cJSON *rows = cJSON_AddArrayToObject(root, "rows"), *row = NULL;
    for (size_t i = 0; i < grid.cells.count; i++) {
        if (i % COUNT_OF(columns) == 0)
            cJSON_AddItemToArray(rows, row = cJSON_CreateObject());
        cJSON_AddStringToObject(row, columns[i % COUNT_OF(columns)], grid.cells.items[i]);
    }
    return root;
}
