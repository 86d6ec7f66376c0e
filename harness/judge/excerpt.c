// Reads a result, and keeps only what a history needs of it.
#include "excerpt.h"

#include "results/query.h"
#include "results/read.h"
#include "support/files.h"
#include "support/json.h"

#include <math.h>
#include <time.h>

// What outlives a file's memory has to be carried out of it in these, which the allocator's marks do not
// touch.
typedef struct carrier {
    cJSON *head, *texts; // The second has the case, the variant and the kernel of each reading.
    long_list *readings;
} carrier;

static double seconds_of(const char *started) {
    struct tm parts = {0};
    if (!strptime(started, "%Y-%m-%dT%H:%M:%S%z", &parts))
        return -INFINITY;
    const long offset_s = parts.tm_gmtoff;
    return (double)(timegm(&parts) - offset_s);
}

static void pack(const result *run, carrier *into) {
    cJSON_AddItemToObject(into->head, "device", cJSON_Duplicate(run->device, true));
    cJSON_AddItemToObject(into->head, "software", cJSON_Duplicate(run->software, true));
    cJSON_AddItemToObject(into->head, "method", cJSON_Duplicate(run->method, true));
    cJSON_AddItemToObject(into->head, "selection", cJSON_Duplicate(run->selection, true));
    if (run->plugins)
        cJSON_AddItemToObject(into->head, "plugins", cJSON_Duplicate(run->plugins, true));
    if (run->mixed)
        cJSON_AddItemToObject(into->head, "mixed", cJSON_Duplicate(run->mixed, true));
    cJSON_AddBoolToObject(into->head, "complete", run->complete);
    cJSON_AddStringToObject(into->head, "name", run->name);
    cJSON_AddStringToObject(into->head, "label", run->label ? run->label : "");
    cJSON_AddStringToObject(into->head, "started", run->started);
    FOR_EACH_ROW(row, run) {
        const outcome *got = &row->outcome;
        // The old build of --against would show each step again, under the label of a later commit.
        if (got->status == ROW_SKIPPED || row->reference)
            continue;
        *(reading *)extend_long_list(into->readings, sizeof(reading)) =
            (reading){.status = got->status,
                      .gflops = row_timed(row) && got->gflops > 0 ? got->gflops : NAN,
                      .noise = got->noise,
                      .error_ratio = got->status == ROW_PASS ? got->error_ratio : NAN};
        const char *const texts[] = {row->test->id, row->variant, got->choice.kernel};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            cJSON_AddItemToArray(into->texts, or_out_of_memory(cJSON_CreateString(texts[i])));
    }
}

static exit_code read_into(const char *path, carrier *into, uint64_t *hash, error *err) {
    char *text = NULL;
    size_t length = 0;
    result run;
    TRY(read_file(path, LARGEST_FILE_MIB, &text, &length, err));
    TRY(parse_result(path, text, length, &run, err));
    if (run.damage)
        return fail(err, EXIT_BAD_INPUT, "%s is damaged: %s", path, run.damage);
    *hash = hash_text(text);
    pack(&run, into);
    return EXIT_PASSED;
}

// Takes the next text, of which one copy serves all results.
static const char *take_text(const cJSON **next, lookup *known) {
    char *text = lookup_find(known, (*next)->valuestring);
    if (!text) {
        text = copy_text((*next)->valuestring);
        *lookup_slot(known, text) = text;
    }
    *next = (*next)->next;
    return text;
}

static void unpack(const carrier *from, const char *path, lookup *known, excerpt *into) {
    const cJSON *head = from->head, *next = from->texts->child;
    into->entry.head = (result){.complete = cJSON_IsTrue(json_member(head, "complete")),
                                .device = cJSON_GetObjectItem(head, "device"),
                                .software = cJSON_GetObjectItem(head, "software"),
                                .method = cJSON_GetObjectItem(head, "method"),
                                .selection = cJSON_GetObjectItem(head, "selection"),
                                .plugins = cJSON_GetObjectItem(head, "plugins"),
                                .mixed = cJSON_GetObjectItem(head, "mixed"),
                                .name = json_text(head, "name"),
                                .started = json_text(head, "started"),
                                .label = json_text(head, "label"),
                                .path = path};
    into->time_s = seconds_of(into->entry.head.started);
    into->rows = allocate(from->readings->count, sizeof *into->rows);
    for (; next; into->row_count++) {
        kept_row *row = &into->rows[into->row_count];
        row->read = ((const reading *)from->readings->items)[into->row_count];
        row->case_id = take_text(&next, known);
        row->variant = take_text(&next, known);
        row->read.kernel = take_text(&next, known);
    }
}

exit_code read_excerpt(const char *path, long_list *scratch, lookup *known, excerpt *into, error *err) {
    scratch->count = 0;
    carrier held = {adopt_json(cJSON_CreateObject()), or_out_of_memory(cJSON_CreateArray()), scratch};
    const void *mark = memory_mark();
    *into = (excerpt){0};
    const exit_code code = read_into(path, &held, &into->hash, err);
    release_memory_since(mark);
    if (!code)
        unpack(&held, path, known, into);
    cJSON_Delete(held.texts);
    return code;
}
