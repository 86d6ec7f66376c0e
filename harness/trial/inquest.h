// Looks for the cause of a failed check, and settles the row as wrong.
#pragma once

#include "fault.h"
#include "state.h"

// The checked calls.
typedef enum occasion { FIRST_CALL, REPEATED_CALL, SMALL_CHANGE, TIMED_CALL, LAST_CALL } occasion;

// The call's inputs are still on the device, and are again when this returns, unless it has drawn new ones
// after a timed call or the last.
void hold_inquest(trial *self, contender *who, occasion when, const fault *found);
