// Strict JSON input, with messages that give the file, the place and the cause.
#pragma once

#include "status.h"
#include "text.h"

#include <cjson/cJSON.h>

typedef struct json_source {
    const char *name;
    const char *text; // NULL for a tree made from flags, whose members are then named as flags.
    cJSON *root;

    // What messages need to find a node in the text, when the tree holds only a part of it.
    const char *start;               // Of the root.
    const char *list;                // The streamed list that the root is an element of, or NULL.
    size_t index;                    // In that list.
    const char *gap_start, *gap_end; // The elements that were streamed, and so are not in the tree.
} json_source;

// A list in the root object that is too long to hold as a tree. Its elements go to `take` one at a time, and
// last until that returns. The tree gets an empty list.
typedef struct json_stream {
    const char *key;
    void (*take)(const json_source *element, void *context);
    void *context;
} json_stream;

// Refuses what cJSON alone lets through: trailing text, repeated keys and NUL characters. The text must end
// in a NUL after its length. The tree lasts until the command ends. `stream` may be NULL.
exit_code json_parse(const char *name, const char *text, size_t length, const json_stream *stream,
                     json_source *source, error *err);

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
