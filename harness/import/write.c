// A settled tally as a config, and as notes on how it differs from the program.
#include "write.h"

#include "support/json.h"
#include "support/memory.h"

#include <string.h>

static const char *const assumptions[ASSUMPTION_COUNT] = {
    [ASSUMED_ALPHA] = "alpha = 1, since the source gives no alpha",
    [ASSUMED_BETA] = "beta = 0, since the source gives no beta",
    [ASSUMED_DEVICE_SCALARS] = "alpha = beta = 1, since the real ones were on the device",
    [ASSUMED_PRECISION] = "f32, since the source gives no type; `run` takes --precision",
    [ASSUMED_COLUMN_MAJOR] =
        "column-major, as in BLAS; for the sizes of PyTorch tensors, `run` takes --layout row",
    [ASSUMED_ROW_MAJOR] = "row-major, since the columns are those of tritonbench",
    [ASSUMED_STRIDES] = "a batch's matrices follow one another, since the source gives no strides",
    [ASSUMED_WIDE_SUMS] = "FP32 sums, where the source asks for 16-bit ones",
    [ASSUMED_TIGHT] = "a tight leading dimension where the line's is too small, as rocblas-bench does",
    [ASSUMED_DEFAULT_SIZE] = "128 for a size that the line lacks, as rocblas-bench does; it may be cut off",
    [ASSUMED_ONE_CALL] = "one call, since the source does not count them",
    [ASSUMED_OWN_CALL] =
        "the program's own product, but it may be a solve's; with cuBLAS's log too, import can tell",
};

static const char *quoted(const char *text) {
    cJSON *list = adopt_json(cJSON_CreateStringArray((const char *[]){printable(text)}, 1));
    const char *printed = json_display(list);
    return format("%.*s", (int)strlen(printed) - 2, printed + 1);
}

static void write_case(FILE *out, test_case test) {
    test.calls = test.calls < LARGEST_WHOLE ? test.calls : LARGEST_WHOLE;
    for (key_id key = 0; key <= KEY_CALLS; key++) {
        if (key != KEY_CALLS && !is_in_id(&test, key))
            continue;
        cJSON *value = or_out_of_memory(key_json(&test, key));
        const char *quote = cJSON_IsString(value) ? "\"" : "";
        fprintf(out, "%s\"%s\": %s%s%s", key ? ", " : "    {", case_keys[key].name, quote, value->valuestring,
                quote);
        cJSON_Delete(value);
    }
    fputc('}', out);
}

void write_config(FILE *out, const tally *calls, const char *name, const char *description) {
    fprintf(out, "{\n  \"name\": %s,\n  \"description\": %s,\n  \"variants\": [\"auto\"],\n  \"cases\": [\n",
            quoted(name), quoted(description));
    for (size_t i = 0; i < calls->entries.count; i++) {
        write_case(out, calls->entries.items[i]->test);
        fputs(i + 1 < calls->entries.count ? ",\n" : "\n", out);
    }
    fputs("  ]\n}\n", out);
}

const char *tally_size(const tally *calls) {
    size_t total = 0;
    for (size_t i = 0; i < calls->entries.count; i++)
        total += (size_t)calls->entries.items[i]->test.calls;
    return format("%s in %s", counted(total, "call"), counted(calls->entries.count, "case"));
}

string_list tally_notes(const tally *calls) {
    string_list notes = {0};
    for (int which = 0; which < ASSUMPTION_COUNT; which++) {
        size_t cases = 0;
        for (size_t i = 0; i < calls->entries.count; i++)
            cases += calls->entries.items[i]->assumed >> which & 1;
        if (cases)
            APPEND(notes, format("assumed in %s: %s", counted(cases, "case"), assumptions[which]));
    }
    size_t capped = 0;
    for (size_t i = 0; i < calls->entries.count; i++)
        capped += calls->entries.items[i]->test.calls > LARGEST_WHOLE;
    if (capped)
        APPEND(notes, format("assumed in %s: 2^31 - 1 calls, which is the most that a config can say",
                             counted(capped, "case")));
    FOR_EACH_ITEM (const omission, next, calls->omissions)
        APPEND(notes, format("left out %s: %s", counted((size_t)next->calls, "call"), next->reason));
    return notes;
}
