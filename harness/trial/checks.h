// The checked calls. A contender that fails one is settled, with a reason that names the check.
#pragma once

#include "state.h"

// On the seed's inputs: a first call, and another that finds them unchanged.
void check_first_calls(trial *self, contender *who);

// Once every contender has made those: with a few of the inputs changed, and an output that has been used.
void check_small_change(trial *self, contender *who);

// Of a call that has ended, and whose answer has been gathered.
void check_timed_call(trial *self, contender *who);

// After any timing, on new inputs and with the workspace as the variant left it.
void check_last_call(trial *self, contender *who);
