// The commands that read saved results and need no device: gate, compare and report.
#include "commands.h"

#include "inputs.h"
#include "judge/builds.h"
#include "judge/pool.h"
#include "judge/suites.h"
#include "results/query.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/paths.h"

#include <math.h>
#include <string.h>

// Reads the files and those in the folders.
static exit_code read_all(string_list paths, result **results, size_t *count, error *err) {
    TRY(expand_folders(&paths, err));
    *count = paths.count;
    return read_results(paths, results, err);
}

static verdict *judge_each(const result *results, size_t count, const criteria *by) {
    verdict *verdicts = allocate(count, sizeof *verdicts);
    for (size_t i = 0; i < count; i++)
        verdicts[i] = judge(&results[i], by);
    return verdicts;
}

// Each result is judged by its own limits alone.
static exit_code read_and_judge(string_list paths, report *made, error *err) {
    result *results = NULL;
    size_t count = 0;
    TRY(read_all(paths, &results, &count, err));
    *made =
        (report){.results = results, .verdicts = judge_each(results, count, &(criteria){0}), .count = count};
    return EXIT_PASSED;
}

// --max-slowdown takes the place of the limit that a run with --against recorded. Returns a notice, or NULL.
static const char *impose_limit(const options *given, result *run) {
    if (isnan(given->max_slowdown))
        return NULL;
    if (!reference_build(run))
        return given->baselines.count
                   ? NULL
                   : "--max-slowdown judged nothing: this result was made without --against";
    const char *recorded = copy_text(json_text(run->method, "max_slowdown"));
    set_limit_against_namesakes(run, given->max_slowdown);
    const char *imposed = json_text(run->method, "max_slowdown");
    return strcmp(recorded, imposed) == 0
               ? NULL
               : format("the limit against %s is now %s; the run took its samples for one of %s",
                        reference_build(run), imposed, recorded);
}

static exit_code read_and_gate(const options *given, report *made, error *err) {
    result *results = NULL;
    size_t count = 0;
    TRY(read_all(given->files, &results, &count, err));
    const char **notices = allocate(count, sizeof *notices);
    bool has_pairs = false;
    for (size_t i = 0; i < count; i++) {
        notices[i] = impose_limit(given, &results[i]);
        has_pairs = has_pairs || reference_build(&results[i]);
    }
    criteria by;
    TRY(read_criteria(given, has_pairs, &by, err));
    verdict *verdicts = is_folder(given->files.items[0]) ? judge_by_suite(results, count, &by)
                                                         : judge_each(results, count, &by);
    for (size_t i = 0; i < count; i++)
        if (notices[i])
            APPEND(verdicts[i].notices, notices[i]);
    *made = (report){.subject = ABOUT_VERDICT, .results = results, .verdicts = verdicts, .count = count};
    return EXIT_PASSED;
}

static void view_gated(document *page, const report *made) {
    string_list failed = {0};
    for (size_t i = 0; i < made->count; i++) {
        view_conditions(page, &made->results[i]);
        view_verdict(page, &made->results[i], &made->verdicts[i]);
        if (ran_on_host(&made->results[i]))
            add_passage(page, PASSAGE_PARAGRAPH, NO_GPU_NOTICE);
        if (made->verdicts[i].code)
            APPEND(failed, made->results[i].path);
    }
    if (made->count > 1)
        add_passage(page, PASSAGE_PARAGRAPH,
                    failed.count ? format("FAILED in %zu of %zu results: %s.", failed.count, made->count,
                                          join(failed, ", "))
                                 : format("PASSED in all %zu results.", made->count));
}

exit_code command_gate(options *given, error *err) {
    report made;
    TRY(read_and_gate(given, &made, err));
    TRY(probe_outputs(&given->outputs, input_paths(given), err));
    view_gated(&made.page, &made);
    const exit_code code = joint_verdict(made.results, made.verdicts, made.count).code;
    return worse(code, publish(&made, &given->outputs, err));
}

static exit_code check_compared(const result_group *groups, const comparison *joined, error *err) {
    for (size_t i = 0; i < joined->result_count; i++)
        TRY(refuse_damage(groups[i].items, groups[i].count, err));
    for (size_t i = 0; i < joined->result_count; i++)
        FOR_EACH_ITEM (const result, run, groups[i])
            if (!run->complete)
                return fail(err, EXIT_UNMEASURED, "%s is incomplete; finish it with `tilemark run --resume`",
                            run->path);
    FOR_EACH_ITEM (const joined_row, row, *joined)
        if (in_all_results(joined, row))
            return EXIT_PASSED;
    return fail(err, EXIT_UNMEASURED, "no variant ran on the same case in all of the results");
}

exit_code command_compare(options *given, error *err) {
    const size_t count = given->files.count;
    result_group *groups = allocate(count, sizeof *groups);
    verdict *verdicts = allocate(count, sizeof *verdicts);
    bool has_many_files = false;
    for (size_t i = 0; i < count; i++) {
        report side;
        TRY(read_and_judge((string_list){&given->files.items[i], 1}, &side, err));
        groups[i] = (result_group){given->files.items[i], side.results, side.count};
        verdicts[i] = joint_verdict(side.results, side.verdicts, side.count);
        has_many_files = has_many_files || side.count > 1;
    }
    result *sides = NULL;
    TRY(pool_results(groups, count, &sides, err));
    TRY(probe_outputs(&given->outputs, input_paths(given), err));

    report made = {.subject = ABOUT_COMPARISON, .results = sides, .verdicts = verdicts, .count = count};
    const comparison joined = join_results(sides, count);
    view_comparison(&made.page, &joined, has_many_files);
    TRY(publish(&made, &given->outputs, err));
    return check_compared(groups, &joined, err);
}

exit_code command_report(options *given, error *err) {
    report made;
    TRY(read_and_judge(given->files, &made, err));
    if (made.count > 1 && given->outputs.of[FORMAT_JSON])
        return fail(err, EXIT_BAD_INPUT,
                    "--json holds one result; see `tilemark merge` and `tilemark compare`");
    TRY(probe_outputs(&given->outputs, input_paths(given), err));
    // A copy would be written with a new count of its rows, and so pass for sound.
    if (given->outputs.of[FORMAT_JSON])
        TRY(refuse_damage(made.results, made.count, err));
    for (size_t i = 0; i < made.count; i++)
        view_result(&made.page, &made.results[i], &made.verdicts[i]);
    exit_code code = publish(&made, &given->outputs, err);
    return worse(code, refuse_damage(made.results, made.count, err));
}
