// Questions about a result that tables, the gate and reports all ask.
#include "query.h"

#include "config/keys.h"
#include "precision.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

bool row_timed(const result_row *row) { return row->outcome.status == ROW_PASS && row->outcome.time_us > 0; }

bool row_paired(const result_row *row) { return row_timed(row) && row->outcome.pairs > 0; }

const char *as_change(double ratio) { return isnan(ratio) ? "" : format("%+.2f%%", 100 * (ratio - 1)); }

const char *describe_ratio(const result_row *row, const char *namesake) {
    const outcome *got = &row->outcome;
    return format("%s in time against %s (%s to %s, from %.0f pairs)", as_change(got->time_ratio), namesake,
                  as_change(got->time_ratio_low), as_change(got->time_ratio_high), got->pairs);
}

bool row_host_bound(const result_row *row) { return row->outcome.host_us > row->outcome.time_us; }

double row_loop_us(const result_row *row) {
    const outcome *got = &row->outcome;
    return row_timed(row) && !isnan(got->host_us) ? fmax(got->host_us, got->time_us) : NAN;
}

bool is_faster(const result_row *row, const result_row *other) {
    return !other || row->outcome.time_us < other->outcome.time_us;
}

bool row_failed(const result_row *row) {
    return row->outcome.status != ROW_PASS && row->outcome.status != ROW_SKIPPED;
}

const char *device_name(const result *from) { return json_text(from->device, "name"); }

bool ran_on_host(const result *from) { return strcmp(json_text(from->device, "kind"), "host") == 0; }

const char *reference_build(const result *from) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(from->method, "against"));
}

const char *family_of(const test_case *test) {
    return row_key(operations[test->problem.op].name, precisions[test->problem.precision].name);
}

int family_rank(const test_case *test) {
    return (int)test->problem.op * precision_count + (int)test->problem.precision;
}

int family_count(void) { return operation_count * precision_count; }

const char *row_key(const char *case_id, const char *variant) {
    return join((string_list){(const char *[]){case_id, variant}, 2}, " ");
}

lookup index_rows(const result *from) {
    lookup index = {0};
    FOR_EACH_ROW(row, from) { *lookup_slot(&index, row_key(row->test->id, row->variant)) = row; }
    return index;
}

void set_speedups(result_row *rows, size_t count) {
    const result_row *peer = NULL;
    for (size_t i = 0; i < count; i++)
        if (rows[i].peer && row_timed(&rows[i]))
            peer = &rows[i];
    for (result_row *row = rows; row < rows + count; row++) {
        row->speedup = peer && row_timed(row) ? peer->outcome.time_us / row->outcome.time_us : NAN;
        row->loop_speedup = peer ? row_loop_us(peer) / row_loop_us(row) : NAN;
    }
}

const char *repeat_command(const result *from, const result_row *row) {
    string_list words = case_flags(row->test);
    APPEND(words, row->plan ? "--plan" : "--variant");
    // A reference's row is repeated with its namesakes, and any other brings its reference.
    APPEND(words, as_typed_glob(row->reference ? row_own_name(row) : row->variant));
    append_all(&words, from->setting_arguments);
    if (reference_build(from) && (row->reference || row_paired(row))) {
        const char *pairing[] = {"--against", reference_build(from), "--max-slowdown",
                                 json_text(from->method, "max_slowdown")};
        append_all(&words, (string_list){pairing, COUNT_OF(pairing)});
    }
    if (*row->outcome.inputs_key && !contains(words, row->outcome.inputs_key)) {
        APPEND(words, "--inputs-key");
        APPEND(words, row->outcome.inputs_key);
    }
    return format("tilemark run %s", shell_command(words));
}

static const char *shown(const cJSON *value) { return value ? json_display(value) : "none"; }

string_list differences(const cJSON *a, const cJSON *b) {
    string_list found = {0};
    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, a) {
        const cJSON *other = json_member(b, member->string);
        if (!cJSON_Compare(member, other, true))
            APPEND(found, format("%s: %s, %s", member->string, shown(member), shown(other)));
    }
    cJSON_ArrayForEach(member, b) {
        if (!json_member(a, member->string))
            APPEND(found, format("%s: none, %s", member->string, shown(member)));
    }
    return found;
}

static cJSON *what_must_match(const result *of) {
    cJSON *facts = adopt_json(cJSON_Duplicate(of->method, true));
    cJSON_DeleteItemFromObject(facts, "timeout_s");
    cJSON_AddStringToObject(facts, "device", device_name(of));
    cJSON_AddStringToObject(facts, "commit", json_text(of->software, "commit"));
    return facts;
}

string_list mixing_objections(const result *a, const result *b) {
    return differences(what_must_match(a), what_must_match(b));
}
