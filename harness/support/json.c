// Strict JSON input, with messages that give the file, the place and the cause.
#include "json.h"

#include "memory.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Far more than any object of ours has. It bounds the search for repeated keys.
enum { MOST_KEYS = 128 };

static const char *skip_space(const char *at) { return at + strspn(at, " \t\r\n"); }

static const char *place(const json_source *source, const char *at) {
    size_t line = 1, column = 1;
    for (const char *c = source->text; c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + ((*c & 0xc0) != 0x80);
    }
    return format("%s:%zu:%zu", source->name, line, column);
}

// ---- Finding a node in the text ----

// Counts the values that come before the target, and spells its path.
static const char *path_to(const cJSON *node, const cJSON *target, size_t *values_before) {
    if (node == target)
        return "";
    ++*values_before;
    size_t index = 0;
    for (const cJSON *child = node->child; child; child = child->next, index++) {
        const char *rest = path_to(child, target, values_before);
        if (rest)
            return child->string ? format(".%.60s%s", child->string, rest) : format("[%zu]%s", index, rest);
    }
    return NULL;
}

static const char *end_of_token(const char *at) {
    if (*at == '{' || *at == '[')
        return at + 1;
    if (*at != '"')
        return at + strcspn(at, ",]}");
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

// cJSON keeps no positions, but its nodes come in the order of the text.
static const char *start_of_value(const char *at, size_t values_before) {
    for (;;) {
        at += strcspn(at, "{[\"-0123456789tfn");
        const char *end = end_of_token(at);
        bool is_key = *skip_space(end) == ':';
        if (!*at || (!is_key && values_before-- == 0))
            return at;
        at = end;
    }
}

exit_code json_fail(const json_source *source, const cJSON *node, error *err, const char *pattern, ...) {
    char cause[sizeof err->message];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(cause, sizeof cause, pattern, arguments);
    va_end(arguments);

    size_t values_before = 0;
    const char *path = path_to(source->root, node, &values_before);
    path = path ? path + (*path == '.') : "";
    if (!source->text) {
        const char *key = split(path, "[").items[0];
        return fail(err, EXIT_BAD_INPUT, "%s: %s", *key ? as_flag(key) : source->name, cause);
    }
    return fail(err, EXIT_BAD_INPUT, "%s: %.200s%s%s",
                place(source, start_of_value(source->text, values_before)), path, *path ? ": " : "", cause);
}

// ---- Parsing ----

static const char *last_mark_before(const char *text, const char *at) {
    while (at > text && isspace((unsigned char)at[-1]))
        at--;
    return at > text ? at - 1 : " ";
}

// cJSON stops one character too late where a key lacks its opening quote.
static const char *start_of_fault(const char *text, const char *at) {
    bool late = at > text && !isspace((unsigned char)at[-1]) && !strchr("\"{[,:", at[-1]) &&
                strchr("{,", *last_mark_before(text, at - 1)) && !isdigit((unsigned char)at[-1]);
    return at - late;
}

static const char *syntax_cause(const char *text, const char *at) {
    char before = *last_mark_before(text, at);
    if (!*skip_space(at) || (before == '"' && !strpbrk(at, "\"]}")))
        return "the file ends before the JSON does; it may be cut off";
    if (*at == '/' || *at == '#')
        return "JSON has no comments; put the text in a \"description\"";
    if (before == ' ')
        return "text before the opening {; this must be a JSON file";
    if (before == ',' && strchr("]}", *at))
        return "a trailing comma; remove it";
    if (*at == '\'' || !isascii(*at))
        return "JSON needs plain spaces and straight double quotes";
    if (strncasecmp(at, "nan", 3) == 0 || strncasecmp(at + (*at == '-'), "inf", 3) == 0)
        return "JSON has no NaN or infinity; give a finite number";
    if (strchr("\"{[", *at) && !strchr(",:[{", before))
        return "a comma or a colon is missing before this";
    return "this is not valid JSON; keys, words and expressions need double quotes, and brackets must match";
}

const cJSON *json_member(const cJSON *object, const char *name) {
    for (const cJSON *child = cJSON_IsObject(object) ? object->child : NULL; child; child = child->next)
        if (same_word(child->string, name))
            return child;
    return NULL;
}

static exit_code check_repeats(const json_source *source, const cJSON *node, error *err) {
    uint32_t digests[MOST_KEYS];
    bool digest_seen[UINT8_MAX + 1] = {false}; // By its low byte, which spares most keys the search.
    size_t keys = 0;
    for (const cJSON *child = cJSON_IsObject(node) ? node->child : NULL; child; child = child->next, keys++) {
        if (keys == MOST_KEYS)
            return json_fail(source, node, err, "an object has more than %d keys", MOST_KEYS);
        digests[keys] = word_digest(child->string);
        for (size_t i = 0; digest_seen[(uint8_t)digests[keys]] && i < keys; i++)
            if (digests[i] == digests[keys] && json_member(node, child->string) != child)
                return json_fail(source, child, err, "duplicate key \"%.60s\"; keep one", child->string);
        digest_seen[(uint8_t)digests[keys]] = true;
    }
    for (const cJSON *child = node->child; child; child = child->next)
        if (child->child)
            TRY(check_repeats(source, child, err));
    return EXIT_PASSED;
}

static const char *escaped_nul(const char *text) {
    for (const char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\'))
        if (strncmp(at, "\\u0000", 6) == 0)
            return at;
    return NULL;
}

exit_code json_parse(const char *name, const char *text, size_t length, json_source *source, error *err) {
    *source = (json_source){.name = name, .text = text};
    if (strlen(text) != length)
        return fail(err, EXIT_BAD_INPUT, "%s: not UTF-8 text; if it is UTF-16, save it as UTF-8", name);
    if (!*skip_space(text))
        return fail(err, EXIT_BAD_INPUT, "%s: the file is empty", name);
    const char *end = escaped_nul(text);
    if (end)
        return fail(err, EXIT_BAD_INPUT, "%s: a string holds a NUL character", place(source, end));

    source->root = cJSON_ParseWithLengthOpts(text, length + 1, &end, false);
    if (!source->root) {
        end = start_of_fault(text, end);
        return fail(err, EXIT_BAD_INPUT, "%s: %s", place(source, end), syntax_cause(text, end));
    }
    end = skip_space(end);
    if (*end)
        return fail(err, EXIT_BAD_INPUT,
                    "%s: trailing text or a comment after the end of the JSON; remove it",
                    place(source, end));
    return check_repeats(source, source->root, err);
}

// ---- Long lists ----

// Just inside the bracket, if the key's first mention is as the root's name for a list.
static const char *start_of_list(const char *text, const char *key) {
    const char *at = strstr(text, format("\"%s\"", key));
    at = at ? strchr(at, '[') : NULL;
    if (!at)
        return NULL;
    const cJSON *head =
        adopt_json(cJSON_ParseWithOpts(format("%.*s[]}", (int)(at - text), text), NULL, true));
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(head, key);
    return cJSON_IsArray(list) && !list->next ? at + 1 : NULL;
}

// An object's nodes are cut from one buffer, since malloc and free would cost as much as the parsing.
static max_align_t scratch[1 << 14];
static size_t scratch_used;

static void *cut_scratch(size_t bytes) {
    size_t first = scratch_used;
    scratch_used += bytes / sizeof *scratch + 1;
    return scratch_used <= COUNT_OF(scratch) ? scratch + first : NULL;
}

static void leave_scratch(void *node __attribute__((unused))) {}

// The tree lasts until the next call.
static cJSON *parse_briefly(const char **at, const char *end) {
    scratch_used = 0;
    cJSON_InitHooks(&(cJSON_Hooks){cut_scratch, leave_scratch});
    cJSON *tree = cJSON_ParseWithLengthOpts(*at, (size_t)(end - *at), at, false);
    cJSON_InitHooks(NULL);
    return tree;
}

const char *json_drain_list(const char *text, size_t length, const char *key,
                            bool (*take)(const json_source *object, void *context), void *context) {
    const char *start = strlen(text) == length && !escaped_nul(text) ? start_of_list(text, key) : NULL;
    for (const char *at = start; at && *(at = skip_space(at)) == '{'; at++) {
        json_source object = {.name = key, .root = parse_briefly(&at, text + length)};
        error ignored;
        bool taken = object.root && !check_repeats(&object, object.root, &ignored) && take(&object, context);
        at = skip_space(at);
        if (!taken || *at != ',')
            return taken && *at == ']' ? format("%.*s%s", (int)(start - text), text, at) : NULL;
    }
    return NULL;
}
