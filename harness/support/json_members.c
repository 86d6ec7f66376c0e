// Reads, checks and adds the members of JSON objects.
#include "json.h"

#include "memory.h"

exit_code json_check_keys(const json_source *source, const cJSON *object, string_list known, error *err) {
    if (!cJSON_IsObject(object))
        return json_fail(source, object, err, "expected an object, in { }");
    for (const cJSON *child = object->child; child; child = child->next) {
        bool found = same_word(child->string, "description");
        for (size_t i = 0; i < known.count && !found; i++)
            found = same_word(child->string, known.items[i]);
        if (found)
            continue;
        string_list all = {0};
        append_all(&all, known);
        APPEND(all, "description");
        return json_fail(source, child, err, "unknown key \"%.60s\"%s", child->string,
                         suggestion(child->string, all));
    }
    return EXIT_PASSED;
}

exit_code json_read_globs(const json_source *source, const cJSON *node, string_list *globs, error *err) {
    *globs = (string_list){0};
    FOR_EACH_VALUE(value, node) {
        if (!cJSON_IsString(value))
            return json_fail(source, value, err, "expected a name or a glob, in quotes");
        append_all(globs, split_globs(value->valuestring));
    }
    return globs->count ? EXIT_PASSED : json_fail(source, node, err, "the list is empty");
}

const char *json_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : "";
}

double json_number(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, name));
}

string_list json_strings(const cJSON *object, const char *name) {
    string_list list = {0};
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    FOR_EACH_VALUE(value, member) {
        if (cJSON_IsString(value))
            APPEND(list, value->valuestring);
    }
    return list;
}

void json_add_strings(cJSON *object, const char *name, string_list list) {
    if (list.count)
        cJSON_AddItemToObject(object, name, cJSON_CreateStringArray(list.items, (int)list.count));
}

const char *json_display(const cJSON *value) {
    if (cJSON_IsString(value))
        return value->valuestring;
    char *printed = cJSON_PrintUnformatted(value);
    const char *text = copy_text(printed ? printed : "");
    cJSON_free(printed);
    return text;
}
