// The worker process: the only place where a device is opened or a variant is called.
#pragma once

#include "protocol.h"

// Opens the device, greets, and runs jobs until the channel closes.
void worker_serve(const run_settings *settings, int channel, watch *shared);
