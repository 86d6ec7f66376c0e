// --resume: taking up a run from the file that it left.
#include "resume.h"

#include "config/thresholds.h"
#include "inputs.h"
#include "results/conditions.h"
#include "results/query.h"
#include "results/read.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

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
                    earlier->path, join(both.plugin_arguments, " --plugin "),
                    both.python ? format(" --python %s", both.python) : "");
    both.plugin_arguments = both.plugins = both.unsaved_arguments = (string_list){0};
    both.python = NULL;
    both.help = false;
    both.tuning = given->tuning ? NULL : both.tuning;
    TRY(parse_arguments(given->arguments, RUN_FLAGS, &both, err));
    if (!both.outputs.of[FORMAT_JSON])
        both.outputs.of[FORMAT_JSON] = both.resume;
    both.label = both.label ? both.label : earlier->label;
    both.against = both.against ? both.against : reference_build(earlier);
    if (reference_build(earlier) && isnan(both.max_slowdown))
        parse_percentage(json_text(earlier->method, "max_slowdown"), &both.max_slowdown);
    *given = both;
    return EXIT_PASSED;
}

static bool has_plugin(const result *run, const cJSON *wanted) {
    FOR_EACH_VALUE(plugin, run->plugins) {
        if (strcmp(json_text(plugin, "name"), json_text(wanted, "name")) == 0 &&
            strcmp(json_text(plugin, "sha256"), json_text(wanted, "sha256")) == 0)
            return true;
    }
    return false;
}

// Saved rows must not vouch for code that they never ran. Another node's driver is only worth a record.
static exit_code compare_conditions(const result *earlier, result *run, error *err) {
    FOR_EACH_VALUE(plugin, earlier->plugins) {
        if (!has_plugin(run, plugin))
            return fail(err, EXIT_UNMEASURED,
                        "cannot resume %s: its plug-in %s was rebuilt, renamed or left out (SHA-256 then: "
                        "%s; now: %s); "
                        "run the suite afresh",
                        earlier->path, json_text(plugin, "path"), plugin_identities(earlier),
                        plugin_identities(run));
    }
    if (earlier->row_count)
        record_mixture(run, (const result *[]){earlier, run}, split("before resuming|after resuming", "|"));
    return EXIT_PASSED;
}

exit_code adopt_rows(const result *earlier, agenda *steps, result *run, error *err) {
    string_list objections = mixing_objections(earlier, run);
    if (objections.count)
        return fail(err, EXIT_UNMEASURED, "cannot resume %s: it and this run differ in %s", earlier->path,
                    join(objections, "; "));
    TRY(compare_conditions(earlier, run, err));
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
