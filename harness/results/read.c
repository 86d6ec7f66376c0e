// Reading result files, which may have been cut off or edited.
#include "read.h"

#include "config/grid.h"
#include "config/thresholds.h"
#include "damage.h"
#include "fields.h"
#include "query.h"
#include "support/files.h"
#include "support/memory.h"
#include "write.h"

#include <math.h>
#include <string.h>

enum { MOST_RESULT_MIB = 2047 };

static const cJSON *member_of(const cJSON *object, const char *name) {
    // A large file takes millions of look-ups, and the first letter settles most comparisons.
    const cJSON *member = cJSON_IsObject(object) ? object->child : NULL;
    while (member && (*member->string != *name || strcmp(member->string, name) != 0))
        member = member->next;
    return member;
}

static exit_code require(const json_source *source, const cJSON *object, const char *name,
                         cJSON_bool (*has_type)(const cJSON *), error *err) {
    const cJSON *member = member_of(object, name);
    if (has_type(member))
        return EXIT_PASSED;
    return json_fail(source, member ? member : object, err,
                     "\"%s\" is %s, so this is not a sound result file", name,
                     member ? "of the wrong type" : "missing");
}

// ---- Rows ----

static exit_code read_case(const json_source *source, const cJSON *object, test_case *test, error *err) {
    *test = default_case(TILEMARK_GEMM);
    for (key_id key = 0; key < RESOLVED_KEY_COUNT; key++) {
        const cJSON *member = member_of(object, case_keys[key].name);
        key_value value = {0};
        if (!member)
            continue;
        TRY(read_one_value(source, member, key, &value, err));
        set_key(test, key, value);
    }
    test->id = case_id(test);
    if (strcmp(test->id, json_text(object, "case")) != 0)
        return json_fail(source, object, err, "the row's keys describe %s, but its \"case\" is \"%.100s\"",
                         test->id, json_text(object, "case"));
    return EXIT_PASSED;
}

static exit_code read_fields(const json_source *source, const cJSON *object, result_row *row, error *err) {
    for (const row_field *field = row_fields; field < row_fields + row_field_count; field++) {
        const cJSON *member = member_of(object, field->name);
        void *value = (char *)row + field->offset;
        if (!member || cJSON_IsNull(member))
            continue;
        if (field->text_size && cJSON_IsString(member))
            memcpy(value, member->valuestring, strnlen(member->valuestring, field->text_size - 1));
        else if (!field->text_size && isfinite(cJSON_GetNumberValue(member)) && member->valuedouble >= 0)
            *(double *)value = member->valuedouble;
        else
            return json_fail(source, member, err, "expected %s",
                             field->text_size ? "text" : "a number, zero or more");
    }
    if (cJSON_IsNull(member_of(object, "error_ratio")))
        row->outcome.error_ratio = INFINITY;
    return EXIT_PASSED;
}

static exit_code read_samples(const json_source *source, const cJSON *list, outcome *into, error *err) {
    FOR_EACH_VALUE(sample, list) {
        double time_us = cJSON_GetNumberValue(sample);
        if (!isfinite(time_us) || time_us < 0 || into->sample_count == MAX_SAMPLES)
            return json_fail(source, sample, err, "expected at most %d times", MAX_SAMPLES);
        into->samples_us[into->sample_count++] = time_us;
    }
    return EXIT_PASSED;
}

static exit_code read_status(const json_source *source, const cJSON *object, outcome *into, error *err) {
    const char *name = json_text(object, "status");
    for (into->status = ROW_PASS; strcmp(name, status_names[into->status]) != 0; into->status++)
        if (into->status == ROW_SKIPPED)
            return json_fail(source, object, err, "unknown status \"%.60s\"", name);
    if (into->status == ROW_PASS && !(isfinite(into->error_ratio) && isfinite(into->error_limit)))
        return json_fail(source, object, err,
                         "a row that passed needs an \"error_ratio\" and an \"error_limit\"");
    return EXIT_PASSED;
}

static exit_code read_row(const json_source *source, const cJSON *object, result_row *row, error *err) {
    TRY(require(source, object, "case", cJSON_IsString, err));
    TRY(require(source, object, "variant", cJSON_IsString, err));
    test_case *test = allocate(1, sizeof *test);
    TRY(read_case(source, object, test, err));
    *row = blank_row(test, copy_text(json_text(object, "variant")));
    row->peer = cJSON_IsTrue(member_of(object, "peer"));
    row->required = cJSON_IsTrue(member_of(object, "required"));
    TRY(read_fields(source, object, row, err));
    TRY(read_samples(source, member_of(object, "samples_us"), &row->outcome, err));
    TRY(read_status(source, object, &row->outcome, err));
    return read_thresholds(source, member_of(object, "thresholds"), NULL, &row->thresholds, err);
}

typedef struct row_reader {
    result *into;
    size_t room;
    lookup seen;
} row_reader;

static row_reader begin_rows(result *into, size_t room) {
    into->rows = allocate(room, sizeof *into->rows);
    return (row_reader){.into = into, .room = room};
}

static exit_code add_row(row_reader *self, const json_source *source, const cJSON *object, error *err) {
    result_row *row = &self->into->rows[self->into->row_count++];
    TRY(read_row(source, object, row, err));
    void **slot = lookup_slot(&self->seen, row_key(row->test->id, row->variant));
    if (*slot)
        return json_fail(source, object, err, "a second row for %.60s on %s", row->variant, row->test->id);
    *slot = row;
    return EXIT_PASSED;
}

static exit_code read_rows(const json_source *source, const cJSON *rows, result *into, error *err) {
    row_reader reader = begin_rows(into, (size_t)cJSON_GetArraySize(rows));
    FOR_EACH_VALUE(object, rows) { TRY(add_row(&reader, source, object, err)); }
    return EXIT_PASSED;
}

static bool take_row(const json_source *object, void *context) {
    row_reader *self = context;
    error ignored;
    return self->into->row_count < self->room && !add_row(self, object, object->root, &ignored);
}

// Row by row, a large file takes half the time and memory of its whole tree. Returns the text without them.
static const char *drain_rows(const char *text, size_t length, result *into) {
    size_t room = 0;
    for (const char *at = text; (at = memmem(at, length - (size_t)(at - text), "\"variant\"", 9)); at++)
        room++;
    row_reader reader = begin_rows(into, room);
    return json_drain_list(text, length, "rows", take_row, &reader);
}

// ---- The file ----

static exit_code read_document(const json_source *source, result *into, error *err) {
    cJSON *root = source->root;
    TRY(require(source, root, "format", cJSON_IsNumber, err));
    if (json_number(root, "format") != RESULT_FORMAT)
        return json_fail(source, member_of(root, "format"), err,
                         "this release reads format %d; a newer file needs a newer tilemark", RESULT_FORMAT);
    TRY(require(source, root, "complete", cJSON_IsBool, err));
    TRY(require(source, root, "rows", cJSON_IsArray, err));
    const char *const names[] = {"device", "software", "method", "selection"};
    cJSON **parts[] = {&into->device, &into->software, &into->method, &into->selection};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        TRY(require(source, root, names[i], cJSON_IsObject, err));
        *parts[i] = cJSON_GetObjectItemCaseSensitive(root, names[i]);
    }
    TRY(require(source, into->device, "kind", cJSON_IsString, err));
    TRY(require(source, into->device, "name", cJSON_IsString, err));
    TRY(require(source, into->method, "timing", cJSON_IsString, err));

    into->complete = cJSON_IsTrue(member_of(root, "complete"));
    into->name = json_text(root, "name");
    into->started = json_text(root, "started");
    into->suite_arguments = json_strings(member_of(root, "command"), "suite");
    into->setting_arguments = json_strings(member_of(root, "command"), "settings");
    if (!into->row_count)
        TRY(read_rows(source, member_of(root, "rows"), into, err));
    cJSON_DeleteItemFromObjectCaseSensitive(root, "rows"); // Nothing borrows from them, and they are large.
    into->damage = find_damage(into, json_number(root, "row_count"));
    return EXIT_PASSED;
}

// A power cut or a kill in mid-write can leave a run's last line torn. This is the text without that line.
static const char *without_torn_row(const char *text) {
    const char *head_end = strstr(text, "\n  \"rows\": ["),
               *marker = strstr(text, "\n  \"complete\": false,\n");
    if (!head_end || !marker || marker > head_end)
        return NULL;
    const char *end = strchr(head_end, '[') + 1;
    for (const char *line = strchr(end, '\n'); line; line = strchr(line + 1, '\n'))
        if (line[-1] == ',')
            end = line - 1;
    return format("%.*s" RESULT_TAIL, (int)(end - text), text);
}

// Adds the rows only if there are none yet.
static exit_code read_text(const char *text, size_t length, result *into, error *err) {
    json_source source;
    exit_code code = json_parse(into->path, text, length, &source, err);
    const char *mended = code ? without_torn_row(text) : NULL;
    if (mended) {
        cJSON_Delete(source.root);
        code = json_parse(into->path, mended, strlen(mended), &source, err);
    }
    adopt_json(source.root);
    return code ? code : read_document(&source, into, err);
}

exit_code parse_result(const char *name, const char *text, size_t length, result *into, error *err) {
    *into = (result){.path = name};
    const char *rest = drain_rows(text, length, into);
    error ignored;
    if (rest && !read_text(rest, strlen(rest), into, &ignored))
        return EXIT_PASSED;
    // Only the whole tree can say where in the file a fault lies.
    *into = (result){.path = name};
    return read_text(text, length, into, err);
}

exit_code read_result(const char *path, result *into, error *err) {
    char *text = NULL;
    size_t length = 0;
    TRY(read_file(path, MOST_RESULT_MIB, &text, &length, err));
    return parse_result(path, text, length, into, err);
}
