// Folders, and paths as a reader elsewhere should see them.
#include "paths.h"

#include "files.h"
#include "memory.h"
#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

exit_code list_folder(const char *folder, const char *glob, string_list *paths, error *err) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return fail(err, EXIT_BAD_INPUT, "cannot read %s: %s", folder, strerror(errno));
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *path = format("%s%s%s", folder, separator, name);
        if (*name != '.' && glob_matches(glob, name) && is_regular_path(path))
            APPEND(*paths, path);
        free(entries[i]);
    }
    free(entries);
    return EXIT_PASSED;
}

const char *path_tail(const char *path, size_t parts) {
    const string_list all = split(path, "/");
    string_list names = {0};
    for (size_t i = 0; i < all.count; i++)
        if (*all.items[i])
            APPEND(names, all.items[i]);
    return join(names.count > parts ? (string_list){names.items + names.count - parts, parts} : names, "/");
}

const char *without_absolute_paths(const char *text) {
    static const char delimiters[] = " \"'=()[],;:";
    if (!strchr(text, '/'))
        return text;
    char *kept = NULL, *end = NULL;
    for (const char *word = text; *word;) {
        const size_t length = strcspn(word, delimiters), span = length + (word[length] != '\0');
        const bool is_path = *word == '/' && length > 1;
        if (is_path && !kept)
            end = mempcpy(kept = allocate(strlen(text) + 1, 1), text, (size_t)(word - text));
        if (is_path)
            end = mempcpy(stpcpy(end, path_tail(format("%.*s", (int)length, word), 1)), word + length,
                          span - length);
        else if (kept)
            end = mempcpy(end, word, span);
        word += span;
    }
    return kept ? kept : text;
}
