// Runs each mutant and its twin through the ordinary runner.
#include "selftest.h"

#include "pattern.h"
#include "variants/mutants/mutants.h"

#include <math.h>
#include <string.h>

// Far longer than any call but the one that never ends.
static const double PATIENT_S = 60, IMPATIENT_S = 2;
// A short cut that paid would take half the time or less.
static const double LEAST_SHARE_OF_TWIN = 0.75;

typedef struct session {
    run_settings settings;
    runner *runner;
    FILE *out;
    int tried, missed, mistaken, twins_failed;
} session;

// Most mutants share one runner. The few that need other settings get another.
static exit_code use_settings(session *self, check_mode check, timing_mode timing, double timeout_s,
                              error *err) {
    if (self->runner && self->settings.check == check && self->settings.timing == timing &&
        self->settings.timeout_s == timeout_s)
        return EXIT_PASSED;
    runner_close(self->runner);
    self->runner = NULL;
    self->settings.check = check;
    self->settings.timing = timing;
    self->settings.timeout_s = timeout_s;
    return runner_open(&self->settings, &self->runner, err);
}

static test_case case_for(const mutant *planted) {
    test_case test = {.problem = with_usual_strides(planted->problem)};
    if (planted->shares_a)
        test.problem.stride_a = 0;
    while (test.data + 1 < pattern_count && strcmp(patterns[test.data].name, planted->data) != 0)
        test.data++;
    return test;
}

// A busy machine can lengthen any sample, and can shorten none.
static double shortest_us(const outcome *timed) {
    double least = INFINITY;
    for (int i = 0; i < timed->sample_count; i++)
        least = fmin(least, timed->samples_us[i]);
    return least;
}

// A reason starts with the name of the check that gave it. Being stopped by another check proves nothing.
static bool is_caught(const mutant *planted, const outcome *found, const outcome *twin) {
    if (strcmp(planted->check, HONEST_TIME) == 0)
        return found->status == ROW_PASS && found->time_us >= LEAST_SHARE_OF_TWIN * shortest_us(twin);
    const size_t length = strlen(planted->check);
    return found->status != ROW_PASS && found->status != ROW_SKIPPED &&
           strncmp(found->reason, planted->check, length) == 0 && found->reason[length] == ':';
}

// A cause where none fits is as bad as the wrong one.
static bool is_explained(const mutant *planted, const outcome *found) {
    return strcmp(found->cause, planted->cause) == 0 && strstr(found->reason, planted->words);
}

static void print_line(FILE *out, const char *name, const char *fault, const char *check, const char *cause,
                       const char *twin) {
    fprintf(out, "%-18s %-48s %-13s %-17s %s\n", name, fault, check, cause, twin);
    fflush(out);
}

static exit_code try_mutant(session *self, const mutant *planted, error *err) {
    if (planted->unavailable) {
        print_line(self->out, planted->wrong.name, planted->wrong.summary, "not run", "",
                   planted->unavailable);
        return EXIT_PASSED;
    }
    const test_case test = case_for(planted);
    const tilemark_variant *pair[] = {&planted->twin, &planted->wrong};
    outcome found[2];
    exit_code code = use_settings(self, planted->fast ? CHECK_FAST : CHECK_FULL, planted->timing,
                                  planted->hangs ? IMPATIENT_S : PATIENT_S, err);
    // What a mutant does to the cache would speed up a twin that shared its buffers.
    const size_t together = strcmp(planted->check, HONEST_TIME) == 0 ? 1 : 2;
    for (size_t first = 0; first < 2 && code == EXIT_PASSED; first += together)
        code = runner_run(self->runner, &(job){&test, pair + first, together, NULL}, found + first, err);
    if (code != EXIT_PASSED)
        return code;
    if (found[0].status == ROW_SKIPPED)
        return fail(err, EXIT_UNMEASURED, "cannot run %s: %s", planted->wrong.name, found[0].reason);

    const bool twin_passed = found[0].status == ROW_PASS, caught = is_caught(planted, &found[1], &found[0]);
    const bool explained = is_explained(planted, &found[1]);
    print_line(self->out, planted->wrong.name, planted->wrong.summary, caught ? planted->check : "MISSED",
               explained ? planted->cause : "MISTAKEN", twin_passed ? "passed" : "FAILED");
    if (!caught)
        fprintf(self->out, "    expected \"%s\", but: %s\n", planted->check,
                found[1].status == ROW_PASS ? "it passed" : found[1].reason);
    else if (!explained)
        fprintf(self->out, "    expected the cause \"%s\" and \"%s\", but got \"%s\": %s\n", planted->cause,
                planted->words, found[1].cause, found[1].reason);
    if (!twin_passed)
        fprintf(self->out, "    the twin: %s\n", found[0].reason);
    self->tried++;
    self->missed += !caught;
    self->mistaken += !explained;
    self->twins_failed += !twin_passed;
    return EXIT_PASSED;
}

exit_code selftest_run(const run_settings *settings, FILE *out, error *err) {
    // Both lists are made before there is a worker, which must find them in its own memory.
    const mutant_list lists[] = {
        [TILEMARK_CUDA] = mutants_for(TILEMARK_CUDA), [TILEMARK_HOST] = mutants_for(TILEMARK_HOST)};
    session self = {.settings = *settings, .out = out};
    self.settings.hides_times = true;
    self.settings.profile = false;
    exit_code code = use_settings(&self, CHECK_FULL, TIMING_NONE, PATIENT_S, err);
    if (code != EXIT_PASSED)
        return code;

    const tilemark_device_kind kind = runner_device(self.runner)->kind;
    print_line(out, "mutant", "fault", "caught by", "cause", "correct twin");
    for (size_t i = 0; i < lists[kind].count && code == EXIT_PASSED; i++)
        code = try_mutant(&self, &lists[kind].items[i], err);
    runner_close(self.runner);
    if (code != EXIT_PASSED)
        return code;

    fprintf(out, "\n%d of %d mutants caught, and %d of %d twins passed, %s.\n", self.tried - self.missed,
            self.tried, self.tried - self.twins_failed, self.tried,
            kind == TILEMARK_CUDA ? "on the GPU" : "in the emulator: no GPU was used");
    if (self.missed || self.twins_failed)
        return fail(err, EXIT_WRONG, "the selftest failed, so this build's verdicts cannot be trusted");
    if (self.mistaken)
        return fail(err, EXIT_WRONG,
                    "the selftest failed: every mutant was caught, but %d with the wrong cause",
                    self.mistaken);
    return EXIT_PASSED;
}
