// Reads files of calls in any of the known formats, which may be mixed.
#pragma once

#include "status.h"
#include "tally.h"

// Adds a note for each of the first few lines that it cannot read. A file with no case is an error. The path
// "-" is standard input.
exit_code import_file(const char *path, tally *into, string_list *notes, error *err);

string_list import_formats(void);

// What the start of a regular file looks like, such as "cuBLAS's log", or NULL.
const char *importable_format(const char *path);
