// --resume: taking up a run from the file that it left.
#include "resume.h"

#include "inputs.h"
#include "results/query.h"
#include "results/read.h"
#include "support/memory.h"

exit_code recall_run(options *given, result *earlier, error *err) {
    TRY(read_result(given->resume, earlier, err));
    TRY(refuse_damage(earlier, 1, err));
    options both = default_options();
    if (!given->suite_arguments.count)
        TRY(parse_arguments(earlier->suite_arguments, FLAGS_CASE | FLAGS_SELECTION, &both, err));
    TRY(parse_arguments(earlier->setting_arguments, FLAGS_PLUGIN | FLAGS_DEVICE | FLAGS_METHOD, &both, err));

    // A result file is data: it must not be able to load code.
    if (both.plugins.count && !given->plugins.count)
        return fail(err, EXIT_BAD_INPUT, "%s was run with plug-ins; name them again: --plugin %s%s",
                    earlier->path, join(both.plugins, " --plugin "),
                    both.python ? format(" --python %s", both.python) : "");
    both.plugins = both.unsaved_arguments = (string_list){0};
    both.python = NULL;
    both.help = false;
    both.tuning = given->tuning ? NULL : both.tuning;
    TRY(parse_arguments(given->arguments, RUN_FLAGS, &both, err));
    if (!both.outputs.of[FORMAT_JSON])
        both.outputs.of[FORMAT_JSON] = both.resume;
    *given = both;
    return EXIT_PASSED;
}

exit_code adopt_rows(const result *earlier, agenda *steps, result *run, error *err) {
    string_list objections = mixing_objections(earlier, run);
    if (objections.count)
        return fail(err, EXIT_UNMEASURED, "cannot resume %s: it and this run differ in %s", earlier->path,
                    join(objections, "; "));
    lookup saved = index_rows(earlier);
    size_t recognised = 0;
    FOR_EACH_ITEM (step, next, *steps) {
        size_t found = 0;
        FOR_EACH_ITEM (const entrant, who, next->entrants) {
            const result_row *row = lookup_find(&saved, row_key(next->test->id, who->variant->name));
            if (!row)
                continue;
            result_row *copy = &run->rows[run->row_count + found++];
            *copy = entrant_row(next, who);
            copy->outcome = row->outcome;
            copy->speedup = row->speedup;
            copy->loop_speedup = row->loop_speedup;
        }
        // A case's variants are timed in turn against one another, so a part of a case is run again whole.
        next->done = found == next->entrants.count;
        run->row_count += next->done ? found : 0;
        recognised += found;
    }
    if (recognised < earlier->row_count)
        return fail(
            err, EXIT_UNMEASURED,
            "cannot resume %s: this suite lacks %s of it; give the config and flags that it was run with",
            earlier->path, counted(earlier->row_count - recognised, "row"));
    run->started = earlier->started;
    return EXIT_PASSED;
}
