// A run's results in memory: what a result file holds.
#pragma once

#include "case.h"

#include <cjson/cJSON.h>
#include <stdbool.h>

typedef enum row_status { ROW_PASS, ROW_WRONG, ROW_CRASHED, ROW_TIMEOUT, ROW_SKIPPED } row_status;

enum { MAX_SAMPLES = 64 };

// How the reason of a row that was skipped for its slowness begins.
#define TOO_SLOW_TO_RUN "predicted to outlast the time-out"

// What running one variant on one case showed. It holds no pointers, so it can cross a pipe.
// A number that was not measured is NaN.
typedef struct outcome {
    row_status status;
    char reason[520];
    char cause[24]; // The name of a failure's likely cause, which ends the reason; empty if none fits.
    bool wants_wide_guards; // A run between wider guard bands may show what it did outside its buffers.
    char check[8];          // "full" or "fast"; empty if nothing was checked.
    char inputs_key[24];    // Of the call that failed, if its inputs were not the seed's.
    tilemark_choice choice;
    double error_ratio, error_limit, relative_error;
    int sample_count;
    double samples_us[MAX_SAMPLES];
    double time_us, noise, gflops, percent_of_peak, percent_of_bound;
    double host_us; // What one call takes of the host's time, in a loop of such calls.
    // With --against: its time over its namesake's, the interval of that, and the pairs of samples behind it.
    double time_ratio, time_ratio_low, time_ratio_high, pairs;
    double clock_mhz, power_watts, gflops_per_watt; // Sustained timing only, like the next.
    char throttle_reasons[64];
} outcome;

// An outcome in which nothing is measured yet.
outcome blank_outcome(row_status status);

// A reason that is too long is cut short.
void set_reason(outcome *of, const char *reason, ...) __attribute__((format(printf, 2, 3)));

// A limit that is not set is NaN; an empty list narrows nothing.
typedef struct threshold_rule {
    double min_gflops, min_speedup, min_loop_speedup, max_host_us, max_error, max_slowdown;
    string_list variants, device;
    const char *origin; // Where it was written, which tells one rule from another.
} threshold_rule;

typedef struct threshold_list {
    threshold_rule *items;
    size_t count;
} threshold_list;

typedef struct result_row {
    const test_case *test;
    const char *variant;
    const char *build; // The NAME of its plug-in, with which `variant` starts; or NULL.
    bool peer, plan, plugin, required;
    bool reference;            // Of the build that --against names.
    threshold_list thresholds; // The case's rules, whether or not they apply to this variant and device.
    outcome outcome;
    // Over the peer on the same case, or NaN: by the device's time, and by the longer of that and the host's.
    double speedup, loop_speedup;
} result_row;

// The variant's name without its build's.
const char *row_own_name(const result_row *row);

typedef struct result {
    bool complete;
    cJSON *device, *software, *method, *selection; // As they stand in the file.
    cJSON *plugins, *mixed;                        // The same, or NULL.
    result_row *rows;
    size_t row_count;
    const char *name, *started;
    const char *label; // What its user calls it, such as a commit or a machine; or NULL.
    // The command line, without its outputs: what to run, and how.
    string_list suite_arguments, setting_arguments;
    const char *path;   // Where it was read from or saved to, or NULL.
    const char *damage; // A way in which the file contradicts itself, or NULL.
} result;
