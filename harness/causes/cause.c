// Builds up a cause, a sentence at a time.
#include "cause.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_text(cause *to, const char *text) {
    const size_t start = strlen(to->text), length = strnlen(text, sizeof to->text - 1 - start);
    memcpy(to->text + start, text, length);
    to->text[start + length] = '\0';
}

void add_cause(cause *to, const char *name, const char *sentence, ...) {
    char words[sizeof to->text];
    va_list arguments;
    va_start(arguments, sentence);
    vsnprintf(words, sizeof words, sentence, arguments);
    va_end(arguments);
    to->name = to->name ? to->name : name;
    append_text(to, " ");
    append_text(to, words);
    append_text(to, ".");
}

void append_cause(cause *to, const cause *more) {
    to->name = to->name ? to->name : more->name;
    append_text(to, more->text);
}
