// Runs variants on cases: fill, run, check, time. It knows nothing of configs, flags or output formats.
#pragma once

#include "result.h"
#include "settings.h"
#include "status.h"
#include "trial/pairing.h"

// One case, and the rows to run on it. A row for another kind of device is skipped with that reason.
typedef struct job {
    const test_case *test;
    const tilemark_variant **variants;
    size_t variant_count;
    const pairing *pairings; // One for each variant, or NULL.
} job;

typedef struct runner runner;

// Opens the device. The caller's process never touches CUDA: all of that happens in a worker. The worker
// is a fork of the caller, so every variant that it is to run must exist by now, and stay where it is.
exit_code runner_open(const run_settings *settings, runner **opened, error *err);
void runner_close(runner *self);

// The next job then runs in a new process, in which no variant has been called.
void runner_end_worker(runner *self);

// The device as variants see it.
const tilemark_device *runner_device(const runner *self);

// Gives the result its `device`, `software` and `method`, which it then owns.
void runner_describe(const runner *self, result *into);

// Fills one outcome for each of the job's variants. A variant's failure is an outcome, not an error.
exit_code runner_run(runner *self, const job *work, outcome *outcomes, error *err);

// An array with the `device` object of each GPU, then the host's. The caller frees it. Where there is no
// first GPU to list, `why_no_gpu` gives the cause.
cJSON *runner_list_devices(error *why_no_gpu);
