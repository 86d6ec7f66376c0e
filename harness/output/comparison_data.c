// Results side by side, as data for JSON and CSV. Each goes by its number.
#include "views.h"

#include "measures.h"
#include "results/fields.h"
#include "results/query.h"
#include "results/write.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

static cJSON *joined_row_json(const comparison *joined, const joined_row *row, const char **column) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObjectCS(object, *column++, cJSON_CreateString(row->any->test->id));
    cJSON_AddItemToObjectCS(object, *column++, cJSON_CreateString(printable(row->any->variant)));
    for (size_t i = 0; i < joined->result_count; i++) {
        const char *status = row->rows[i] ? status_names[row->rows[i]->outcome.status] : "absent";
        cJSON_AddItemToObjectCS(object, *column++, cJSON_CreateString(status));
    }
    for (const measure *what = measures; what < measures + MEASURE_COUNT; what++)
        for (size_t i = what->first; i < joined->result_count; i++, column++)
            if (isfinite(measure_of(what, row, i)))
                cJSON_AddItemToObjectCS(object, *column, measured_json(measure_of(what, row, i)));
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
    string_list files = {0}, devices = {0}, names = {0}, numbers = {0}, columns = split("case,variant", ",");
    for (size_t i = 0; i < joined->result_count; i++) {
        APPEND(files, printable(joined->results[i].path));
        APPEND(devices, printable(device_name(&joined->results[i])));
        APPEND(names, printable(joined->names[i]));
        APPEND(numbers, format("#%zu", i + 1));
        APPEND(columns, format("status_%zu", i + 1));
    }
    for (const measure *what = measures; what < measures + MEASURE_COUNT; what++)
        for (size_t i = what->first; i < joined->result_count; i++)
            APPEND(columns, format("%s_%zu", what->key, i + 1));

    cJSON *root = adopt_json(cJSON_CreateObject());
    json_add_strings(root, "files", files);
    json_add_strings(root, "devices", devices);
    json_add_strings(root, "names", names);
    json_add_strings(root, "differences", condition_differences(joined, numbers.items));
    add_means_json(root, joined);
    json_add_strings(root, "columns", columns);
    cJSON *rows = cJSON_AddArrayToObject(root, "rows");
    for (size_t i = 0; i < joined->count; i++)
        cJSON_AddItemToArray(rows, joined_row_json(joined, &joined->items[i], columns.items));
    return root;
}
