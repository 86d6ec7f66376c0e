// Results as JSON.
#include "write.h"

#include "config/keys.h"
#include "config/thresholds.h"
#include "fields.h"
#include "support/memory.h"

#include <errno.h>
#include <math.h>

cJSON *measured_json(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.7g", value);
    return isfinite(value) ? cJSON_CreateRaw(text) : cJSON_CreateNull();
}

static void add_text(cJSON *object, const char *name, const char *text) {
    cJSON_AddItemToObjectCS(object, name, cJSON_CreateString(printable(text)));
}

static void add_fields(cJSON *object, const result_row *row) {
    for (const row_field *field = row_fields; field < row_fields + row_field_count; field++) {
        const void *value = (const char *)row + field->offset;
        if (field->text_size && *(const char *)value)
            add_text(object, field->name, value);
        else if (!field->text_size && !isnan(*(const double *)value))
            cJSON_AddItemToObjectCS(object, field->name, measured_json(*(const double *)value));
    }
}

cJSON *row_json(const result_row *row) {
    errno = 0;
    cJSON *object = cJSON_CreateObject();
    add_text(object, "case", row->test->id);
    for (key_id key = 0; key < FIRST_SHORTHAND_KEY; key++)
        if (is_recorded(row->test, key))
            cJSON_AddItemToObjectCS(object, case_keys[key].name, key_json(row->test, key));
    add_text(object, "variant", row->variant);
    if (row->build)
        add_text(object, "build", row->build);
    if (row->reference)
        cJSON_AddTrueToObject(object, "reference");
    if (row->plan)
        cJSON_AddTrueToObject(object, "plan");
    if (row->plugin)
        cJSON_AddTrueToObject(object, "plugin");
    if (row->peer)
        cJSON_AddTrueToObject(object, "peer");
    if (row->required)
        cJSON_AddTrueToObject(object, "required");
    add_text(object, "status", status_names[row->outcome.status]);
    add_fields(object, row);
    if (row->thresholds.count)
        cJSON_AddItemToObjectCS(object, "thresholds", thresholds_json(row->thresholds));
    cJSON *samples = row->outcome.sample_count ? cJSON_AddArrayToObject(object, "samples_us") : NULL;
    for (int i = 0; i < row->outcome.sample_count; i++)
        cJSON_AddItemToArray(samples, measured_json(row->outcome.samples_us[i]));
    // cJSON leaves out a member that it has no memory for.
    return or_out_of_memory(errno == ENOMEM ? NULL : object);
}

void write_json(FILE *out, const cJSON *tree) {
    char *text = tree ? or_out_of_memory(cJSON_PrintUnformatted(tree)) : NULL;
    fputs(text ? text : "{}", out);
    cJSON_free(text);
}

static void write_member(FILE *out, const char *name, const cJSON *value) {
    fprintf(out, "  \"%s\": ", name);
    write_json(out, value);
    fputs(",\n", out);
}

static void write_head(FILE *out, const result *from) {
    fprintf(out, "{\n  \"format\": %d,\n  \"complete\": %s,\n", RESULT_FORMAT,
            from->complete ? "true" : "false");
    if (from->complete)
        fprintf(out, "  \"row_count\": %zu,\n", from->row_count);
    write_member(out, "name", adopt_json(cJSON_CreateString(from->name)));
    if (from->label)
        write_member(out, "label", adopt_json(cJSON_CreateString(from->label)));
    write_member(out, "started", adopt_json(cJSON_CreateString(from->started)));
    cJSON *command = adopt_json(cJSON_CreateObject());
    json_add_strings(command, "suite", from->suite_arguments);
    json_add_strings(command, "settings", from->setting_arguments);
    write_member(out, "command", command);
    write_member(out, "device", from->device);
    write_member(out, "software", from->software);
    if (from->plugins)
        write_member(out, "plugins", from->plugins);
    if (from->mixed)
        write_member(out, "mixed", from->mixed);
    write_member(out, "method", from->method);
    write_member(out, "selection", from->selection);
    fputs("  \"rows\": [", out);
}

void write_result_rows(FILE *out, const result *from, size_t first) {
    for (size_t i = first; i < from->row_count; i++) {
        cJSON *row = row_json(&from->rows[i]);
        fputs(i ? ",\n    " : "\n    ", out);
        write_json(out, row);
        cJSON_Delete(row);
    }
}

void write_result(FILE *out, const result *from) {
    write_head(out, from);
    write_result_rows(out, from, 0);
    fputs(RESULT_TAIL, out);
}
