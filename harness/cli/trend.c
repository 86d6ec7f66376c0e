// tilemark trend: the steps in a history of results.
#include "commands.h"

#include "inputs.h"
#include "output/trend_view.h"
#include "support/memory.h"

exit_code command_trend(options *given, error *err) {
    string_list paths = given->files;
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
