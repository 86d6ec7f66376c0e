// Loads plug-ins, and checks their rows at the border.
#include "catalog.h"

#include "isolation.h"
#include "operation.h"
#include "python.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A row of version 1 ends with `run`. Members added since are zero in an older plug-in's rows.
enum { FIRST_VERSION = 1, FIRST_ROW_BYTES = offsetof(tilemark_variant, run) + sizeof(void (*)(void)) };

// A rehearsal's exit status is one that a plug-in is unlikely to exit with by itself.
enum { MOST_LOADING_S = 60, REHEARSAL_ENDED = 117 };

static tilemark_variant *rows;
static size_t row_count, built_in_count;

static bool make_room(size_t more) {
    tilemark_variant *grown = more < INT_MAX ? reallocarray(rows, row_count + more, sizeof *rows) : NULL;
    if (grown)
        rows = grown;
    return grown != NULL;
}

static exit_code open_plugin(const char *path, const tilemark_plugin **plugin, error *err) {
    // Given a bare name, dlopen would search the system's folders and not this one.
    char file[PATH_MAX];
    if (!realpath(path, file))
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: %s", path, strerror(errno));
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: cannot be loaded: %s", path, dlerror());
    const tilemark_plugin *(*entry)(void) =
        (const tilemark_plugin *(*)(void))dlsym(library, "tilemark_plugin_entry");
    *plugin = entry ? entry() : NULL;
    if (!*plugin)
        return fail(
            err, EXIT_BAD_INPUT,
            "plug-in %s: has no tilemark_plugin_entry; define it with TILEMARK_PLUGIN(rows) from tilemark.h",
            path);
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
            return "repeats a name that is already taken";
    return NULL;
}

// A mask with bits that stand for no precision, such as ~0, means those that its author could know of: the
// first version's. Nor can a plug-in of that version mean any other.
static unsigned known_precisions(const tilemark_plugin *plugin, unsigned mask) {
    const unsigned of_first_version = (1U << TILEMARK_E4M3) - 1;
    return plugin->version == FIRST_VERSION || mask >> precision_count ? mask & of_first_version : mask;
}

static exit_code add_rows(const char *path, const tilemark_plugin *plugin, error *err) {
    if (!make_room(plugin->variant_count))
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: has too many variants", path);
    const size_t first_own = row_count;
    for (size_t i = 0; i < plugin->variant_count; i++) {
        tilemark_variant row = {0};
        memcpy(&row, (const char *)plugin->variants + i * plugin->variant_bytes, plugin->variant_bytes);
        if (!row.name || !row.name[0])
            return fail(err, EXIT_BAD_INPUT, "plug-in %s: variant %zu has no name", path, i + 1);
        const char *fault = row_fault(&row, first_own);
        if (fault)
            return fail(err, EXIT_BAD_INPUT, "plug-in %s: variant \"%s\" %s", path, row.name, fault);
        row.precisions = known_precisions(plugin, row.precisions);
        if (!row.summary)
            row.summary = "";
        rows[row_count++] = row;
    }
    return EXIT_PASSED;
}

// What a plug-in prints as it loads must not end up in a result on standard output.
static exit_code load_plugin(const char *path, error *err) {
    const int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const tilemark_plugin *plugin = NULL;
    exit_code code = open_plugin(path, &plugin, err);
    femode_t its_modes;
    leave_modes(&its_modes);
    const size_t first_own = row_count;
    if (code == EXIT_PASSED && plugin)
        code = add_rows(path, plugin, err);
    for (size_t i = first_own; i < row_count; i++)
        *modes_of(&rows[i]) = its_modes;
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    return code;
}

// Loading runs the plug-in's own code and follows its pointers, so a process that can be spared goes first.
static exit_code rehearse_loading(const char *path, error *err) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        for (int number = 1; number <= SIGSYS; number++)
            signal(number, number == SIGPIPE ? SIG_IGN : SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        alarm(MOST_LOADING_S);
        load_plugin(path, err);
        _exit(REHEARSAL_ENDED);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return fail(err, EXIT_UNMEASURED, "plug-in %s: cannot start a process: %s", path, strerror(errno));
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: was still loading after %d s", path, MOST_LOADING_S);
    if (WIFSIGNALED(status))
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: crashed while loading (%s)", path,
                    strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != REHEARSAL_ENDED)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: exited with status %d while loading", path,
                    WEXITSTATUS(status));
    return EXIT_PASSED;
}

static exit_code add_plugin(const char *path, double import_timeout_s, error *err) {
    if (!python_host || !is_python_file(path)) {
        TRY(rehearse_loading(path, err));
        return load_plugin(path, err);
    }
    const tilemark_plugin *plugin = NULL;
    const char *failure = python_host->list(path, import_timeout_s, &plugin);
    return failure ? fail(err, EXIT_BAD_INPUT, "plug-in %s: %s", path, failure) : add_rows(path, plugin, err);
}

exit_code catalog_load(string_list plugin_paths, double import_timeout_s, variant_list *catalog, error *err) {
    const variant_list built_in = registry_variants();
    row_count = 0;
    if (!make_room(built_in.count))
        return fail(err, EXIT_UNMEASURED, "out of memory");
    memcpy(rows, built_in.rows, built_in.count * sizeof *rows);
    row_count = built_in_count = built_in.count;

    exit_code code = EXIT_PASSED;
    for (size_t i = 0; i < plugin_paths.count && code == EXIT_PASSED; i++)
        code = add_plugin(plugin_paths.items[i], import_timeout_s, err);
    *catalog = (variant_list){rows, row_count};
    return code;
}

bool is_from_plugin(const tilemark_variant *variant) {
    for (size_t i = built_in_count; i < row_count; i++)
        if (rows[i].name == variant->name)
            return true;
    return false;
}
