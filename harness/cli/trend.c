// tilemark trend: the steps in a history of results.
#include "commands.h"

#include "inputs.h"
#include "output/trend_view.h"
#include "support/memory.h"

static exit_code check_formats(const output_paths *outputs, error *err) {
    for (format_id id = 0; id < FORMAT_COUNT; id++)
        if (outputs->of[id] && id != FORMAT_JSON && id != FORMAT_CSV && id != FORMAT_MD && id != FORMAT_HTML)
            return fail(err, EXIT_BAD_INPUT,
                        "trend does not write --%s; it has --html, --md, --json and --csv",
                        output_formats[id].name);
    return EXIT_PASSED;
}

exit_code command_trend(options *given, error *err) {
    string_list paths = given->files;
    TRY(check_formats(&given->outputs, err));
    TRY(expand_folders(&paths, err));
    TRY(probe_outputs(&given->outputs, paths, err));
    const trend found = find_trend(read_history(paths));
    const string_list faults = found.history.faults;

    // One bad file should not cost the page of all the others, but neither should it go unnoticed.
    exit_code code = EXIT_PASSED;
    if (found.count) {
        report made = {
            .subject = ABOUT_HISTORY, .trend = &found, .page = {.fits_terminal = true, .hides_paths = true}};
        add_passage(&made.page, PASSAGE_HEADING, "tilemark: history");
        view_trend_summary(&made.page, &found);
        view_changes(&made.page, &found);
        code = publish(&made, &given->outputs, err);
    }
    if (faults.count && !code)
        return fail(err, EXIT_BAD_INPUT, "left out %zu of %s; %s", faults.count, counted(paths.count, "file"),
                    faults.items[0]);
    return found.count ? code : fail(err, EXIT_UNMEASURED, "no row ran in any of the results");
}
