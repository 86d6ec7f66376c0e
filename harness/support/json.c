// Strict JSON input, with messages that give the file, the place and the cause.
#include "json.h"

#include "memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Far more than any object of ours has. It bounds the search for repeated keys.
enum { MOST_KEYS = 128 };

// As cJSON does, which takes every control character for a space.
static const char *skip_space(const char *at) {
    while (*at && (unsigned char)*at <= ' ')
        at++;
    return at;
}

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
static const char *start_of_value(const json_source *source, size_t values_before) {
    for (const char *at = source->start;;) {
        at += strcspn(at, "{[\"-0123456789tfn");
        const char *end = end_of_token(at);
        bool is_key = *skip_space(end) == ':';
        if (!*at || (!is_key && values_before-- == 0))
            return at;
        at = end == source->gap_start ? source->gap_end : end;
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
    if (path && source->list)
        path = format("%s[%zu]%s", source->list, source->index, path);
    path = path ? path + (*path == '.') : "";
    if (!source->text) {
        const char *key = split(path, "[").items[0];
        return fail(err, EXIT_BAD_INPUT, "%s: %s", *key ? as_flag(key) : source->name, cause);
    }
    return fail(err, EXIT_BAD_INPUT, "%s: %.200s%s%s", place(source, start_of_value(source, values_before)),
                path, *path ? ": " : "", cause);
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

// The root object and the streamed list are taken apart here, and cJSON parses each value in them.
typedef struct parser {
    json_source *source;
    const json_stream *stream;
    const char *at, *end;
} parser;

static exit_code syntax_fault(const parser *self, error *err) {
    return fail(err, EXIT_BAD_INPUT, "%s: %s", place(self->source, self->at),
                syntax_cause(self->source->text, self->at));
}

static char next_mark(parser *self) { return *(self->at = skip_space(self->at)); }

static bool take_mark(parser *self, char mark) {
    const bool found = next_mark(self) == mark;
    self->at += found;
    return found;
}

static exit_code expect_mark(parser *self, char mark, error *err) {
    return take_mark(self, mark) ? EXIT_PASSED : syntax_fault(self, err);
}

static exit_code parse_value(parser *self, cJSON **value, error *err) {
    // cJSON would pass over a byte order mark, which belongs only at the start of the file.
    if (!isascii(next_mark(self)))
        return syntax_fault(self, err);
    errno = 0;
    *value = cJSON_ParseWithLengthOpts(self->at, (size_t)(self->end - self->at), &self->at, false);
    if (*value)
        return EXIT_PASSED;
    if (errno == ENOMEM)
        return fail(err, EXIT_UNMEASURED, "out of memory while reading %s", self->source->name);
    self->at = start_of_fault(self->source->text, self->at);
    return syntax_fault(self, err);
}

static exit_code stream_element(parser *self, size_t index, error *err) {
    json_source element = {self->source->name, self->source->text, .start = self->at,
                           .list = self->stream->key, .index = index};
    TRY(parse_value(self, &element.root, err));
    const exit_code code = check_repeats(&element, element.root, err);
    if (!code)
        self->stream->take(&element, self->stream->context);
    cJSON_Delete(element.root);
    return code;
}

// From just inside its bracket.
static exit_code stream_list(parser *self, error *err) {
    self->source->gap_start = self->at;
    if (next_mark(self) != ']')
        for (size_t index = 0; index == 0 || take_mark(self, ','); index++)
            TRY(stream_element(self, index, err));
    self->source->gap_end = self->at;
    return expect_mark(self, ']', err);
}

static exit_code parse_member(parser *self, error *err) {
    cJSON *key = NULL, *value = NULL;
    if (next_mark(self) != '"')
        return syntax_fault(self, err);
    TRY(parse_value(self, &key, err));
    const char *name = cJSON_GetStringValue(adopt_json(key));
    TRY(expect_mark(self, ':', err));
    if (self->stream && !self->source->gap_start && strcmp(name, self->stream->key) == 0 &&
        take_mark(self, '[')) {
        cJSON_AddArrayToObject(self->source->root, name);
        return stream_list(self, err);
    }
    TRY(parse_value(self, &value, err));
    cJSON_AddItemToObject(self->source->root, name, value);
    return EXIT_PASSED;
}

static exit_code parse_root(parser *self, error *err) {
    if (!take_mark(self, '{')) {
        TRY(parse_value(self, &self->source->root, err));
        adopt_json(self->source->root);
        return EXIT_PASSED;
    }
    self->source->root = adopt_json(cJSON_CreateObject());
    if (next_mark(self) != '}')
        for (bool more = true; more; more = take_mark(self, ','))
            TRY(parse_member(self, err));
    return expect_mark(self, '}', err);
}

exit_code json_parse(const char *name, const char *text, size_t length, const json_stream *stream,
                     json_source *source, error *err) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t mark_length = sizeof byte_order_mark - 1;
    *source = (json_source){
        name, text, .start = text + (strncmp(text, byte_order_mark, mark_length) == 0 ? mark_length : 0)};
    if (strlen(text) != length)
        return fail(err, EXIT_BAD_INPUT, "%s: not UTF-8 text; if it is UTF-16, save it as UTF-8", name);
    if (!*skip_space(text))
        return fail(err, EXIT_BAD_INPUT, "%s: the file is empty", name);
    const char *nul = escaped_nul(text);
    if (nul)
        return fail(err, EXIT_BAD_INPUT, "%s: a string holds a NUL character", place(source, nul));

    parser reading = {source, stream, source->start, text + length + 1};
    TRY(parse_root(&reading, err));
    if (next_mark(&reading))
        return fail(err, EXIT_BAD_INPUT,
                    "%s: trailing text or a comment after the end of the JSON; remove it",
                    place(source, reading.at));
    return check_repeats(source, source->root, err);
}
