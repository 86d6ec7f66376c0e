// Words, globs and lists as people type them.
#pragma once

#include "string_list.h"

#include <stdbool.h>
#include <stdint.h>

// Equal but for letter case, spaces, hyphens and underscores.
bool same_word(const char *a, const char *b);
// A hash that is equal for the same word.
uint32_t word_digest(const char *text);

// `; did you mean "x"?` for the nearest of the known words, or else a list of them all.
const char *suggestion(const char *word, string_list known);

// Globs ignore letter case.
bool glob_matches(const char *glob, const char *name);
bool any_glob_matches(string_list globs, const char *name);
// Whether a glob other than "*" matches.
bool any_glob_names(string_list globs, const char *name);
// Cuts at each comma that is outside brackets of any kind, and has no backslash before it.
string_list split_globs(const char *text);
// The glob that matches only this name.
const char *escaped_glob(const char *name);
// What to type for this name where a list of globs is read.
const char *as_typed_glob(const char *name);

bool contains(string_list list, const char *text);
void append_all(string_list *list, string_list more);

// The parts between separators, without the spaces round them.
string_list split(const char *text, const char *separators);
const char *join(string_list list, const char *separator);

// "m" gives "-m", and "offset_a" gives "--offset-a".
const char *as_flag(const char *name);

// The words as a command line that a shell reads back unchanged.
const char *shell_command(string_list words);

// The text with "?" for each control character and each byte that is not UTF-8.
const char *printable(const char *text);

// "1 row", "2 rows".
const char *counted(size_t count, const char *noun);
