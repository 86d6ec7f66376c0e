// Every variant that a run can choose from: the built-in ones, then those of its plug-ins.
#pragma once

#include "case.h"
#include "registry.h"
#include "status.h"

#include <stdbool.h>

// Call it before runner_open. The rows last until the next call, and the plug-ins stay loaded.
// The time-out is for each Python plug-in.
exit_code catalog_load(string_list plugin_paths, double import_timeout_s, variant_list *catalog, error *err);

// Of a row in the catalog, or a copy of one.
bool is_from_plugin(const tilemark_variant *variant);
