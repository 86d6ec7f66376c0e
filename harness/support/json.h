// Strict JSON input, with messages that give the file, the place and the cause.
#pragma once

#include "status.h"
#include "text.h"

#include <cjson/cJSON.h>

typedef struct json_source {
    const char *name;
    const char *text; // NULL for a tree made from flags, whose members are then named as flags.
    cJSON *root;
} json_source;

// Refuses what cJSON alone lets through: trailing text, repeated keys and NUL characters.
// The text must end in a NUL after its length. The caller deletes or adopts the root.
exit_code json_parse(const char *name, const char *text, size_t length, json_source *source, error *err);

// Hands each object in the list that the root has under `key` to `take`, which must not keep any part of it.
// Returns the text with that list empty, or NULL if `take` refuses or json_parse has a fault to name.
const char *json_drain_list(const char *text, size_t length, const char *key,
                            bool (*take)(const json_source *object, void *context), void *context);

// Fails with EXIT_BAD_INPUT and "file:line:column: path: message".
exit_code json_fail(const json_source *source, const cJSON *node, error *err, const char *pattern, ...)
    __attribute__((format(printf, 4, 5)));

// Where one value or a list of them is allowed, visits each.
#define FOR_EACH_VALUE(value, node)                                                                          \
    for (const cJSON *(value) = cJSON_IsArray(node) ? (node)->child : (node); (value);                       \
         (value) = (value) == (node) ? NULL : (value)->next)

// The member of that name as same_word sees it, or NULL.
const cJSON *json_member(const cJSON *object, const char *name);

// Fails on the first key that is neither known nor "description".
exit_code json_check_keys(const json_source *source, const cJSON *object, string_list known, error *err);

// One glob or a list of them; commas separate too.
exit_code json_read_globs(const json_source *source, const cJSON *node, string_list *globs, error *err);

// The member of exactly that name, or "", NaN or an empty list if there is none of that type.
const char *json_text(const cJSON *object, const char *name);
double json_number(const cJSON *object, const char *name);
string_list json_strings(const cJSON *object, const char *name);

// Adds nothing for an empty list.
void json_add_strings(cJSON *object, const char *name, string_list list);

// A string's own text, or any other value as JSON.
const char *json_display(const cJSON *value);
