// Rows as CSV that a spreadsheet opens without running anything.
#include "report.h"

#include "config/keys.h"
#include "results/fields.h"
#include "results/query.h"
#include "results/write.h"
#include "support/json.h"
#include "support/memory.h"

#include <string.h>

// A spreadsheet takes text that starts like a formula for one, unless an apostrophe comes first.
static void write_text(FILE *out, const char *text) {
    char first = text[strspn(text, " ")];
    bool quoted = strpbrk(text, ",;\"");
    fprintf(out, "%s%s", quoted ? "\"" : "", first && strchr("=+-@", first) ? "'" : "");
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            fputc('"', out);
        fputc(*at, out);
    }
    fputs(quoted ? "\"" : "", out);
}

static void write_record(FILE *out, string_list columns, const cJSON *object) {
    for (size_t i = 0; i < columns.count; i++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, columns.items[i]);
        if (cJSON_IsString(value))
            write_text(out, value->valuestring);
        else if (cJSON_IsRaw(value))
            fputs(value->valuestring, out);
        else if (cJSON_IsNull(value))
            fputs("inf", out);
        fputc(i + 1 < columns.count ? ',' : '\n', out);
    }
}

static string_list result_columns(void) {
    string_list columns = split("case,variant,status", ",");
    for (key_id key = 0; key < FIRST_EXTRA_KEY; key++)
        APPEND(columns, case_keys[key].name);
    for (size_t i = 0; i < row_field_count; i++) {
        APPEND(columns, row_fields[i].name);
        // Readers go by position, so the fields that are newer than these columns follow them.
        if (strcmp(row_fields[i].name, "throttle_reasons") == 0)
            APPEND(columns, "device");
        if (strcmp(row_fields[i].name, "pairs") == 0)
            APPEND(columns, "label");
        if (strcmp(row_fields[i].name, "inputs_key") == 0)
            for (key_id key = FIRST_EXTRA_KEY; key < FIRST_SHORTHAND_KEY; key++)
                APPEND(columns, case_keys[key].name);
    }
    return columns;
}

void write_csv(FILE *out, const report *from) {
    const cJSON *data = subject_json(from), *rows = json_member(data, "rows");
    string_list columns = data ? json_strings(data, "columns") : result_columns();
    fprintf(out, "%s\n", join(columns, ","));
    FOR_EACH_VALUE(record, rows) { write_record(out, columns, record); }
    for (size_t i = 0; !data && i < from->count; i++)
        FOR_EACH_ROW(row, &from->results[i]) {
            cJSON *record = row_json(row);
            cJSON_AddStringToObject(record, "device", printable(device_name(&from->results[i])));
            if (from->results[i].label)
                cJSON_AddStringToObject(record, "label", printable(from->results[i].label));
            write_record(out, columns, record);
            cJSON_Delete(record);
        }
}
