// Makes the results of a folder into one side of a comparison.
#include "pool.h"

#include "names.h"
#include "results/conditions.h"
#include "results/query.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES_NAMED = 3 };

// ---- The method ----

static size_t rows_timed_by(const result_group *group, const char *method) {
    size_t timed = 0;
    FOR_EACH_ITEM (const result, part, *group)
        if (strcmp(timing_method(part), method) == 0)
            FOR_EACH_ROW(row, part) { timed += row_timed(row); }
    return timed;
}

// Of the methods by which every group has timed a row, the one with the most. NULL if there is none.
static const char *shared_method(const result_group *groups, size_t count) {
    const char *best = NULL;
    size_t most = 0;
    string_list tried = {0};
    FOR_EACH_ITEM (const result, part, groups[0]) {
        const char *method = timing_method(part);
        if (contains(tried, method))
            continue;
        APPEND(tried, method);
        size_t total = 0, sharing = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t timed = rows_timed_by(&groups[i], method);
            total += timed;
            sharing += timed > 0;
        }
        if (sharing == count && total > most) {
            best = method;
            most = total;
        }
    }
    return best;
}

// ---- Rows ----

typedef struct repeats {
    const char *variant;
    const result_row **items;
    size_t count;
} repeats;

static int standing(const result_row *row) {
    return row_failed(row) ? 0 : row_timed(row) ? 1 : row->outcome.status == ROW_PASS ? 2 : 3;
}

static int failed_then_fastest(const void *left, const void *right) {
    const result_row *a = *(const result_row *const *)left, *b = *(const result_row *const *)right;
    if (standing(a) != standing(b))
        return standing(a) - standing(b);
    return (a->outcome.time_us > b->outcome.time_us) - (a->outcome.time_us < b->outcome.time_us);
}

// A failure is never hidden. Without one, the row of the median time stands for its repeats.
static result_row representative(repeats *of) {
    qsort(of->items, of->count, sizeof(result_row *), failed_then_fastest);
    size_t timed = 0;
    while (timed < of->count && row_timed(of->items[timed]))
        timed++;
    result_row chosen = *of->items[timed ? (timed - 1) / 2 : 0];
    chosen.variant = of->variant;
    return chosen;
}

static void pool_rows(const result_group *group, const char *main_method, result *into) {
    struct {
        repeats **items;
        size_t count;
    } all = {0};
    lookup by_key = {0};
    FOR_EACH_ITEM (const result, part, *group) {
        const char *method = timing_method(part);
        const bool apart = strcmp(method, main_method) != 0 && strcmp(method, "none") != 0;
        FOR_EACH_ROW(row, part) {
            const char *variant = apart ? format("%s (%s)", row->variant, method) : row->variant;
            void **slot = lookup_slot(&by_key, row_key(row->test->id, variant));
            if (!*slot)
                APPEND(all, *slot = allocate(1, sizeof(repeats)));
            repeats *same = *slot;
            same->variant = variant;
            APPEND(*same, row);
        }
    }
    into->rows = allocate(all.count, sizeof *into->rows);
    for (into->row_count = 0; into->row_count < all.count; into->row_count++)
        into->rows[into->row_count] = representative(all.items[into->row_count]);
}

// ---- The head ----

static const char *one_of(string_list values) {
    if (values.count <= MOST_VALUES_NAMED)
        return join(values, " or ");
    return format("%s or %zu others", values.items[0], values.count - 1);
}

// The members of all the objects. One on which they disagree becomes text, such as "13.0 or 13.1".
static cJSON *pooled_facts(const cJSON *const *objects, size_t count) {
    cJSON *facts = adopt_json(cJSON_CreateObject());
    for (size_t first = 0; first < count; first++)
        for (const cJSON *member = objects[first]->child; member; member = member->next) {
            if (json_member(facts, member->string))
                continue;
            string_list values = {0};
            for (size_t i = 0; i < count; i++) {
                const cJSON *value = json_member(objects[i], member->string);
                const char *text = value ? json_display(value) : "none";
                if (!contains(values, text))
                    APPEND(values, text);
            }
            cJSON_AddItemToObject(facts, member->string,
                                  values.count == 1 ? cJSON_Duplicate(member, true)
                                                    : cJSON_CreateString(one_of(values)));
        }
    return facts;
}

static cJSON *pooled_device(const result_group *group) {
    const cJSON **limits = allocate(group->count, sizeof(cJSON *));
    for (size_t i = 0; i < group->count; i++)
        limits[i] = power_limit_of(&group->items[i]);
    cJSON *device = adopt_json(cJSON_Duplicate(group->items->device, true));
    const cJSON *limit = pooled_facts(limits, group->count)->child;
    if (limit) {
        cJSON_DeleteItemFromObjectCaseSensitive(device, limit->string);
        cJSON_AddItemToObject(device, limit->string, cJSON_Duplicate(limit, true));
    }
    return device;
}

// Each build once.
static cJSON *pooled_plugins(const result_group *group) {
    cJSON *all = adopt_json(cJSON_CreateArray());
    string_list seen = {0};
    FOR_EACH_ITEM (const result, part, *group)
        FOR_EACH_VALUE(plugin, part->plugins) {
            const char *build = format("%s=%s", json_text(plugin, "name"), json_text(plugin, "sha256"));
            if (contains(seen, build))
                continue;
            APPEND(seen, build);
            cJSON_AddItemToArray(all, cJSON_Duplicate(plugin, true));
        }
    return all;
}

static result pooled_head(const result_group *group, const char *main_method) {
    result whole = *group->items;
    const cJSON **software = allocate(group->count, sizeof(cJSON *)),
                **methods = allocate(group->count, sizeof(cJSON *));
    size_t method_count = 0;
    FOR_EACH_ITEM (const result, part, *group) {
        software[part - group->items] = part->software;
        if (strcmp(timing_method(part), main_method) == 0)
            methods[method_count++] = part->method;
        whole.complete = whole.complete && part->complete;
        whole.damage = whole.damage ? whole.damage : part->damage;
        whole.mixed = whole.mixed ? whole.mixed : part->mixed;
        whole.started = strcmp(part->started, whole.started) < 0 ? part->started : whole.started;
        if (whole.label && (!part->label || strcmp(part->label, whole.label) != 0))
            whole.label = NULL;
    }
    whole.device = pooled_device(group);
    whole.plugins = pooled_plugins(group);
    whole.software = pooled_facts(software, group->count);
    whole.method = pooled_facts(methods, method_count);
    whole.selection = adopt_json(cJSON_CreateObject());
    whole.name = counted(group->count, "result");
    return whole;
}

static exit_code pool_group(const result_group *group, const char *method, result *into, error *err) {
    FOR_EACH_ITEM (const result, part, *group)
        if (strcmp(device_name(part), device_name(group->items)) != 0)
            return fail(err, EXIT_UNMEASURED,
                        "%s cannot be one side of a comparison: %s is from %s, and %s from %s", group->path,
                        group->items->path, device_name(group->items), part->path, device_name(part));
    method = method ? method : shared_method(group, 1);
    method = method ? method : timing_method(group->items);
    *into = group->count == 1 ? *group->items : pooled_head(group, method);
    into->path = group->path;
    if (group->count > 1)
        pool_rows(group, method, into);
    return EXIT_PASSED;
}

exit_code pool_results(const result_group *groups, size_t count, result **sides, error *err) {
    const char *method = shared_method(groups, count);
    *sides = allocate(count, sizeof **sides);
    for (size_t i = 0; i < count; i++)
        TRY(pool_group(&groups[i], method, &(*sides)[i], err));
    return EXIT_PASSED;
}
