// The worker process, as the runner sees it: starting it, hearing from it, and ending it.
#pragma once

#include "worker/protocol.h"

#include <sys/types.h>

typedef struct process {
    pid_t id; // Zero when there is none.
    int channel;
    watch *watch;
} process;

// Starts a worker on the device, which is cuda or host. On failure `hello` says why, and no process is left.
exit_code process_start(process *self, const run_settings *settings, greeting *hello);

typedef enum hearing { HEARD, WORKER_DIED, WORKER_OVERDUE } hearing;

// Waits for a message, but not past the deadline of a call in progress.
hearing process_listen(process *self, void *message, size_t bytes);

// Of a worker that has died: whether by a signal that no fault of its own raises.
bool was_killed_from_outside(const process *self);

// Ends the worker at once, if it still runs, and describes how it ended.
// Returns the signal that ended it, or zero.
int process_kill(process *self, char *ending, size_t size);

// Lets the worker close its device first.
void process_stop(process *self);
