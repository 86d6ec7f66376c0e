// How a run is to be made: its device, its checks and its timing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum check_mode { CHECK_AUTO, CHECK_FULL, CHECK_FAST } check_mode;
typedef enum timing_mode { TIMING_COLD, TIMING_HOT, TIMING_SUSTAINED, TIMING_NONE } timing_mode;
typedef enum device_selector { DEVICE_AUTO, DEVICE_CUDA, DEVICE_HOST } device_selector;

// Indexed by the enumerations above.
extern const char *const check_mode_names[CHECK_FAST + 1];
extern const char *const timing_mode_names[TIMING_NONE + 1];

typedef struct run_settings {
    device_selector device;
    int ordinal;
    int as_architecture; // Zero for the device's own.
    check_mode check;
    timing_mode timing;
    double timeout_s;
    double compile_timeout_s; // For importing a Python plug-in, and for its first call on each problem.
    uint64_t seed;
    uint64_t inputs_key; // Repeats the inputs of a call that failed. Zero for inputs that nobody can foresee.
    bool profile;
    bool hides_times; // They only decide a verdict, so a debug build may take them.
    bool only_asks;   // Variants are asked whether they take each case, and are not called.
} run_settings;

static inline bool takes_times(const run_settings *settings) {
    return settings->timing != TIMING_NONE && !settings->profile;
}
