// Times builds again, in every position, where their position alone could have decided a verdict.
//
// The build that a process calls first gets its code loaded first, and where code lies moves a kernel's time
// by some tenths of a microsecond. No number of samples in that process shows it. The same order gives nearly
// the same places again, so the effect cancels over new workers in which the builds' order is rotated.
#pragma once

#include "runner.h"

// `outcomes` are what runner_run gave for the job. Only their ratios change, unless a build now fails.
exit_code rematch_close_calls(runner *device, const job *work, outcome *outcomes, error *err);
