// Cuts a plan into parts of about equal cost.
#include "shard.h"

#include "support/lookup.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static int costliest_first(const void *left, const void *right) {
    const step *a = *(step *const *)left, *b = *(step *const *)right;
    if (a->cost_s != b->cost_s)
        return a->cost_s > b->cost_s ? -1 : 1;
    return (a > b) - (a < b);
}

// Shards of one suite share this, and shards of different suites do not.
static const char *fingerprint(const plan *whole) {
    uint64_t sum = 0;
    for (const step *next = whole->items; next < whole->items + whole->count; next++) {
        sum = 31 * sum + hash_text(next->test->id);
        for (size_t i = 0; i < next->entrants.count; i++)
            sum = 31 * sum + hash_text(next->entrants.items[i].variant->name);
    }
    return format("%016" PRIx64, sum);
}

// Deals the cases out, the costliest first and each to the part with the least so far.
void keep_shard(plan *whole, int index, int count) {
    cJSON *shard = cJSON_AddObjectToObject(whole->selection, "shard");
    cJSON_AddNumberToObject(shard, "index", index);
    cJSON_AddNumberToObject(shard, "count", count);
    cJSON_AddStringToObject(shard, "suite", fingerprint(whole));

    step **by_cost = allocate(whole->count, sizeof(step *));
    for (size_t i = 0; i < whole->count; i++)
        by_cost[i] = &whole->items[i];
    qsort(by_cost, whole->count, sizeof(step *), costliest_first);
    double *load_s = allocate((size_t)count, sizeof *load_s);
    bool *ours = allocate(whole->count, sizeof *ours);
    for (size_t i = 0; i < whole->count; i++) {
        int lightest = 0;
        for (int part = 1; part < count; part++)
            lightest = load_s[part] < load_s[lightest] ? part : lightest;
        load_s[lightest] += by_cost[i]->cost_s;
        ours[by_cost[i] - whole->items] = lightest == index - 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < whole->count; i++)
        if (ours[i])
            whole->items[kept++] = whole->items[i];
    whole->count = kept;
}
