// Reads the result files that a command line names.
#include "inputs.h"

#include "notice.h"
#include "results/query.h"
#include "results/read.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/paths.h"

#include <math.h>
#include <string.h>

// Of the files that lie beside results, such as configs, tunings and other outputs, none has this key.
static bool has_key_complete(const char *text) {
    static const char key[] = "\"complete\"";
    for (const char *at = strstr(text, key); at; at = strstr(at, key)) {
        at += strlen(key);
        if (at[strspn(at, " \t\r\n")] == ':')
            return true;
    }
    return false;
}

// A result that is cut off or unreadable counts as one, so that its fault is reported and not passed over.
static bool may_be_result(const char *path) {
    static const char opening[] = "{\n  \"format\": 1,\n  \"complete\":";
    const void *mark = memory_mark();
    char *text = NULL;
    size_t length = 0;
    error ignored;
    const bool found = read_file(path, LARGEST_FILE_MIB, &text, &length, &ignored) ||
                       has_key_complete(text) || strncmp(text, opening, strlen(text)) == 0;
    release_memory_since(mark);
    return found;
}

static exit_code sort_folder(const char *folder, string_list *results, string_list *others, error *err) {
    string_list files = {0};
    TRY(list_folder(folder, "*.json", &files, err));
    FOR_EACH_ITEM (const char *, file, files) {
        string_list *list = may_be_result(*file) ? results : others;
        APPEND(*list, *file);
    }
    return EXIT_PASSED;
}

exit_code expand_folders(string_list *paths, error *err) {
    string_list files = {0};
    FOR_EACH_ITEM (const char *, path, *paths) {
        string_list others = {0};
        const size_t before = files.count;
        if (is_folder(*path))
            TRY(sort_folder(*path, &files, &others, err));
        else
            APPEND(files, *path);
        FOR_EACH_ITEM (const char *, other, others)
            notice(format("passed over %s, which is not a result", *other));
        if (files.count == before)
            return fail(
                err, EXIT_BAD_INPUT,
                "%s holds no result; those are files named *.json, and folders in it are not searched",
                *path);
    }
    *paths = files;
    return EXIT_PASSED;
}

string_list input_paths(const options *given) {
    string_list paths = {0}, others = {0};
    append_all(&paths, given->files);
    append_all(&paths, given->baselines);
    append_all(&paths, given->plugins);
    append_all(&paths, given->timed_results);
    error ignored; // Whatever reads the folder reports it.
    for (size_t i = 0, named = paths.count; i < named; i++)
        if (is_folder(paths.items[i]))
            sort_folder(paths.items[i], &paths, &others, &ignored);
    return paths;
}

exit_code read_results(string_list paths, result **results, error *err) {
    *results = allocate(paths.count, sizeof **results);
    for (size_t i = 0; i < paths.count; i++)
        TRY(read_result(paths.items[i], &(*results)[i], err));
    return EXIT_PASSED;
}

// Flags name variants in any letter case.
static const char *as_spelled_in(const result *file, const char *variant) {
    const char *found = variant;
    FOR_EACH_ROW(row, file) {
        if (strcmp(row->variant, variant) == 0)
            return variant;
        found = strcasecmp(row->variant, variant) == 0 ? row->variant : found;
    }
    return found;
}

exit_code read_criteria(const options *given, bool has_pairs, criteria *by, error *err) {
    if (!given->baselines.count && given->relative_to)
        return fail(err, EXIT_BAD_INPUT, "--relative-to needs --baseline");
    if (!given->baselines.count && !has_pairs && !isnan(given->max_slowdown))
        return fail(err, EXIT_BAD_INPUT, "--max-slowdown needs --baseline, or a run with --against");
    result *baselines = NULL;
    string_list paths = given->baselines;
    TRY(expand_folders(&paths, err));
    TRY(read_results(paths, &baselines, err));
    *by = (criteria){baselines, paths.count,
                     isnan(given->max_slowdown) ? DEFAULT_MAX_SLOWDOWN : given->max_slowdown,
                     given->relative_to ? as_spelled_in(baselines, given->relative_to) : NULL};
    return EXIT_PASSED;
}

exit_code refuse_damage(const result *results, size_t count, error *err) {
    for (const result *run = results; run < results + count; run++)
        if (run->damage)
            return fail(err, EXIT_BAD_INPUT, "%s is damaged: %s", run->path, run->damage);
    return EXIT_PASSED;
}
