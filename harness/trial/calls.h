// Calling a variant under the runner's watch, and settling its outcome.
#pragma once

#include "state.h"

// Between these, a crash or a hang is charged to the contender.
void begin_watch(const trial *self, const contender *who);
// Waits for the device. If that has failed, this settles the contender as crashed and ends the worker.
void end_watch(const trial *self, contender *who);

// Returns why the variant declines its call's problem; or else NULL, with the workspace that it needs.
const char *ask_variant(const trial *self, contender *who, size_t *workspace_bytes);

// Queues one call. If the variant says that it could not, the contender is settled as crashed.
void queue_call(const trial *self, contender *who);

// The two parts of that. A Python function may return its result, and the copying of that to the output is no
// part of its time.
void queue_bare_call(const trial *self, contender *who);
void collect_result(const trial *self, contender *who);

// Delivers the contender's outcome as it stands.
void settle(const trial *self, contender *who);

// Delivers it with another status, and with none of its times.
void settle_as(const trial *self, contender *who, row_status status, const char *reason, ...)
    __attribute__((format(printf, 4, 5)));

// Returns the outcome that the contender will have, even if a later call of it crashes or hangs. It lacks
// only its reason. No other contender may be called or settled until the pledge is honoured.
outcome *pledge_as_wrong(const trial *self, contender *who);
void honour_pledge(const trial *self, contender *who);
