// The commands that read saved results and need no device: gate, compare and report.
#include "commands.h"

#include "results/query.h"
#include "results/read.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

void notice(const char *text) { fprintf(stderr, "tilemark: %s\n", printable(text)); }

string_list input_paths(const options *given) {
    string_list paths = {0};
    append_all(&paths, given->files);
    append_all(&paths, given->baselines);
    append_all(&paths, given->plugins);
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

exit_code read_criteria(const options *given, criteria *by, error *err) {
    if (!given->baselines.count && (given->relative_to || !isnan(given->max_slowdown)))
        return fail(err, EXIT_BAD_INPUT, "%s needs --baseline",
                    given->relative_to ? "--relative-to" : "--max-slowdown");
    result *baselines = NULL;
    TRY(read_results(given->baselines, &baselines, err));
    *by = (criteria){baselines, given->baselines.count,
                     isnan(given->max_slowdown) ? DEFAULT_MAX_SLOWDOWN : given->max_slowdown,
                     given->relative_to ? as_spelled_in(baselines, given->relative_to) : NULL};
    return EXIT_PASSED;
}

void view_result(document *page, const result *run, const verdict *found) {
    if (ran_on_host(run))
        add_block(page, BLOCK_PARAGRAPH, NO_GPU_NOTICE);
    view_conditions(page, run);
    add_table(page, rows_table(run));
    view_summary(page, run);
    view_verdict(page, run, found);
    if (ran_on_host(run))
        add_block(page, BLOCK_PARAGRAPH, "No GPU was used.");
}

exit_code refuse_damage(const result *results, size_t count, error *err) {
    for (const result *run = results; run < results + count; run++)
        if (run->damage)
            return fail(err, EXIT_BAD_INPUT, "%s is damaged: %s", run->path, run->damage);
    return EXIT_PASSED;
}

// Reads the files, judges each, and tries the outputs.
static exit_code begin_report(const options *given, report_subject subject, report *made, error *err) {
    criteria by;
    result *results = NULL;
    TRY(read_results(given->files, &results, err));
    TRY(read_criteria(given, &by, err));
    verdict *verdicts = allocate(given->files.count, sizeof *verdicts);
    for (size_t i = 0; i < given->files.count; i++)
        verdicts[i] = judge(&results[i], &by);
    *made =
        (report){.subject = subject, .results = results, .verdicts = verdicts, .count = given->files.count};
    return probe_outputs(&given->outputs, input_paths(given), err);
}

exit_code command_gate(options *given, error *err) {
    report made;
    TRY(begin_report(given, ABOUT_VERDICT, &made, err));
    view_conditions(&made.page, made.results);
    view_verdict(&made.page, made.results, made.verdicts);
    if (ran_on_host(made.results))
        add_block(&made.page, BLOCK_PARAGRAPH, NO_GPU_NOTICE);
    return worse(made.verdicts->code, publish(&made, &given->outputs, err));
}

exit_code command_compare(options *given, error *err) {
    report made;
    TRY(begin_report(given, ABOUT_COMPARISON, &made, err));
    comparison joined = join_results(made.results, made.count);
    view_comparison_summary(&made.page, &joined);
    view_comparison_rows(&made.page, &joined);
    TRY(publish(&made, &given->outputs, err));

    TRY(refuse_damage(made.results, made.count, err));
    for (const result *run = made.results; run < made.results + made.count; run++)
        if (!run->complete)
            return fail(err, EXIT_UNMEASURED, "%s is incomplete; finish it with `tilemark run --resume`",
                        run->path);
    for (size_t i = 0; i < joined.count; i++)
        if (in_all_results(&joined, &joined.items[i]))
            return EXIT_PASSED;
    return fail(err, EXIT_UNMEASURED, "no variant ran on the same case in all of the results");
}

exit_code command_report(options *given, error *err) {
    if (given->files.count > 1 && given->outputs.of[FORMAT_JSON])
        return fail(err, EXIT_BAD_INPUT,
                    "--json holds one result; see `tilemark merge` and `tilemark compare`");
    report made;
    TRY(begin_report(given, ABOUT_RESULTS, &made, err));
    // A copy would be written with a new count of its rows, and so pass for sound.
    if (given->outputs.of[FORMAT_JSON])
        TRY(refuse_damage(made.results, made.count, err));
    for (size_t i = 0; i < made.count; i++)
        view_result(&made.page, &made.results[i], &made.verdicts[i]);
    exit_code code = publish(&made, &given->outputs, err);
    return worse(code, refuse_damage(made.results, made.count, err));
}
