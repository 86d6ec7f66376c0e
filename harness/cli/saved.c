// The commands that read saved results and need no device: gate, compare and report.
#include "commands.h"

#include "inputs.h"
#include "results/query.h"
#include "support/memory.h"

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
        add_passage(&made.page, PASSAGE_PARAGRAPH, NO_GPU_NOTICE);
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
