// tilemark tune: times the plans, refits the cost model, and writes a tuning file.
#include "commands.h"

#include "inputs.h"
#include "notice.h"
#include "results/query.h"
#include "run.h"
#include "support/files.h"
#include "support/memory.h"
#include "tuner/fit.h"
#include "tuner/regret.h"
#include "tuning.h"

#include <string.h>

static exit_code write_tuning(const options *given, const timings *all, const double *constants, error *err) {
    tilemark_call *winners = allocate(all->count, sizeof *winners);
    for (size_t i = 0; i < all->count; i++)
        winners[i] = call_for(all, &all->items[i], fastest_plan(&all->items[i])->plan);
    output_file file;
    TRY(output_open(given->tuning_out, &file, err));
    registry_kernels(TILEMARK_CUDA)
        ->write_tuning(file.stream, all->gpu, constants, fitted_constants(all), winners,
                       given->constants_only ? 0 : all->count);
    return output_commit(&file, err);
}

static void add_regret_cells(table *grid, const regret *of) {
    const size_t timed = of->cases - of->untimed;
    add_cell(grid, timed ? format("%.1f%%", 100 * of->total / (double)timed) : "");
    add_cell(grid, timed ? format("%.0f%%", 100 * of->worst) : "");
    add_cell(grid, format("%zu of %zu", of->near, timed));
}

// A row for each operation and precision, and a last one for all the cases.
static void view_regrets(document *page, const timings *all, const double *before, const double *after) {
    table grid = {.titles = split("cases,>count,>before: mean,>worst,>near,>after: mean,>worst,>near", ",")};
    for (int rank = 0; rank <= family_count(); rank++) {
        regret old = {0}, fitted = {0};
        const char *name = "all";
        FOR_EACH_ITEM (const timed_case, next, *all)
            if (rank == family_count() || family_rank(next->test) == rank) {
                name = rank == family_count() ? name : family_of(next->test);
                add_regret(&old, all, next, before);
                add_regret(&fitted, all, next, after);
            }
        if (!old.cases)
            continue;
        add_cell(&grid, name);
        add_cell(&grid, format("%zu", old.cases));
        add_regret_cells(&grid, &old);
        add_regret_cells(&grid, &fitted);
    }
    add_passage(page, PASSAGE_HEADING, "The cost model's choice, over the best plan that was timed");
    add_table(page, grid);
    add_passage(page, PASSAGE_PARAGRAPH,
                format("Near is within %d%%. A choice that was not timed is left out.", NEAR_PERCENT));
}

static exit_code fit_and_write(const options *given, const result *results, size_t count, document *page,
                               error *err) {
    timings all;
    TRY(gather_timings(results, count, &all, err));
    size_t constant_count = 0;
    const double *before = registry_kernels(TILEMARK_CUDA)->constants(&constant_count),
                 *after = fit_constants(&all);
    TRY(write_tuning(given, &all, after, err));
    view_regrets(page, &all, before, after);
    add_passage(page, PASSAGE_PARAGRAPH,
                format("Wrote a tuning for %s from %s to %s. Use it with --tuning or TILEMARK_TUNING.",
                       all.gpu, counted(all.count, "case"), given->tuning_out));
    return EXIT_PASSED;
}

// A plan that fails its check, or a run that was stopped, leaves no tuning.
static exit_code conclude(const options *given, const result *run, const verdict *found, document *page,
                          error *err) {
    if (run->complete && (found->code == EXIT_PASSED || found->code == EXIT_SLOW))
        return fit_and_write(given, run, 1, page, err);
    view_verdict(page, run, found);
    return EXIT_PASSED;
}

static exit_code check_timed_result(const result *timed, error *err) {
    FOR_EACH_ROW(row, timed) {
        if (row->plan && row_failed(row))
            return fail(err, EXIT_WRONG, "%s: %s failed on %s", timed->path, row->variant, row->test->id);
    }
    if (!timed->complete)
        notice(
            format("%s is from a run that was stopped, so the fit has only some of its cases", timed->path));
    return EXIT_PASSED;
}

static exit_code refit(options *given, error *err) {
    if (given->files.count || given->suite_arguments.count)
        return fail(err, EXIT_BAD_INPUT, "--from takes the place of configs, case keys and selections");
    for (format_id id = 0; id < FORMAT_COUNT; id++)
        if (given->outputs.of[id])
            return fail(err, EXIT_BAD_INPUT, "--from measures nothing, so --%s has nothing to write",
                        output_formats[id].name);
    result *results = NULL;
    TRY(load_tuning(given, err));
    TRY(expand_folders(&given->timed_results, err));
    TRY(read_results(given->timed_results, &results, err));
    TRY(refuse_damage(results, given->timed_results.count, err));
    TRY(check_tuning(given, results, err));
    for (size_t i = 0; i < given->timed_results.count; i++)
        TRY(check_timed_result(&results[i], err));
    document page = {0};
    TRY(fit_and_write(given, results, given->timed_results.count, &page, err));
    write_plain(stdout, &page);
    return EXIT_PASSED;
}

static exit_code check_out(const options *given, error *err) {
    if (!given->tuning_out || strcmp(given->tuning_out, "-") == 0)
        return fail(err, EXIT_BAD_INPUT, "tune needs --out FILE for the tuning");
    string_list taken = input_paths(given);
    for (format_id id = 0; id < FORMAT_COUNT; id++)
        if (given->outputs.of[id])
            APPEND(taken, given->outputs.of[id]);
    for (size_t i = 0; i < taken.count; i++)
        if (strcmp(resolved_path(taken.items[i]), resolved_path(given->tuning_out)) == 0)
            return fail(err, EXIT_BAD_INPUT, "--out %s would overwrite another file of this command",
                        given->tuning_out);
    return output_probe(given->tuning_out, err);
}

exit_code command_tune(options *given, error *err) {
    TRY(check_out(given, err));
    if (given->timed_results.count)
        return refit(given, err);
    if (!takes_times(&given->settings) || given->settings.as_architecture)
        return fail(err, EXIT_BAD_INPUT,
                    "tune takes the GPU's own times, so not --timing none, --profile or --as-arch");
    // As flags, so that the result records them and `run --resume` can finish it.
    const string_list arguments = given->arguments;
    TRY(parse_arguments(split(given->plans.count ? "--no-peer" : "--no-peer --plan=* --shortlist", " "),
                        RUN_FLAGS, given, err));
    given->arguments = arguments;
    given->needs_gpu = true;
    return run_suite(given, conclude, err);
}
