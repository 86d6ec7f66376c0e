// Measuring a suite, for the commands that do.
#pragma once

#include "options.h"

// Writes what the terminal shows of a finished run.
typedef exit_code (*run_conclusion)(const options *given, const result *run, const verdict *found,
                                    document *page, error *err);

exit_code run_suite(options *given, run_conclusion conclude, error *err);
