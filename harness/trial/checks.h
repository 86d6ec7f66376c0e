// The two checked calls. A contender that fails one is settled, with a reason that names the check.
#pragma once

#include "state.h"

void check_first_call(trial *self, contender *who);

// After any timing, with the inputs changed in place and the workspace as the variant left it.
void check_last_call(trial *self, contender *who);
