// The configs that come with the program, found by name from any folder.
#include "shipped.h"

#include "support/files.h"
#include "support/memory.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char EXTENSION[] = ".json";

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// A build folder and a bundle keep the configs beside the program.
static const char *shipped_folder(void) {
    const char *home = dirname(copy_text(program_path()));
    const char *installed = format("%s/%s/configs", home, TILEMARK_INSTALLED_DATA),
               *beside = format("%s/configs", home);
    return is_folder(installed) || !is_folder(beside) ? installed : beside;
}

static int is_config(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot && strcmp(dot, EXTENSION) == 0;
}

string_list shipped_configs(void) {
    string_list names = {0};
    struct dirent **entries = NULL;
    int count = scandir(shipped_folder(), &entries, is_config, alphasort);
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        APPEND(names, format("%.*s", (int)(strlen(file) - strlen(EXTENSION)), file));
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

// A name that ends in ".json" is always a file: a mistake in a path must not run some other suite.
exit_code find_config(const char *name, const char **path, error *err) {
    *path = name;
    struct stat status;
    bool absent = lstat(name, &status) != 0 && errno == ENOENT;
    if (strcmp(name, "-") == 0 || strchr(name, '/') || !(absent || is_folder(name)))
        return EXIT_PASSED;

    string_list names = shipped_configs();
    for (size_t i = 0; i < names.count; i++)
        if (same_word(name, names.items[i])) {
            *path = format("%s/%s%s", shipped_folder(), names.items[i], EXTENSION);
            return EXIT_PASSED;
        }
    return fail(err, EXIT_BAD_INPUT, "cannot read %.200s: %s, and no shipped config has that name. %s", name,
                strerror(absent ? ENOENT : EISDIR),
                names.count ? format("Their names are %s", join(names, ", "))
                            : format("There are none in %s", shipped_folder()));
}
