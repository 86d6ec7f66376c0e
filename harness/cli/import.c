// tilemark import: logs and lists of shapes in, a config out.
#include "import.h"

#include "commands.h"
#include "import/import.h"
#include "import/write.h"
#include "notice.h"
#include "support/files.h"
#include "support/memory.h"

#include <string.h>

static void show(string_list notes) {
    for (size_t i = 0; i < notes.count; i++)
        notice(notes.items[i]);
}

exit_code probe_beside_inputs(const options *given, const char *flag_name, const char *path, error *err) {
    for (size_t i = 0; i < given->files.count && is_regular_path(path); i++)
        if (strcmp(resolved_path(path), resolved_path(given->files.items[i])) == 0)
            return fail(err, EXIT_BAD_INPUT, "%s %s would overwrite an input", flag_name, path);
    return output_probe(path, err);
}

exit_code probe_config_out(const options *given, error *err) {
    if (!given->config_out)
        return fail(err, EXIT_BAD_INPUT, "name the config to write with --out FILE, or --out - to print it");
    return probe_beside_inputs(given, "--out", given->config_out, err);
}

exit_code publish_config(const options *given, const tally *calls, const char *name, const char *description,
                         error *err) {
    const tally settled = tally_settle(calls);
    show(tally_notes(&settled));
    if (!settled.entries.count)
        return fail(err, EXIT_BAD_INPUT, "no case is left, so no config was written");
    output_file file;
    TRY(output_open(given->config_out, &file, err));
    write_config(file.stream, &settled, name, description);
    TRY(output_commit(&file, err));
    const bool is_printed = strcmp(file.path, "-") == 0;
    notice(format("wrote %s%s%s", tally_size(&settled), is_printed ? "" : "; to time them: tilemark run ",
                  is_printed ? "" : shell_command((string_list){&file.path, 1})));
    return EXIT_PASSED;
}

exit_code command_import(options *given, error *err) {
    TRY(probe_config_out(given, err));
    tally calls = {0};
    for (size_t i = 0; i < given->files.count; i++) {
        string_list notes = {0};
        const exit_code code = import_file(given->files.items[i], &calls, &notes, err);
        show(notes);
        if (code) {
            const tally omitted = {.omissions = tally_settle(&calls).omissions};
            show(tally_notes(&omitted));
            return code;
        }
    }
    const char *first = given->files.items[0];
    return publish_config(given, &calls, strcmp(first, "-") == 0 ? "imported" : basename(first),
                          format("Imported from %s", join(given->files, ", ")), err);
}
