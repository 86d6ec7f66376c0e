// The commands that read saved results and need no device: gate, compare and report.
#include "commands.h"

#include "inputs.h"
#include "judge/pool.h"
#include "judge/suites.h"
#include "results/query.h"
#include "support/memory.h"
#include "support/paths.h"

// Reads the files and those in the folders, and judges each.
static exit_code read_and_judge(string_list paths, const criteria *by, bool by_suite, report *made,
                                error *err) {
    result *results = NULL;
    TRY(expand_folders(&paths, err));
    TRY(read_results(paths, &results, err));
    verdict *verdicts =
        by_suite ? judge_by_suite(results, paths.count, by) : allocate(paths.count, sizeof *verdicts);
    for (size_t i = 0; !by_suite && i < paths.count; i++)
        verdicts[i] = judge(&results[i], by);
    *made = (report){.results = results, .verdicts = verdicts, .count = paths.count};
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
    criteria by;
    TRY(read_criteria(given, &by, err));
    TRY(read_and_judge(given->files, &by, is_folder(given->files.items[0]), &made, err));
    TRY(probe_outputs(&given->outputs, input_paths(given), err));
    made.subject = ABOUT_VERDICT;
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
        TRY(read_and_judge((string_list){&given->files.items[i], 1}, &(criteria){0}, false, &side, err));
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
    TRY(read_and_judge(given->files, &(criteria){0}, false, &made, err));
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
