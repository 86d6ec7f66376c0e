// The table of commands.
#include "commands.h"

#include "runner/selftest.h"
#include "support/memory.h"

#include <stdint.h>

static exit_code command_selftest(options *given, error *err) {
    return selftest_run(&given->settings, stdout, err);
}

const command commands[] = {
    {"run", "[CONFIG...]", "check and time; with no config and no sizes, a built-in suite", 0, SIZE_MAX,
     RUN_FLAGS, command_run},
    {"list", "", "devices and variants, or plans", 0, 0, FLAGS_PLUGIN | FLAGS_LIST, command_list},
    {"gate", "RESULT", "judge a result by its thresholds, and against baselines", 1, 1,
     FLAGS_GATE | FLAGS_ANY_OUTPUT, command_gate},
    {"compare", "RESULT RESULT...", "GPUs, or commits, side by side; a folder is one side", 2, SIZE_MAX,
     FLAGS_ANY_OUTPUT, command_compare},
    {"trend", "RESULT...", "find the steps in a history of results", 1, SIZE_MAX, FLAGS_OUTPUT,
     command_trend},
    {"report", "RESULT...", "tables, charts and exports from saved results", 1, SIZE_MAX, FLAGS_ANY_OUTPUT,
     command_report},
    {"merge", "RESULT...", "join the shards of a run; needs --json", 1, SIZE_MAX,
     FLAGS_MERGE | FLAGS_ANY_OUTPUT, command_merge},
    {"tune", "[CONFIG...]", "time the plans on a GPU, and fit auto's choices to it; needs --out", 0, SIZE_MAX,
     FLAGS_CASE | FLAGS_SELECTION | FLAGS_DEVICE | FLAGS_METHOD | FLAGS_TUNE | FLAGS_ANY_OUTPUT,
     command_tune},
    {"import", "FILE...", "make a config from a library's log or a list of shapes; needs --out", 1, SIZE_MAX,
     FLAGS_CONFIG_OUT, command_import},
    {"record", "-- COMMAND...", "run a program, and write its cuBLAS calls as a config; needs --out", 1,
     SIZE_MAX, FLAGS_CONFIG_OUT | FLAGS_THEN_COMMAND, command_record},
    {"exec", "-- COMMAND...", "run a program with its cuBLAS calls on our kernels, where those are faster", 1,
     SIZE_MAX, FLAGS_EXEC | FLAGS_THEN_COMMAND, command_exec},
    {"selftest", "", "show that the checks reject kernels that are wrong on purpose", 0, 0, FLAGS_DEVICE,
     command_selftest},
};
const size_t command_count = COUNT_OF(commands);
