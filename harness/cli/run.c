// tilemark run: has the runner measure a suite, and judges and publishes the rows.
#include "run.h"

#include "builds.h"
#include "commands.h"
#include "dry_run.h"
#include "inputs.h"
#include "notice.h"
#include "preflight.h"
#include "progress.h"
#include "recorder.h"
#include "rematch.h"
#include "results/query.h"
#include "resume.h"
#include "shard.h"
#include "support/memory.h"
#include "tuning.h"
#include "variants/catalog.h"

#include <signal.h>
#include <time.h>

// A row that looks slower is measured again up to this many times, and must look slower every time.
enum { MOST_REMEASUREMENTS = 2 };

typedef struct session {
    const options *given;
    run_conclusion conclude;
    variant_list catalog;
    suite cases;
    criteria by;
    result earlier; // From --resume.
    runner *device;
    agenda steps;
    result run;
    recorder saved;
    outcome *outcomes; // Room for any one step's.
} session;

// ---- Measuring ----

static job paired_job(const session *self, const step *of) {
    job work = of->work;
    work.pairings = pair_entrants(of, &self->run);
    return work;
}

static result_row *rows_of(const step *of, const lookup *rows) {
    return lookup_find(rows, row_key(of->test->id, of->work.variants[0]->name));
}

static exit_code run_step(session *self, const step *next, error *err) {
    const job work = paired_job(self, next);
    return runner_run(self->device, &work, self->outcomes, err);
}

static exit_code measure_step(session *self, const step *next, error *err) {
    TRY(run_step(self, next, err));
    result_row *rows = self->run.rows + self->run.row_count;
    for (size_t i = 0; i < next->entrants.count; i++) {
        rows[i] = entrant_row(next, &next->entrants.items[i]);
        rows[i].outcome = self->outcomes[i];
    }
    set_speedups(rows, next->entrants.count);
    self->run.row_count += next->entrants.count;
    return recorder_save(&self->saved, &self->run, err);
}

static exit_code measure_all(session *self, error *err) {
    const step *first = self->steps.items, *end = first + self->steps.count;
    size_t count = 0;
    double expected_s = 0;
    for (const step *next = first; next < end; next++) {
        count += !next->done;
        expected_s += next->done ? 0 : next->expected_s;
    }
    if (self->given->resume)
        notice(format("resuming: %zu of %s left", count, counted(self->steps.count, "case")));
    progress line = progress_start(count, expected_s);
    for (const step *next = first; next < end; next++) {
        if (next->done)
            continue;
        progress_show(&line, next->test->id);
        TRY(measure_step(self, next, err));
        progress_advance(&line, next->expected_s);
    }
    return EXIT_PASSED;
}

// The whole case runs again, so that its speed-ups still come from one sitting. No failure is ever replaced.
static exit_code remeasure_step(session *self, const step *suspect, result_row *rows, error *err) {
    TRY(run_step(self, suspect, err));
    for (size_t i = 0; i < suspect->entrants.count; i++)
        if (!row_failed(&rows[i]))
            rows[i].outcome = self->outcomes[i];
    set_speedups(rows, suspect->entrants.count);
    return EXIT_PASSED;
}

static exit_code remeasure_suspects(session *self, error *err) {
    verdict found = judge(&self->run, &self->by);
    lookup suspects = {0};
    for (size_t i = 0; i < found.findings.count; i++) {
        finding *next = &found.findings.items[i];
        if (next->kind == FINDING_SLOWER || next->kind == FINDING_TOO_SLOW)
            *lookup_slot(&suspects, next->row->test->id) = next;
    }
    if (!suspects.count)
        return EXIT_PASSED;
    progress_clear();
    notice(format("measuring %s again before judging", counted(suspects.count, "slow case")));
    lookup rows = index_rows(&self->run);
    FOR_EACH_ITEM (const step, next, self->steps)
        if (lookup_find(&suspects, next->test->id))
            TRY(remeasure_step(self, next, rows_of(next, &rows), err));
    return EXIT_PASSED;
}

static exit_code settle_close_calls(session *self, error *err) {
    const lookup rows = index_rows(&self->run);
    close_call_list calls = {0};
    FOR_EACH_ITEM (const step, next, self->steps)
        if (next->entrants.count) {
            const job work = paired_job(self, next);
            note_close_calls(&work, rows_of(next, &rows), &calls);
        }
    if (!calls.count)
        return EXIT_PASSED;
    progress_clear();
    notice(format("timing %s again, with the builds loaded in other orders",
                  counted(calls.count, "close call")));
    const exit_code code = rematch(self->device, calls, err);
    // A build that failed has lost its time.
    FOR_EACH_ITEM (const step, next, self->steps)
        if (next->entrants.count)
            set_speedups(rows_of(next, &rows), next->entrants.count);
    return code;
}

// ---- The run ----

static exit_code begin_result(session *self, error *err) {
    char started[32];
    time_t now = time(NULL);
    strftime(started, sizeof started, "%FT%TZ", gmtime(&now));
    result *run = &self->run;
    *run = (result){.selection = self->steps.selection,
                    .rows = allocate(agenda_row_count(&self->steps), sizeof(result_row)),
                    .name = join(self->cases.names, ", "),
                    .label = self->given->label,
                    .started = copy_text(started),
                    .suite_arguments = self->given->suite_arguments,
                    .setting_arguments = setting_flags(self->given, runner_device(self->device)->kind)};
    runner_describe(self->device, run);
    adopt_json(run->device);
    adopt_json(run->software);
    adopt_json(run->method);
    TRY(check_tuning(self->given, run, err));
    record_tuning(self->given, run);
    TRY(record_builds(self->given, run, err));
    for (size_t i = 0; i < self->by.baseline_count; i++) {
        const char *objection = baseline_objection(run, &self->by.baselines[i], &self->by);
        if (objection)
            return fail(err, EXIT_UNMEASURED, "%s. %s", objection,
                        finding_types[FINDING_INCOMPARABLE].advice);
    }
    return self->given->resume ? adopt_rows(&self->earlier, &self->steps, run, err) : EXIT_PASSED;
}

static exit_code run_agenda(session *self, error *err) {
    // Nobody may be reading the progress any more, and that must not cost the rows.
    signal(SIGPIPE, SIG_IGN);
    TRY(begin_result(self, err));
    TRY(recorder_open(&self->saved, self->given, &self->run, err));
    if (ran_on_host(&self->run) && self->given->settings.device == DEVICE_AUTO)
        notice("no GPU is available, so this run uses the host");
    self->outcomes = allocate(self->catalog.count, sizeof(outcome));
    const bool was_finished = self->earlier.complete && self->run.row_count == agenda_row_count(&self->steps);
    exit_code code = measure_all(self, err);
    self->run.complete = !code;
    for (int round = 0; round < MOST_REMEASUREMENTS && self->by.baseline_count && !code; round++)
        code = remeasure_suspects(self, err);
    if (!code && !was_finished && reference_build(&self->run)) {
        code = settle_close_calls(self, err);
        self->run.complete = !code;
    }
    progress_clear();

    verdict found = judge_as_run(&self->run, &self->by);
    report made = {.results = &self->run, .verdicts = &found, .count = 1};
    error later;
    code = worse(code, self->conclude(self->given, &self->run, &found, &made.page, code ? &later : err));
    return worse(worse(code, found.code),
                 recorder_close(&self->saved, self->given, &made, code ? &later : err));
}

static exit_code draw_up_and_run(session *self, tilemark_device_kind device, error *err) {
    TRY(make_agenda(self->given, self->catalog, device, &self->cases, &self->steps, err));
    if (self->given->shortlist)
        keep_shortlists(&self->steps, runner_device(self->device), &self->given->settings);
    if (self->given->shard_count)
        keep_shard(&self->steps, self->given->shard_index, self->given->shard_count);
    TRY(preflight(self->given, &self->steps, device, err));
    return self->given->dry_run ? print_agenda(&self->steps, device, self->device, err)
                                : run_agenda(self, err);
}

// `tune` is there to time.
static void adopt_timing(options *given, const char *asked) {
    given->overrules_timing = asked && (given->chose_timing || given->needs_gpu);
    for (timing_mode mode = TIMING_COLD; mode <= TIMING_NONE && !given->overrules_timing; mode++)
        if (asked == timing_mode_names[mode])
            given->settings.timing = mode;
}

exit_code run_suite(options *given, run_conclusion conclude, error *err) {
    session self = {.given = given, .conclude = conclude};
    if (given->resume)
        TRY(recall_run(given, &self.earlier, err));
    TRY(load_tuning(given, err));
    TRY(catalog_load(given->plugin_arguments, given->settings.compile_timeout_s, &self.catalog, err));
    TRY(add_plans(given, &self.catalog, err));
    TRY(read_suite(given, self.catalog, &self.cases, err));
    TRY(read_criteria(given, given->against != NULL, &self.by, err));
    TRY(refuse_damage(self.by.baselines, self.by.baseline_count, err));
    string_list inputs = input_paths(given);
    append_all(&inputs, self.cases.paths);
    if (given->tuning)
        APPEND(inputs, given->tuning);
    TRY(probe_outputs(&given->outputs, inputs, err));
    if (self.cases.device)
        parse_device(self.cases.device, &given->settings);
    adopt_timing(given, self.cases.timing);
    TRY(check_builds(given, self.catalog, err));

    if (given->needs_gpu && given->settings.device == DEVICE_HOST)
        return fail(err, EXIT_UNMEASURED,
                    "this command needs a GPU, and the flags or a config ask for the host");
    if (given->needs_gpu)
        given->settings.device = DEVICE_CUDA;

    given->settings.only_asks = given->dry_run;
    exit_code code = runner_open(&given->settings, &self.device, err);
    // A dry run can check a GPU's config on a machine that has none, but a shortlist depends on the GPU.
    if (code && given->dry_run && !given->shortlist && given->settings.device != DEVICE_AUTO) {
        *err = (error){0};
        return draw_up_and_run(&self, given->settings.device == DEVICE_HOST ? TILEMARK_HOST : TILEMARK_CUDA,
                               err);
    }
    TRY(code);
    code = draw_up_and_run(&self, runner_device(self.device)->kind, err);
    runner_close(self.device);
    return code;
}

static exit_code show_rows(const options *given, const result *run, const verdict *found, document *page,
                           error *err) {
    (void)given, (void)err;
    view_result(page, run, found);
    return EXIT_PASSED;
}

exit_code command_run(options *given, error *err) { return run_suite(given, show_rows, err); }
