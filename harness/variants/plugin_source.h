// A plug-in as the command line names it, FILE or NAME=FILE, and what identifies its contents.
#pragma once

#include <stdbool.h>

enum { MOST_BUILD_NAME = 40, SHA256_TEXT_BYTES = 65 };

typedef struct plugin_source {
    char build[MOST_BUILD_NAME + 1]; // The NAME, or empty.
    const char *path;
} plugin_source;

// An argument that is the path of a file is never cut, whatever it holds.
plugin_source plugin_source_of(const char *argument);

// In hexadecimal. Returns false, with the cause in errno, if the file cannot be read.
bool hash_file(const char *path, char sha256[SHA256_TEXT_BYTES]);
