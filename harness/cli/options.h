// The command line: one table of flags, and what they set.
#pragma once

#include "output/formats.h"
#include "settings.h"

// A command takes whole groups of flags.
typedef enum flag_group {
    FLAGS_CASE = 1 << 0,
    FLAGS_SELECTION = 1 << 1,
    FLAGS_PLUGIN = 1 << 2,
    FLAGS_DEVICE = 1 << 3,
    FLAGS_METHOD = 1 << 4,
    FLAGS_RUN = 1 << 5,
    FLAGS_GATE = 1 << 6,
    FLAGS_OUTPUT = 1 << 7,
    FLAGS_ROW_OUTPUT = 1 << 8, // The formats that are made of results' rows.
    FLAGS_TUNE = 1 << 9,
    FLAGS_LIST = 1 << 10,
    FLAGS_CONFIG_OUT = 1 << 11,
    FLAGS_EXEC = 1 << 12,
    FLAGS_MERGE = 1 << 13,
    // It has no flags. The first operand starts a command, whose flags are its own.
    FLAGS_THEN_COMMAND = 1 << 14,
    FLAGS_ANY_OUTPUT = FLAGS_OUTPUT | FLAGS_ROW_OUTPUT
} flag_group;

enum { RUN_FLAGS = FLAGS_TUNE - 1, MOST_SHARDS = 10000 };
enum { DEFAULT_SEED = 1, DEFAULT_TIMEOUT_S = 60, DEFAULT_COMPILE_TIMEOUT_S = 300 };

typedef struct options {
    string_list arguments; // As given, after the command's name.
    string_list files;
    bool help;

    cJSON *overrides; // What a config would say: case keys, variants, require, thresholds and device.
    string_list case_globs, plans;
    const char *peer;
    bool no_peer, shortlist;
    int shard_index, shard_count;  // From 1; zero for the whole suite.
    string_list suite_arguments;   // The arguments that set `files` and the five lines above.
    string_list unsaved_arguments; // What a resumed run must be given again.

    string_list plugin_arguments, plugins; // As given, and only their files.
    const char *python;
    run_settings settings;
    bool chose_timing, overrules_timing; // By a flag; and in place of the configs' own choice.
    const char *tuning;
    const char *resume;
    bool dry_run;
    const char *against, *label;
    bool allows_mixed;

    string_list baselines;
    double max_slowdown; // NaN unless it was given.
    const char *relative_to;

    output_paths outputs;

    const char *tuning_out;
    string_list timed_results;
    bool constants_only;
    bool needs_gpu; // No flag sets it: `tune` does.

    bool list_plans;

    const char *config_out, *calls_report;
    bool takes_all;
} options;

typedef struct flag flag;
struct flag {
    const char *name;     // Without its dashes.
    const char *argument; // What --help calls its value, or NULL if it takes none.
    flag_group group;
    const char *help;
    // Returns NULL, or what was expected instead of that value.
    const char *(*set)(options *into, const flag *self, const char *value);
    size_t offset; // Of the field that a general setter fills.
};

typedef struct flag_list {
    flag *items;
    size_t count;
} flag_list;

// Every flag, those that come from the tables of case keys and output formats included.
flag_list all_flags(void);

// Other ways to type the flag, such as "-f".
string_list flag_aliases(const flag *of);

options default_options(void);

// Adds the arguments to what is already set, taking only flags of those groups.
exit_code parse_arguments(string_list arguments, unsigned groups, options *into, error *err);

// The flags that give these settings and plug-ins again, on that kind of device.
string_list setting_flags(const options *from, tilemark_device_kind device);
