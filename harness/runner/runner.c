// Hands jobs to a worker, and replaces the worker when a variant takes it down.
#include "runner.h"

#include "describe.h"
#include "process.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __OPTIMIZE__
static const bool IS_OPTIMISED = true;
#else
static const bool IS_OPTIMISED = false;
#endif

struct runner {
    run_settings settings; // With the device resolved to cuda or host.
    process worker;
    greeting hello;
    // Variants that have crashed between wide guard bands too. Each try costs a worker, so they get no more.
    const tilemark_variant **hopeless;
    size_t hopeless_count;
};

static exit_code start_worker(runner *self, error *err) {
    greeting hello;
    const exit_code code = process_start(&self->worker, &self->settings, &hello);
    if (code != EXIT_PASSED)
        *err = hello.err;
    if (code == EXIT_PASSED || hello.none_of_its_kind)
        self->hello = hello;
    return code;
}

exit_code runner_open(const run_settings *settings, runner **opened, error *err) {
    if (!IS_OPTIMISED && takes_times(settings) && !settings->hides_times && !settings->only_asks)
        return fail(err, EXIT_UNMEASURED,
                    "this is a debug build, so its times would mislead; build with --buildtype=release, or "
                    "check without timing with --timing none");
    runner *self = calloc(1, sizeof *self);
    if (!self)
        return fail(err, EXIT_UNMEASURED, "out of memory");
    self->settings = *settings;
    if (settings->device == DEVICE_AUTO)
        self->settings.device = DEVICE_CUDA;
    exit_code code = start_worker(self, err);
    // A GPU that is there but cannot be opened is an error, not a reason to use the host.
    if (settings->device == DEVICE_AUTO && self->hello.none_of_its_kind) {
        self->settings.device = DEVICE_HOST;
        *err = (error){0};
        code = start_worker(self, err);
    }
    if (code == EXIT_PASSED)
        *opened = self;
    else
        free(self);
    return code;
}

void runner_close(runner *self) {
    if (!self)
        return;
    process_stop(&self->worker);
    free(self->hopeless);
    free(self);
}

void runner_end_worker(runner *self) { process_stop(&self->worker); }

const tilemark_device *runner_device(const runner *self) { return &self->hello.device; }

void runner_describe(const runner *self, result *into) {
    into->device = describe_device(&self->hello.facts);
    into->software = describe_software(&self->hello.facts);
    into->method = describe_method(&self->settings);
}

// Returns false if there is no such device.
static bool list_device(cJSON *devices, device_selector kind, int ordinal, error *why_not) {
    process worker;
    greeting hello;
    if (process_start(&worker, &(run_settings){.device = kind, .ordinal = ordinal}, &hello) != EXIT_PASSED) {
        *why_not = hello.err;
        return false;
    }
    cJSON_AddItemToArray(devices, describe_device(&hello.facts));
    process_stop(&worker);
    return true;
}

cJSON *runner_list_devices(error *why_no_gpu) {
    cJSON *devices = cJSON_CreateArray();
    int ordinal = 0;
    while (list_device(devices, DEVICE_CUDA, ordinal, why_no_gpu))
        ordinal++;
    list_device(devices, DEVICE_HOST, 0, &(error){0});
    return devices;
}

// ---- Jobs ----

// A job in progress. `pending` has NULL for each variant that has its outcome.
typedef struct errand {
    const job *work;
    const tilemark_variant **pending;
    size_t pending_count;
    outcome *outcomes;
    int kills; // Of workers, from outside.
    int last_kills_suspect;
} errand;

static bool is_pending(const errand *task, int variant) {
    return variant >= 0 && (size_t)variant < task->work->variant_count && task->pending[variant];
}

static void record(errand *task, int variant, const outcome *found) {
    task->outcomes[variant] = *found;
    task->pending[variant] = NULL;
    task->pending_count--;
}

// Returns HEARD if the worker is ready for another job.
static hearing hand_over(process *worker, errand *task) {
    const pairing *pairings = task->work->pairings;
    job_message asked = {*task->work->test, task->work->variant_count, pairings != NULL};
    asked.test.id = NULL;
    worker->watch->suspect = NO_VARIANT;
    if (!send_message(worker->channel, &asked, sizeof asked) ||
        !send_message(worker->channel, task->pending, asked.variant_count * sizeof(void *)) ||
        (pairings && !send_message(worker->channel, pairings, asked.variant_count * sizeof *pairings)))
        return WORKER_DIED;
    for (;;) {
        outcome_message told;
        const hearing heard = process_listen(worker, &told, sizeof told);
        if (heard != HEARD || told.variant == NO_VARIANT)
            return heard;
        if (is_pending(task, told.variant))
            record(task, told.variant, &told.outcome);
        if (told.leaving)
            return WORKER_DIED;
    }
}

// Ends a lost worker, and charges the loss to the variant that it called last. One that was killed from
// outside is charged only if the same happens again in the same variant's call, as when that takes all the
// memory.
static void charge_loss(runner *self, errand *task, hearing heard, char *ending, size_t size) {
    const int suspect = self->worker.watch->suspect;
    const bool in_a_call = isfinite(self->worker.watch->deadline_s),
               compiling = self->worker.watch->compiling,
               from_outside = heard == WORKER_DIED && was_killed_from_outside(&self->worker);
    // A row that had already failed keeps its verdict.
    if (self->worker.watch->has_pledge && is_pending(task, suspect))
        record(task, suspect, &self->worker.watch->pledge);
    const int signal_number = process_kill(&self->worker, ending, size);
    if (from_outside) {
        const bool is_repeat = task->kills++ > 0 && in_a_call && suspect == task->last_kills_suspect;
        task->last_kills_suspect = in_a_call ? suspect : NO_VARIANT;
        if (!is_repeat)
            return;
        task->kills = 0;
    }
    if (!is_pending(task, suspect))
        return;
    outcome lost = blank_outcome(heard == WORKER_OVERDUE ? ROW_TIMEOUT : ROW_CRASHED);
    if (heard == WORKER_OVERDUE && compiling)
        snprintf(lost.reason, sizeof lost.reason,
                 "time-out: the first call, with its imports and compiling, took more than the "
                 "--compile-timeout of %g s",
                 self->settings.compile_timeout_s);
    else if (heard == WORKER_OVERDUE)
        snprintf(lost.reason, sizeof lost.reason, "time-out: a call took more than %g s",
                 self->settings.timeout_s);
    else
        snprintf(lost.reason, sizeof lost.reason, "crash: the worker process %s", ending);
    lost.wants_wide_guards = signal_number == SIGSEGV || signal_number == SIGBUS;
    record(task, suspect, &lost);
}

static exit_code run_pending(runner *self, errand *task, error *err) {
    while (task->pending_count > 0) {
        // An earlier case may have damaged the worker, so only a fresh one's failure is final.
        const bool fresh = self->worker.id == 0;
        if (fresh && start_worker(self, err) != EXIT_PASSED)
            return EXIT_UNMEASURED;
        const size_t pending_before = task->pending_count;
        const int kills_before = task->kills;
        const hearing heard = hand_over(&self->worker, task);
        char ending[128] = "lost its way";
        if (heard != HEARD)
            charge_loss(self, task, heard, ending, sizeof ending);
        if (task->kills > 1)
            return fail(err, EXIT_UNMEASURED,
                        "the worker process was killed twice from outside, perhaps for lack of memory: it %s",
                        ending);
        if (task->kills > kills_before)
            fprintf(stderr, "tilemark: the worker process %s, so the case runs again\n", ending);
        else if (task->pending_count == pending_before && (fresh || heard == HEARD))
            return fail(err, EXIT_UNMEASURED, "the worker process %s while it prepared a case", ending);
    }
    return EXIT_PASSED;
}

static exit_code run_job(runner *self, const job *work, outcome *outcomes, error *err) {
    if (work->variant_count == 0)
        return EXIT_PASSED;
    errand task = {work, calloc(work->variant_count, sizeof(void *)), work->variant_count,
                   .outcomes = outcomes};
    if (!task.pending)
        return fail(err, EXIT_UNMEASURED, "out of memory");
    memcpy(task.pending, work->variants, work->variant_count * sizeof(void *));
    const exit_code code = run_pending(self, &task, err);
    free(task.pending);
    return code;
}

// ---- Retrials ----

static bool is_hopeless(const runner *self, const tilemark_variant *variant) {
    for (size_t i = 0; i < self->hopeless_count; i++)
        if (self->hopeless[i] == variant)
            return true;
    return false;
}

// A guard band is a few lines long, so that passing rows pay little for it. A variant that ran off its end is
// run again with room for whole tiles. That can add to its reason, and never changes its status.
static void retry_with_wide_guards(runner *self, test_case test, const tilemark_variant *variant,
                                   outcome *row) {
    const outcome first = *row;
    outcome second = blank_outcome(ROW_SKIPPED);
    test.has_wide_guards = true;
    if (run_job(self, &(job){&test, &variant, 1, NULL}, &second, &(error){0}) != EXIT_PASSED)
        return;
    if (second.status == ROW_CRASHED || second.status == ROW_TIMEOUT) {
        self->hopeless =
            or_out_of_memory(realloc(self->hopeless, (self->hopeless_count + 1) * sizeof(void *)));
        self->hopeless[self->hopeless_count++] = variant;
    }
    if (second.status != ROW_WRONG)
        return;
    if (first.status == ROW_CRASHED)
        set_reason(row, "%s. Between wider guard bands it runs, and fails with %s", first.reason,
                   second.reason);
    else
        set_reason(row, "%s", second.reason);
    memcpy(row->cause, second.cause, sizeof row->cause);
}

exit_code runner_run(runner *self, const job *work, outcome *outcomes, error *err) {
    TRY(run_job(self, work, outcomes, err));
    for (size_t i = 0; i < work->variant_count; i++)
        if (outcomes[i].wants_wide_guards && !is_hopeless(self, work->variants[i]))
            retry_with_wide_guards(self, *work->test, work->variants[i], &outcomes[i]);
    return EXIT_PASSED;
}
