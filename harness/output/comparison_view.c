// Results side by side, as a reader sees them. Each goes by its number, and ratios are over the first.
#include "views.h"

#include "results/fields.h"
#include "results/query.h"
#include "results/write.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

static double gflops_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.gflops; }
static double peak_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.percent_of_peak; }
static double error_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.error_ratio; }
static double efficiency_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.gflops_per_watt; }
static double host_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.host_us; }
static const char *as_figure(double value) { return figure(value, 3); }

// Each gives a column for each result, from the one numbered `first`.
static const struct measure {
    const char *key, *title;
    size_t first;
    double (*value)(const joined_row *row, size_t result_index);
    const char *(*text)(double value);
} measures[] = {
    {"gflops", "GFLOPS", 0, gflops_of, as_figure},
    {"ratio", "ratio", 1, speed_ratio, as_ratio},
    {"percent_of_peak", "of peak", 0, peak_of, as_percent},
    {"error_ratio", "test ratio", 0, error_of, as_figure},
    {"gflops_per_watt", "GFLOPS/W", 0, efficiency_of, as_figure},
    {"host_us", "host us", 0, host_of, as_figure},
};

static double value_of(const struct measure *what, const joined_row *row, size_t result_index) {
    return row->rows[result_index] ? what->value(row, result_index) : NAN;
}

// ---- The summary ----

static void view_results(document *page, const comparison *joined) {
    static const char *titles[] = {">#", "device", "timing", "commit", "started", "file"};
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    for (size_t i = 0; i < joined->result_count; i++) {
        const result *run = &joined->results[i];
        add_cell(&grid, format("%zu", i + 1));
        add_cell(&grid, format("%s%s", device_name(run), ran_on_host(run) ? " (no GPU)" : ""));
        add_cell(&grid, json_text(run->method, "timing"));
        add_cell(&grid, json_text(run->software, "commit"));
        add_cell(&grid, run->started);
        add_cell(&grid, format("%s%s%s", run->path, run->complete ? "" : " (incomplete)",
                               run->damage ? " (damaged)" : ""));
    }
    add_passage(page, PASSAGE_HEADING, "tilemark: comparison");
    add_table(page, grid);
}

static string_list condition_differences(const comparison *joined) {
    string_list all = {0};
    for (size_t i = 1; i < joined->result_count; i++) {
        string_list found = differences(joined->results[0].method, joined->results[i].method);
        append_all(&found, differences(joined->results[0].software, joined->results[i].software));
        for (size_t j = 0; j < found.count; j++)
            APPEND(all, printable(format("#1 and #%zu differ in %s", i + 1, found.items[j])));
    }
    return all;
}

typedef struct family_mean {
    const char *family, *variant;
    int rank;
    geometric_mean ratios[]; // One for each result.
} family_mean;

typedef struct family_mean_list {
    family_mean **items;
    size_t count;
    lookup by_key;
} family_mean_list;

static void add_ratios(family_mean_list *means, const comparison *joined, const joined_row *row,
                       const char *variant) {
    const char *family = family_of(row->any->test);
    void **slot = lookup_slot(&means->by_key, row_key(family, variant));
    if (!*slot)
        APPEND(*means,
               *slot = allocate(1, sizeof(family_mean) + joined->result_count * sizeof(geometric_mean)));
    family_mean *of = *slot;
    of->family = family;
    of->variant = variant;
    of->rank = family_rank(row->any->test);
    for (size_t i = 0; i < joined->result_count; i++)
        mean_add(&of->ratios[i], speed_ratio(row, i));
}

// Over the rows that were timed in every result, so that all the means cover the same cases.
static family_mean_list family_means(const comparison *joined) {
    family_mean_list means = {0};
    for (size_t i = 0; i < joined->count; i++) {
        const joined_row *row = &joined->items[i];
        bool timed_in_all = true;
        for (size_t j = 0; j < joined->result_count; j++)
            timed_in_all = timed_in_all && !isnan(speed_ratio(row, j));
        if (timed_in_all) {
            add_ratios(&means, joined, row, "(all)");
            add_ratios(&means, joined, row, row->any->variant);
        }
    }
    family_mean_list ordered = {0};
    for (int rank = 0; rank < family_count(); rank++)
        for (size_t i = 0; i < means.count; i++)
            if (means.items[i]->rank == rank)
                APPEND(ordered, means.items[i]);
    return ordered;
}

static void view_means(document *page, const comparison *joined) {
    family_mean_list means = family_means(joined);
    table grid = {.titles = split("operation,variant,>rows", ",")};
    for (size_t i = 1; i < joined->result_count; i++)
        APPEND(grid.titles, format(">#%zu over #1", i + 1));
    for (size_t i = 0; i < means.count; i++) {
        const family_mean *of = means.items[i];
        add_cell(&grid, of->family);
        add_cell(&grid, of->variant);
        add_cell(&grid, format("%zu", of->ratios[0].count));
        for (size_t j = 1; j < joined->result_count; j++)
            add_cell(&grid, as_ratio(mean_value(&of->ratios[j])));
    }
    if (means.count)
        add_passage(page, PASSAGE_HEADING, "Geometric mean of speed ratios");
    add_table(page, grid);
}

void view_comparison_summary(document *page, const comparison *joined) {
    view_results(page, joined);
    string_list found = condition_differences(joined);
    if (found.count)
        add_passage(page, PASSAGE_HEADING, "Differences in method and software");
    for (size_t i = 0; i < found.count; i++)
        add_passage(page, PASSAGE_ITEM, found.items[i]);
    view_means(page, joined);
}

// ---- The rows ----

static void add_joined_row(table *grid, const comparison *joined, const joined_row *row) {
    add_cell(grid, row->any->test->id);
    add_cell(grid, row->any->variant);
    for (const struct measure *what = measures; what < measures + COUNT_OF(measures); what++)
        for (size_t i = what->first; i < joined->result_count; i++) {
            bool shows_failure = what == measures && row->rows[i] && row_failed(row->rows[i]);
            add_cell(grid, shows_failure ? status_names[row->rows[i]->outcome.status]
                                         : what->text(value_of(what, row, i)));
        }
}

static const char *absent_from(const comparison *joined, const joined_row *row) {
    string_list numbers = {0};
    for (size_t i = 0; i < joined->result_count; i++)
        if (!row->rows[i])
            APPEND(numbers, format("#%zu", i + 1));
    return join(numbers, ", ");
}

void view_comparison_rows(document *page, const comparison *joined) {
    table shared = {.titles = split("case,variant", ",")},
          partial = {.titles = split("case,variant,absent from", ",")};
    for (const struct measure *what = measures; what < measures + COUNT_OF(measures); what++)
        for (size_t i = what->first; i < joined->result_count; i++)
            APPEND(shared.titles, format(">%s #%zu", what->title, i + 1));
    for (size_t i = 0; i < joined->count; i++) {
        const joined_row *row = &joined->items[i];
        size_t present = 0;
        for (size_t j = 0; j < joined->result_count; j++)
            present += row->rows[j] != NULL;
        if (present > 1)
            add_joined_row(&shared, joined, row);
        if (present < joined->result_count) {
            add_cell(&partial, row->any->test->id);
            add_cell(&partial, row->any->variant);
            add_cell(&partial, absent_from(joined, row));
        }
    }
    if (shared.cells.count)
        add_passage(page, PASSAGE_HEADING, "Side by side");
    add_table(page, shared);
    if (partial.cells.count)
        add_passage(page, PASSAGE_HEADING, "Not in every result");
    add_table(page, partial);
}

// ---- As data ----

static cJSON *joined_row_json(const comparison *joined, const joined_row *row, const char **column) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObjectCS(object, *column++, cJSON_CreateString(row->any->test->id));
    cJSON_AddItemToObjectCS(object, *column++, cJSON_CreateString(printable(row->any->variant)));
    for (size_t i = 0; i < joined->result_count; i++) {
        const char *status = row->rows[i] ? status_names[row->rows[i]->outcome.status] : "absent";
        cJSON_AddItemToObjectCS(object, *column++, cJSON_CreateString(status));
    }
    for (const struct measure *what = measures; what < measures + COUNT_OF(measures); what++)
        for (size_t i = what->first; i < joined->result_count; i++, column++)
            if (isfinite(value_of(what, row, i)))
                cJSON_AddItemToObjectCS(object, *column, measured_json(value_of(what, row, i)));
    return object;
}

static void add_means_json(cJSON *root, const comparison *joined) {
    family_mean_list means = family_means(joined);
    cJSON *list = cJSON_AddArrayToObject(root, "geometric_means");
    for (size_t i = 0; i < means.count; i++) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "operation", means.items[i]->family);
        cJSON_AddStringToObject(object, "variant", printable(means.items[i]->variant));
        for (size_t j = 1; j < joined->result_count; j++)
            cJSON_AddItemToObject(object, format("ratio_%zu", j + 1),
                                  measured_json(mean_value(&means.items[i]->ratios[j])));
        cJSON_AddItemToArray(list, object);
    }
}

cJSON *comparison_json(const comparison *joined) {
    string_list files = {0}, devices = {0}, columns = split("case,variant", ",");
    for (size_t i = 0; i < joined->result_count; i++) {
        APPEND(files, printable(joined->results[i].path));
        APPEND(devices, printable(device_name(&joined->results[i])));
        APPEND(columns, format("status_%zu", i + 1));
    }
    for (const struct measure *what = measures; what < measures + COUNT_OF(measures); what++)
        for (size_t i = what->first; i < joined->result_count; i++)
            APPEND(columns, format("%s_%zu", what->key, i + 1));

    cJSON *root = adopt_json(cJSON_CreateObject());
    json_add_strings(root, "files", files);
    json_add_strings(root, "devices", devices);
    json_add_strings(root, "differences", condition_differences(joined));
    add_means_json(root, joined);
    json_add_strings(root, "columns", columns);
    cJSON *rows = cJSON_AddArrayToObject(root, "rows");
    for (size_t i = 0; i < joined->count; i++)
        cJSON_AddItemToArray(rows, joined_row_json(joined, &joined->items[i], columns.items));
    return root;
}
