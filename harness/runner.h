// Runs variants on cases: fill, run, check, time. It knows nothing of configs, flags or output formats.
#pragma once

#include "result.h"
#include "status.h"

typedef enum check_mode { CHECK_AUTO, CHECK_FULL, CHECK_FAST } check_mode;
typedef enum timing_mode { TIMING_COLD, TIMING_HOT, TIMING_SUSTAINED, TIMING_NONE } timing_mode;
typedef enum device_request { DEVICE_AUTO, DEVICE_CUDA, DEVICE_HOST } device_request;

// Indexed by the enumerations above.
extern const char *const check_mode_names[CHECK_FAST + 1];
extern const char *const timing_mode_names[TIMING_NONE + 1];

typedef struct run_settings {
    device_request device;
    int ordinal;
    int as_architecture; // Zero for the device's own.
    check_mode check;
    timing_mode timing;
    double timeout_s;
    uint64_t seed;
    bool profile;
} run_settings;

static inline bool takes_times(const run_settings *settings) {
    return settings->timing != TIMING_NONE && !settings->profile;
}

// Whether the problem is to be checked by panels and projections, if its data allow that.
bool checks_fast(const run_settings *settings, const tilemark_problem *problem);

// Whether the variant would be called, as far as its row tells: `accepts` needs a device, and may decline
// more.
bool may_run(const tilemark_variant *row, const tilemark_problem *problem, tilemark_device_kind device);

// One case, and the rows to run on it. A row for another kind of device is skipped with that reason.
typedef struct job {
    const test_case *test;
    const tilemark_variant **variants;
    size_t variant_count;
} job;

typedef struct runner runner;

// Opens the device. The caller's process never touches CUDA: all of that happens in a worker. The worker
// is a fork of the caller, so every variant that it is to run must exist by now, and stay where it is.
exit_code runner_open(const run_settings *settings, runner **opened, error *err);
void runner_close(runner *self);

// The device as variants see it.
const tilemark_device *runner_device(const runner *self);

// Gives the result its `device`, `software` and `method`, which it then owns.
void runner_describe(const runner *self, result *into);

// Fills one outcome for each of the job's variants. A variant's failure is an outcome, not an error.
exit_code runner_run(runner *self, const job *work, outcome *outcomes, error *err);

// A rough time for the job in seconds, for progress and for sharding. It asks nothing of the machine, so that
// every node cuts a suite in the same way.
double job_cost_s(const job *work, tilemark_device_kind device, const run_settings *settings);

// An array with the `device` object of each GPU, then the host's. The caller frees it.
cJSON *runner_list_devices(void);
