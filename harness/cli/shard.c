// Cuts an agenda into parts of about equal duration.
#include "shard.h"

#include "results/conditions.h"
#include "support/lookup.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static int longest_first(const void *left, const void *right) {
    const step *a = *(step *const *)left, *b = *(step *const *)right;
    if (a->expected_s != b->expected_s)
        return a->expected_s > b->expected_s ? -1 : 1;
    return (a > b) - (a < b);
}

// Shards of one suite share this, and shards of different suites do not.
static const char *fingerprint(const agenda *whole) {
    uint64_t sum = 0;
    FOR_EACH_ITEM (const step, next, *whole) {
        sum = 31 * sum + hash_text(next->test->id);
        for (size_t i = 0; i < next->entrants.count; i++)
            sum = 31 * sum + hash_text(next->entrants.items[i].variant->name);
    }
    return format("%016" PRIx64, sum);
}

// No shard has the rows of another, so they cannot be compared by those.
static const char *thresholds_fingerprint(const agenda *whole) {
    uint64_t sum = 0, of_lineup = 0;
    FOR_EACH_ITEM (const step, next, *whole) {
        if (next == whole->items || next->entrants.items != next[-1].entrants.items) {
            of_lineup = 0;
            FOR_EACH_ITEM (const entrant, who, next->entrants)
                of_lineup = 31 * of_lineup + hash_text(thresholds_identity(who->thresholds)) + who->required;
        }
        sum = 31 * sum + of_lineup;
    }
    return format("%016" PRIx64, sum);
}

// Deals the cases out, the longest first and each to the part with the least so far.
void keep_shard(agenda *whole, int index, int count) {
    cJSON *shard = cJSON_AddObjectToObject(whole->selection, "shard");
    cJSON_AddNumberToObject(shard, "index", index);
    cJSON_AddNumberToObject(shard, "count", count);
    cJSON_AddStringToObject(shard, "suite", fingerprint(whole));
    cJSON_AddStringToObject(shard, "thresholds", thresholds_fingerprint(whole));

    step **by_duration = allocate(whole->count, sizeof(step *));
    for (size_t i = 0; i < whole->count; i++)
        by_duration[i] = &whole->items[i];
    qsort(by_duration, whole->count, sizeof(step *), longest_first);
    double *load_s = allocate((size_t)count, sizeof *load_s);
    bool *ours = allocate(whole->count, sizeof *ours);
    for (size_t i = 0; i < whole->count; i++) {
        int lightest = 0;
        for (int part = 1; part < count; part++)
            lightest = load_s[part] < load_s[lightest] ? part : lightest;
        load_s[lightest] += by_duration[i]->expected_s;
        ours[by_duration[i] - whole->items] = lightest == index - 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < whole->count; i++)
        if (ours[i])
            whole->items[kept++] = whole->items[i];
    whole->count = kept;
}
