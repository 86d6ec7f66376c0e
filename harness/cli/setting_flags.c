// A run's settings as flags again, for its result to hold.
#include "options.h"

#include "support/memory.h"

#include <inttypes.h>

static void add_flag(string_list *words, bool needed, const char *name, const char *value) {
    if (needed)
        APPEND(*words, name);
    if (needed && value)
        APPEND(*words, value);
}

string_list setting_flags(const options *from, tilemark_device_kind device) {
    const run_settings *set = &from->settings;
    const char *gpu = set->ordinal ? format("cuda:%d", set->ordinal) : "cuda";
    string_list words = {0};
    add_flag(&words, true, "--device", device == TILEMARK_HOST ? "host" : gpu);
    add_flag(&words, set->as_architecture, "--as-arch", format("%d", set->as_architecture));
    add_flag(&words, set->seed != DEFAULT_SEED, "--seed", format("%" PRIu64, set->seed));
    add_flag(&words, set->inputs_key, "--inputs-key", format("%" PRIu64, set->inputs_key));
    add_flag(&words, set->check != CHECK_AUTO, "--check", check_mode_names[set->check]);
    add_flag(&words, set->timing != TIMING_COLD || from->overrules_timing, "--timing",
             timing_mode_names[set->timing]);
    add_flag(&words, set->timeout_s != DEFAULT_TIMEOUT_S, "--timeout", format("%g", set->timeout_s));
    add_flag(&words, from->tuning, "--tuning", from->tuning);
    add_flag(&words, set->profile, "--profile", NULL);
    for (size_t i = 0; i < from->plugin_arguments.count; i++)
        add_flag(&words, true, "--plugin", from->plugin_arguments.items[i]);
    add_flag(&words, from->python, "--python", from->python);
    add_flag(&words, set->compile_timeout_s != DEFAULT_COMPILE_TIMEOUT_S, "--compile-timeout",
             format("%g", set->compile_timeout_s));
    return words;
}
