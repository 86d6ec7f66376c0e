// Loads plug-ins, and checks their rows at the border.
#include "catalog.h"

#include "isolation.h"
#include "library_plugin.h"
#include "loader.h"
#include "operation.h"
#include "plugin_source.h"
#include "python.h"
#include "rehearsal.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// A row of version 1 ends with `run`. Members added since are zero in an older plug-in's rows.
enum { FIRST_VERSION = 1, FIRST_ROW_BYTES = offsetof(tilemark_variant, run) + sizeof(void (*)(void)) };

// A row of a plug-in that has a name. Rows are copied, so it is known by the address of its full name.
typedef struct renamed_row {
    struct renamed_row *next;
    tilemark_variant declared;
    char build[MOST_BUILD_NAME + 1];
    char full_name[];
} renamed_row;

static tilemark_variant *rows;
static size_t row_count, built_in_count;
static renamed_row *renamed;

// One plug-in on its way in.
typedef struct arrival {
    plugin_source source;
    own_libraries *libraries; // NULL unless it is to be kept apart from the others.
} arrival;

// ---- Rows ----

static bool make_room(size_t more) {
    tilemark_variant *grown = more < INT_MAX ? reallocarray(rows, row_count + more, sizeof *rows) : NULL;
    if (grown)
        rows = grown;
    return grown != NULL;
}

// What is wrong with the next row, or NULL. Its plug-in's own rows start at `first_own`.
static const char *row_fault(const tilemark_variant *row, size_t first_own) {
    if ((unsigned)row->op >= (unsigned)operation_count)
        return "has an unknown `op`";
    if (row->device != TILEMARK_CUDA && row->device != TILEMARK_HOST)
        return "has an unknown `device`";
    if (row->precisions == 0)
        return "has no `precisions`; for FP32, set it to 1 << TILEMARK_F32";
    if (row->flags & ~EVERY_FEATURE)
        return "sets `flags` that are for built-in variants";
    if (!row->run)
        return "has no `run`";
    if (registry_find_plan(row->name, row->device))
        return "has the name of a plan";
    // Globs ignore letter case. Within one plug-in, a name may serve several operations and devices.
    for (size_t i = 0; i < row_count; i++)
        if (strcasecmp(rows[i].name, row->name) == 0 &&
            (i < first_own || strcmp(rows[i].name, row->name) != 0 ||
             (rows[i].op == row->op && rows[i].device == row->device)))
            return "repeats a name that is already taken; --plugin NAME=FILE puts NAME: before a plug-in's "
                   "names";
    return NULL;
}

// A mask with bits that stand for no precision, such as ~0, means those that its author could know of: the
// first version's. Nor can a plug-in of that version mean any other.
static unsigned known_precisions(const tilemark_plugin *plugin, unsigned mask) {
    const unsigned of_first_version = (1U << TILEMARK_E4M3) - 1;
    return plugin->version == FIRST_VERSION || mask >> precision_count ? mask & of_first_version : mask;
}

static const char *prefixed_name(const plugin_source *source, const tilemark_variant *row) {
    const size_t bytes = strlen(source->build) + strlen(row->name) + sizeof ":";
    renamed_row *made = or_out_of_memory(malloc(sizeof *made + bytes));
    *made = (renamed_row){.next = renamed, .declared = *row};
    memcpy(made->build, source->build, sizeof made->build);
    snprintf(made->full_name, bytes, "%s:%s", source->build, row->name);
    made->declared.name = made->full_name + strlen(source->build) + 1;
    renamed = made;
    return made->full_name;
}

static exit_code add_rows(const plugin_source *source, const tilemark_plugin *plugin, error *err) {
    const char *path = source->path;
    if (!make_room(plugin->variant_count))
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: has too many variants", path);
    const size_t first_own = row_count;
    for (size_t i = 0; i < plugin->variant_count; i++) {
        tilemark_variant row = {0};
        memcpy(&row, (const char *)plugin->variants + i * plugin->variant_bytes, plugin->variant_bytes);
        if (!row.name || !row.name[0])
            return fail(err, EXIT_BAD_INPUT, "plug-in %s: variant %zu has no name", path, i + 1);
        if (!row.summary)
            row.summary = "";
        tilemark_variant declared = row;
        declared.precisions = known_precisions(plugin, row.precisions);
        if (*source->build)
            row.name = prefixed_name(source, &declared);
        const char *fault = row_fault(&row, first_own);
        if (fault)
            return fail(err, EXIT_BAD_INPUT, "plug-in %s: variant \"%s\" %s", path, row.name, fault);
        row.precisions = declared.precisions;
        rows[row_count++] = row;
    }
    return EXIT_PASSED;
}

// ---- Plug-ins ----

static exit_code open_plugin(const arrival *next, const tilemark_plugin **plugin, error *err) {
    const char *path = next->source.path;
    void *library = NULL;
    TRY(open_shared_object(path, next->libraries, &library, err));
    const tilemark_plugin *(*entry)(void) =
        (const tilemark_plugin *(*)(void))dlsym(library, "tilemark_plugin_entry");
    *plugin = entry ? entry() : library_as_plugin(library);
    if (!*plugin)
        return fail(
            err, EXIT_BAD_INPUT,
            "plug-in %s: has no tilemark_plugin_entry; define it with TILEMARK_PLUGIN(rows) from tilemark.h",
            path);
    if (!entry && !*next->source.build)
        return fail(
            err, EXIT_BAD_INPUT,
            "plug-in %s: is a libtilemark, whose variant \"auto\" is also built in; give it a name, as "
            "in --plugin old=%s",
            path, path);
    const int version = (*plugin)->version;
    if (version < FIRST_VERSION || version > TILEMARK_PLUGIN_VERSION)
        return fail(
            err, EXIT_BAD_INPUT,
            "plug-in %s: has interface version %d, and the newest that this tilemark loads is %d; rebuild it "
            "against this tilemark.h",
            path, version, TILEMARK_PLUGIN_VERSION);
    if ((*plugin)->variant_bytes < FIRST_ROW_BYTES || (*plugin)->variant_bytes > sizeof *rows)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: has rows of %zu bytes, which do not match its version",
                    path, (*plugin)->variant_bytes);
    if ((*plugin)->variant_count == 0 || !(*plugin)->variants)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: has no variants", path);
    return EXIT_PASSED;
}

// What a plug-in prints as it loads must not end up in a result on standard output.
static exit_code load_plugin(const arrival *next, error *err) {
    const int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const tilemark_plugin *plugin = NULL;
    exit_code code = open_plugin(next, &plugin, err);
    femode_t its_modes;
    leave_modes(&its_modes);
    const size_t first_own = row_count;
    if (code == EXIT_PASSED && plugin)
        code = add_rows(&next->source, plugin, err);
    for (size_t i = first_own; i < row_count; i++)
        *modes_of(as_declared(&rows[i])) = its_modes;
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    return code;
}

static void try_loading(void *next) { load_plugin(next, &(error){0}); }

static bool is_for_python(const arrival *next) { return python_host && is_python_file(next->source.path); }

static exit_code add_plugin(arrival *next, double import_timeout_s, error *err) {
    const char *path = next->source.path;
    if (!is_for_python(next)) {
        TRY(rehearse_loading(path, try_loading, next, err));
        return load_plugin(next, err);
    }
    const tilemark_plugin *plugin = NULL;
    const char *failure = python_host->list(path, import_timeout_s, &plugin);
    return failure ? fail(err, EXIT_BAD_INPUT, "plug-in %s: %s", path, failure)
                   : add_rows(&next->source, plugin, err);
}

// What cannot be a NAME, such as a branch with a slash, is taken as the start of a path.
static exit_code check_build_name(const plugin_source *source, error *err) {
    const char *equals = strchr(source->path, '=');
    if (*source->build || !equals || access(source->path, F_OK) == 0 || access(equals + 1, F_OK) != 0)
        return EXIT_PASSED;
    return fail(err, EXIT_BAD_INPUT,
                "plug-in %s: the NAME of NAME=FILE is 1 to %d letters, digits, dots, hyphens and underscores",
                source->path, MOST_BUILD_NAME);
}

// A name tells of two builds of the same code, which the system's loader would let share some of it.
static exit_code add_plugins(arrival *all, size_t count, double import_timeout_s, error *err) {
    for (size_t i = 0; i < count; i++)
        TRY(check_build_name(&all[i].source, err));
    bool keep_apart = false;
    for (size_t i = 0; i < count; i++)
        keep_apart = keep_apart || (count > 1 && *all[i].source.build);
    for (size_t i = 0; i < count && keep_apart; i++)
        if (!is_for_python(&all[i]))
            TRY(find_own_libraries(all[i].source.path, &all[i].libraries, err));
    for (size_t i = 0; i < count; i++)
        TRY(add_plugin(&all[i], import_timeout_s, err));
    return EXIT_PASSED;
}

exit_code catalog_load(string_list plugins, double import_timeout_s, variant_list *catalog, error *err) {
    const variant_list built_in = registry_variants();
    row_count = 0;
    if (!make_room(built_in.count))
        return fail(err, EXIT_UNMEASURED, "out of memory");
    memcpy(rows, built_in.rows, built_in.count * sizeof *rows);
    row_count = built_in_count = built_in.count;

    arrival *all = or_out_of_memory(calloc(plugins.count + 1, sizeof *all));
    for (size_t i = 0; i < plugins.count; i++)
        all[i].source = plugin_source_of(plugins.items[i]);
    const exit_code code = add_plugins(all, plugins.count, import_timeout_s, err);
    for (size_t i = 0; i < plugins.count; i++)
        release_own_libraries(all[i].libraries);
    free(all);
    *catalog = (variant_list){rows, row_count};
    return code;
}

// ---- Where a row came from ----

bool is_from_plugin(const tilemark_variant *variant) {
    for (size_t i = built_in_count; i < row_count; i++)
        if (rows[i].name == variant->name)
            return true;
    return false;
}

static const renamed_row *renaming_of(const tilemark_variant *variant) {
    const renamed_row *found = renamed;
    while (found && found->full_name != variant->name)
        found = found->next;
    return found;
}

const char *build_of(const tilemark_variant *variant) {
    const renamed_row *found = renaming_of(variant);
    return found ? found->build : NULL;
}

const tilemark_variant *as_declared(const tilemark_variant *variant) {
    const renamed_row *found = renaming_of(variant);
    return found ? &found->declared : variant;
}
