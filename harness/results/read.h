// Reading result files, which may have been cut off or edited.
#pragma once

#include "result.h"
#include "status.h"

// A file that is malformed is EXIT_BAD_INPUT. One that contradicts itself is read, with its `damage`.
exit_code read_result(const char *path, result *into, error *err);

// The text ends in a NUL after its length.
exit_code parse_result(const char *name, const char *text, size_t length, result *into, error *err);
