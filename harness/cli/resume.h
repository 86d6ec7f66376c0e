// --resume: taking up a run from the file that it left.
#pragma once

#include "agenda.h"

// Reads the file, and puts its command line under the one given: its settings, and its suite by default.
exit_code recall_run(options *given, result *earlier, error *err);

// Copies the earlier rows into the run, and marks their steps done. It refuses rows that do not belong there.
exit_code adopt_rows(const result *earlier, agenda *steps, result *run, error *err);
