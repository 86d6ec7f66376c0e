// Every variant that a run can choose from: the built-in ones, then those of its plug-ins.
#pragma once

#include "case.h"
#include "registry.h"
#include "status.h"

#include <stdbool.h>

// Call it before runner_open. The rows last until the next call, and the plug-ins stay loaded.
// Each plug-in is FILE or NAME=FILE. The time-out is for each that is in Python.
exit_code catalog_load(string_list plugins, double import_timeout_s, variant_list *catalog, error *err);

// These three take a row in the catalog, or a copy of one.
bool is_from_plugin(const tilemark_variant *variant);
// The NAME that its plug-in was given, or NULL.
const char *build_of(const tilemark_variant *variant);
// The row without that prefix, which is what the plug-in's own functions are shown.
const tilemark_variant *as_declared(const tilemark_variant *variant);
