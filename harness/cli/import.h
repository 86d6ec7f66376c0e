// Writes the config that --out names.
#pragma once

#include "import/tally.h"
#include "options.h"

// Tries an output, which may not be one of the command's operands.
exit_code probe_beside_inputs(const options *given, const char *flag_name, const char *path, error *err);
exit_code probe_config_out(const options *given, error *err);

// Also says what was assumed and left out. With no case it writes nothing, and fails.
exit_code publish_config(const options *given, const tally *calls, const char *name, const char *description,
                         error *err);
