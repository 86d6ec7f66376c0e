// Gathers a result's conditions, for merge, --resume and the gate to compare.
#include "conditions.h"

#include "config/thresholds.h"
#include "query.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

// Two files do not share so many digits of a hash by accident.
enum { SHOWN_HASH_DIGITS = 16 };

static int alphabetical(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *in_any_order(string_list texts) {
    if (texts.count)
        qsort(texts.items, texts.count, sizeof *texts.items, alphabetical);
    return join(texts, " and ");
}

const char *plugin_identities(const result *run) {
    string_list found = {0};
    FOR_EACH_VALUE(plugin, run->plugins) {
        const char *name = json_text(plugin, "name");
        APPEND(found,
               format("%s%s%.*s", name, *name ? "=" : "", SHOWN_HASH_DIGITS, json_text(plugin, "sha256")));
    }
    if (found.count)
        return in_any_order(found);
    FOR_EACH_ROW(row, run) {
        if (row->plugin)
            return "not recorded";
    }
    return "none";
}

const char *thresholds_identity(threshold_list rules) {
    cJSON *list = thresholds_json(rules), *rule = NULL;
    string_list texts = {0};
    cJSON_ArrayForEach(rule, list) {
        cJSON_DeleteItemFromObject(rule, "origin");
        APPEND(texts, json_display(rule));
    }
    cJSON_Delete(list);
    return in_any_order(texts);
}

static void copy_member(cJSON *to, const cJSON *from, const char *name) {
    const cJSON *value = json_member(from, name);
    if (value && !(cJSON_IsObject(value) && !value->child))
        cJSON_AddItemToObject(to, name, cJSON_Duplicate(value, true));
}

cJSON *conditions_of(const result *run) {
    cJSON *found = adopt_json(cJSON_CreateObject());
    copy_member(found, run->software, "cublas");
    copy_member(found, run->software, "driver");
    copy_member(found, run->software, "driver_cuda");
    copy_member(found, run->device, "power_limit_watts");
    copy_member(found, run->software, "environment");
    cJSON_AddStringToObject(found, "plugins", plugin_identities(run));
    copy_member(found, json_member(run->selection, "shard"), "thresholds");
    return found;
}

cJSON *power_limit_of(const result *run) {
    cJSON *found = adopt_json(cJSON_CreateObject());
    copy_member(found, run->device, "power_limit_watts");
    return found;
}

string_list setup_differences(const result *a, const result *b) {
    string_list found = differences(a->method, b->method);
    append_all(&found, differences(a->software, b->software));
    const char *of_a = plugin_identities(a), *of_b = plugin_identities(b);
    if (strcmp(of_a, of_b) != 0)
        APPEND(found, format("plugins: %s, %s", of_a, of_b));
    return found;
}

// ---- Results that were measured in parts ----

// The members, other than "part", that are not the same in every object of the list.
static string_list unequal_members(const cJSON *list) {
    string_list names = {0};
    FOR_EACH_VALUE(part, list) {
        for (const cJSON *member = cJSON_IsObject(part) ? part->child : NULL; member; member = member->next)
            FOR_EACH_VALUE(other, list) {
                if (strcmp(member->string, "part") != 0 && !contains(names, member->string) &&
                    !cJSON_Compare(member, json_member(other, member->string), true))
                    APPEND(names, member->string);
            }
    }
    return names;
}

// A part that was itself measured in parts stands as those.
static void add_part(cJSON *list, const result *part, const char *name) {
    const cJSON *pieces = part->mixed ? part->mixed : conditions_of(part);
    FOR_EACH_VALUE(piece, pieces) {
        cJSON *entry = cJSON_CreateObject();
        const char *own = json_text(piece, "part");
        cJSON_AddStringToObject(entry, "part", *own ? format("%s, %s", name, own) : name);
        for (const cJSON *member = cJSON_IsObject(piece) ? piece->child : NULL; member; member = member->next)
            if (strcmp(member->string, "part") != 0)
                copy_member(entry, piece, member->string);
        cJSON_AddItemToArray(list, entry);
    }
}

void record_mixture(result *whole, const result *const *parts, string_list part_names) {
    cJSON *list = adopt_json(cJSON_CreateArray());
    bool is_mixed = false;
    for (size_t i = 0; i < part_names.count; i++) {
        add_part(list, parts[i], part_names.items[i]);
        is_mixed = is_mixed || parts[i]->mixed ||
                   !cJSON_Compare(conditions_of(parts[0]), conditions_of(parts[i]), true);
    }
    whole->mixed = is_mixed ? list : NULL;
}

string_list mixed_conditions(const result *run) { return unequal_members(run->mixed); }
