// Words and lists as people type them.
#include "text.h"

#include "memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

enum { LONGEST_WORD = 63, MOST_WORDS_LISTED = 16 };

static const char *next_letter(const char *text) {
    while (*text == ' ' || *text == '-' || *text == '_')
        text++;
    return text;
}

bool same_word(const char *a, const char *b) {
    for (;; a++, b++) {
        a = next_letter(a);
        b = next_letter(b);
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

uint32_t word_digest(const char *text) {
    uint32_t digest = 0;
    for (text = next_letter(text); *text; text = next_letter(text + 1))
        digest = 31 * digest + (uint32_t)tolower((unsigned char)*text);
    return digest;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Insertions, deletions, replacements and swaps of neighbours each count as one.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            edits[i][j] = least(edits[i - 1][j - 1] + differ, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[rows][columns];
}

const char *suggestion(const char *word, string_list known) {
    const char *nearest = NULL;
    size_t length = strlen(word), best = length < 3 ? 1 : length / 3 + 2;
    for (size_t i = 0; i < known.count; i++) {
        size_t distance = edit_distance(word, known.items[i]);
        bool abbreviates = strlen(known.items[i]) > 1 && strcasestr(word, known.items[i]) == word;
        if (abbreviates || (length > 2 && strcasestr(known.items[i], word)))
            distance = least(distance, 2);
        if (distance < best) {
            best = distance;
            nearest = known.items[i];
        }
    }
    if (nearest)
        return format("; did you mean \"%s\"?", nearest);
    return known.count <= MOST_WORDS_LISTED ? format("; choose from %s", join(known, ", ")) : "";
}

bool contains(string_list list, const char *text) {
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i], text) == 0)
            return true;
    return false;
}

void append_all(string_list *list, string_list more) {
    for (size_t i = 0; i < more.count; i++)
        APPEND(*list, more.items[i]);
}

string_list split(const char *text, const char *separators) {
    string_list parts = {0};
    do {
        text += strspn(text, " \t");
        size_t span = strcspn(text, separators), length = span;
        while (length > 0 && isspace((unsigned char)text[length - 1]))
            length--;
        APPEND(parts, format("%.*s", (int)length, text));
        text += span;
    } while (*text++);
    return parts;
}

const char *join(string_list list, const char *separator) {
    size_t size = 1;
    for (size_t i = 0; i < list.count; i++)
        size += strlen(list.items[i]) + strlen(separator);
    char *text = allocate(size, 1), *end = text;
    for (size_t i = 0; i < list.count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list.items[i]);
    return text;
}

const char *as_flag(const char *name) {
    return format("%s%s", name[1] ? "--" : "-", join(split(name, "_"), "-"));
}

static const char *shell_word(const char *word) {
    bool plain = *word != '\0';
    char *quoted = allocate(4 * strlen(word) + 1, 1), *end = quoted;
    for (const char *at = word; *at; at++) {
        plain = plain && (isalnum((unsigned char)*at) || strchr("+,-./:=@_%", *at));
        end = *at == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, at, 1);
    }
    return plain ? word : format("'%s'", quoted);
}

const char *shell_command(string_list words) {
    string_list quoted = {0};
    for (size_t i = 0; i < words.count; i++)
        APPEND(quoted, shell_word(words.items[i]));
    return join(quoted, " ");
}

const char *printable(const char *text) {
    char *copy = NULL;
    for (size_t at = 0; text[at];) {
        wchar_t character = (unsigned char)text[at];
        int length = isascii(character) ? 1 : mbtowc(&character, text + at, MB_CUR_MAX);
        if (length < 1 || !iswprint((wint_t)character)) {
            copy = copy ? copy : copy_text(text);
            copy[at] = isspace((unsigned char)text[at]) ? ' ' : '?';
            length = 1;
        }
        at += (size_t)length;
    }
    return copy ? copy : text;
}

const char *counted(size_t count, const char *noun) {
    return format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}
