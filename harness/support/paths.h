// Folders, and paths as a reader elsewhere should see them.
#pragma once

#include "status.h"
#include "string_list.h"

#include <stdbool.h>

bool is_folder(const char *path);

// The regular files of the folder itself that match the glob and are not hidden, with 9 before 10.
exit_code list_folder(const char *folder, const char *glob, string_list *paths, error *err);

// The last `parts` names of the path, which are never an absolute path.
const char *path_tail(const char *path, size_t parts);

// The text with each absolute path in it cut to its last name.
const char *without_absolute_paths(const char *text);
