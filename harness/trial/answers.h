// Judges a call that has ended, and whose answer has been gathered. The fault starts as zeros.
#pragma once

#include "fault.h"
#include "state.h"

// By the oracle. The row takes its error figures from this call.
bool first_call_was_right(trial *self, contender *who, fault *into);

// By the device's screen, and by the oracle if that suspects it or there is none. The row takes this call's
// error figures only if it was wrong.
bool call_was_right(trial *self, contender *who, fault *into);
