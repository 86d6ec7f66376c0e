// Text that must fit a width, in a terminal's columns.
#include "wrap.h"

#include "memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// Moves past one character, and returns its width.
static int pass_character(const char **text) {
    wchar_t character = (unsigned char)**text;
    const int length = isascii(character) ? 1 : mbtowc(&character, *text, MB_CUR_MAX);
    *text += length > 1 ? length : 1;
    return length > 1 ? wcwidth(character) : 1;
}

int display_width(const char *text) {
    int width = 0;
    while (*text)
        width += pass_character(&text);
    return width;
}

static const char *end_of_line(const char *text, int width) {
    const char *at = text, *last_space = NULL, *after_slash = NULL, *after_hyphen = NULL;
    for (int used = 0; *at;) {
        const char *here = at;
        last_space = here > text && *here == ' ' ? here : last_space;
        after_slash = here > text && here[-1] == '/' ? here : after_slash;
        after_hyphen = here > text + 1 && here[-1] == '-' ? here : after_hyphen;
        used += pass_character(&at);
        if (used > width && here > text)
            return last_space ? last_space : after_slash ? after_slash : after_hyphen ? after_hyphen : here;
    }
    return at;
}

string_list wrap_text(const char *text, int width) {
    string_list lines = {0};
    do {
        const char *end = end_of_line(text, width);
        APPEND(lines, *end ? format("%.*s", (int)(end - text), text) : text);
        text = end + strspn(end, " ");
    } while (*text);
    return lines;
}
