// Reading result files, which may have been cut off or edited.
#include "read.h"

#include "config/resolve.h"
#include "config/thresholds.h"
#include "config/values.h"
#include "damage.h"
#include "fields.h"
#include "journal.h"
#include "query.h"
#include "support/files.h"
#include "support/memory.h"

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

static exit_code check_type(const json_source *source, const cJSON *object, const char *name,
                            cJSON_bool (*has_type)(const cJSON *), error *err) {
    return member_of(object, name) ? require(source, object, name, has_type, err) : EXIT_PASSED;
}

// ---- Rows ----

static exit_code read_case(const json_source *source, const cJSON *object, test_case *test, error *err) {
    *test = default_case(TILEMARK_GEMM);
    for (key_id key = 0; key < FIRST_SHORTHAND_KEY; key++) {
        const cJSON *member = member_of(object, case_keys[key].name);
        key_value value = {0};
        if (!member)
            continue;
        TRY(read_one_value(source, member, key, &value, err));
        set_key(test, key, value);
    }
    resolve_case(test);
    if (!can_give(&precisions[test->problem.precision], named_output(test)))
        return json_fail(source, object, err, "the row's precision cannot give its output");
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

static exit_code read_build(const json_source *source, const cJSON *object, result_row *row, error *err) {
    if (!row->reference && !member_of(object, "build"))
        return EXIT_PASSED;
    TRY(require(source, object, "build", cJSON_IsString, err));
    row->build = copy_text(json_text(object, "build"));
    const size_t length = strlen(row->build);
    if (strncmp(row->variant, row->build, length) != 0 || row->variant[length] != ':')
        return json_fail(source, object, err, "the row's \"variant\" does not start with its \"build\"");
    return EXIT_PASSED;
}

static exit_code read_row(const json_source *source, const cJSON *object, result_row *row, error *err) {
    TRY(require(source, object, "case", cJSON_IsString, err));
    TRY(require(source, object, "variant", cJSON_IsString, err));
    test_case *test = allocate(1, sizeof *test);
    TRY(read_case(source, object, test, err));
    *row = blank_row(test, copy_text(json_text(object, "variant")));
    const char *const marks[] = {"plan", "plugin", "peer", "required", "reference"};
    bool *const values[] = {&row->plan, &row->plugin, &row->peer, &row->required, &row->reference};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        TRY(check_type(source, object, marks[i], cJSON_IsBool, err));
        *values[i] = cJSON_IsTrue(member_of(object, marks[i]));
    }
    TRY(read_build(source, object, row, err));
    TRY(read_fields(source, object, row, err));
    TRY(read_samples(source, member_of(object, "samples_us"), &row->outcome, err));
    TRY(read_status(source, object, &row->outcome, err));
    return read_thresholds(source, member_of(object, "thresholds"), NULL, &row->thresholds, err);
}

// A row's fault is kept until the rest is known to be a whole result file of this format.
typedef struct row_reader {
    long_list *rows;
    lookup seen;
    exit_code code;
    error fault;
} row_reader;

static exit_code add_row(row_reader *self, const json_source *source, error *err) {
    result_row *row = extend_long_list(self->rows, sizeof *row);
    TRY(read_row(source, source->root, row, err));
    void **slot = lookup_slot(&self->seen, row_key(row->test->id, row->variant));
    if (*slot)
        return json_fail(source, source->root, err, "a second row for %.60s on %s", row->variant,
                         row->test->id);
    *slot = self;
    return EXIT_PASSED;
}

static void take_row(const json_source *element, void *context) {
    row_reader *self = context;
    if (!self->code)
        self->code = add_row(self, element, &self->fault);
}

// ---- The file ----

static exit_code read_head(const json_source *source, result *into, error *err) {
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

    TRY(check_type(source, root, "row_count", cJSON_IsNumber, err));
    TRY(check_type(source, root, "name", cJSON_IsString, err));
    TRY(check_type(source, root, "label", cJSON_IsString, err));
    TRY(check_type(source, root, "started", cJSON_IsString, err));
    TRY(check_type(source, root, "command", cJSON_IsObject, err));
    TRY(check_type(source, root, "plugins", cJSON_IsArray, err));
    TRY(check_type(source, root, "mixed", cJSON_IsArray, err));
    TRY(check_type(source, into->method, "against", cJSON_IsString, err));
    if (reference_build(into) && !parse_percentage(json_text(into->method, "max_slowdown"), &(double){0}))
        return json_fail(source, into->method, err, "\"against\" needs a \"max_slowdown\", such as \"1%%\"");

    into->complete = cJSON_IsTrue(member_of(root, "complete"));
    into->name = json_text(root, "name");
    const char *label = json_text(root, "label");
    into->label = label[strspn(label, " ")] ? label : NULL;
    into->plugins = cJSON_GetObjectItemCaseSensitive(root, "plugins");
    into->mixed = cJSON_GetObjectItemCaseSensitive(root, "mixed");
    into->started = json_text(root, "started");
    into->suite_arguments = json_strings(member_of(root, "command"), "suite");
    into->setting_arguments = json_strings(member_of(root, "command"), "settings");
    return EXIT_PASSED;
}

// Row by row, a large file takes half the memory of its whole tree.
static exit_code parse_text(const char *name, const char *text, size_t length, json_source *source,
                            row_reader *reader, error *err) {
    *reader = (row_reader){.rows = new_long_list()};
    return json_parse(name, text, length, &(json_stream){"rows", take_row, reader}, source, err);
}

exit_code parse_result(const char *name, const char *text, size_t length, result *into, error *err) {
    json_source source;
    row_reader reader;
    exit_code code = parse_text(name, text, length, &source, &reader, err);
    const char *mended = code ? journal_without_torn_row(text) : NULL;
    TRY(mended ? parse_text(name, mended, strlen(mended), &source, &reader, err) : code);

    *into = (result){.path = name, .rows = reader.rows->items, .row_count = reader.rows->count};
    TRY(read_head(&source, into, err));
    if (reader.code)
        return fail(err, reader.code, "%s", reader.fault.message);
    into->damage = find_damage(into, json_number(source.root, "row_count"));
    return EXIT_PASSED;
}

exit_code read_result(const char *path, result *into, error *err) {
    char *text = NULL;
    size_t length = 0;
    TRY(read_file(path, MOST_RESULT_MIB, &text, &length, err));
    return parse_result(path, text, length, into, err);
}
