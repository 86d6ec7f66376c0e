// The host's time to queue one call, as a loop of such calls would pay it.
#pragma once

#include "state.h"

// Calls that take the device this long are never repeated for the sake of the host's time.
#define LONG_CALL_S 0.005

// As queue_call and queue_bare_call, and they keep the least time that the call has taken the host.
void queue_clocked_call(const trial *self, contender *who);
void queue_clocked_bare_call(const trial *self, contender *who);

// Sets `host_us` for a contender that has its `time_us`.
void time_host(const trial *self, contender *who);
