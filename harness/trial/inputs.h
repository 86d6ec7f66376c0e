// The inputs of each call after the first, which are made on the device.
#pragma once

#include "state.h"

// Chooses the keys that the trial's later inputs will have. Nobody can foresee them, unless the settings give
// one.
bool choose_keys(trial *self, error *why_not);

// Each of these queues its changes to the operands. The output is changed only if it is read.
void queue_new_inputs(trial *self);
// Changes a few numbers of the inputs that were last drawn, in a way of its own for each `change`. Zero
// undoes that, unless they were the seed's.
void queue_small_change(trial *self, uint64_t change);

// Gives the checker the inputs that are on the device.
void download_inputs(trial *self);
// The other way, after a stray write may have reached those.
void recover_inputs(trial *self);
