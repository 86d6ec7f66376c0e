// Runs a command with the preload layer in front of cuBLAS.
#pragma once

#include "import/ledger_reader.h"
#include "status.h"
#include "string_list.h"

typedef struct finished_command {
    int wait_status;
    const ledger *book;
} finished_command;

// The command has this process's streams, and gets the signals that are sent to it. `take` is the value of
// TAKE_VARIABLE. As in a shell, a command that is not found gives 127, and one that cannot be run 126.
exit_code run_preloaded(string_list words, const char *take, finished_command *done, error *err);

// The command's exit code. If a signal ended it, this ends the process with that signal.
exit_code end_like(const finished_command *done);
