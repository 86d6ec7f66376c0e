// Globs on names, which may themselves hold commas and brackets.
#include "text.h"

#include "memory.h"

#include <fnmatch.h>
#include <string.h>

bool glob_matches(const char *glob, const char *name) {
    return strcasecmp(glob, name) == 0 || fnmatch(glob, name, FNM_CASEFOLD) == 0;
}

bool any_glob_matches(string_list globs, const char *name) {
    return contains(globs, "*") || any_glob_names(globs, name);
}

bool any_glob_names(string_list globs, const char *name) {
    for (size_t i = 0; i < globs.count; i++)
        if (strcmp(globs.items[i], "*") != 0 && glob_matches(globs.items[i], name))
            return true;
    return false;
}

static size_t first_glob_length(const char *text) {
    size_t at = 0;
    for (int depth = 0; text[at] && (text[at] != ',' || depth > 0); at++) {
        if (text[at] == '\\' && text[at + 1])
            at++;
        else
            depth += !!strchr("<[({", text[at]) - !!strchr(">])}", text[at]);
    }
    return at;
}

string_list split_globs(const char *text) {
    string_list globs = {0};
    do {
        const size_t length = first_glob_length(text);
        append_all(&globs, split(format("%.*s", (int)length, text), ""));
        text += length;
    } while (*text++);
    return globs;
}

static const char *escaped(const char *name, const char *specials) {
    char *text = allocate(2 * strlen(name) + 1, 1), *end = text;
    for (; *name; *end++ = *name++)
        if (strchr(specials, *name))
            *end++ = '\\';
    return text;
}

const char *escaped_glob(const char *name) { return escaped(name, "\\*?["); }

const char *as_typed_glob(const char *name) {
    return name[first_glob_length(name)] ? escaped(name, "\\*?[,") : name;
}
