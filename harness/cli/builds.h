// The plug-ins of a run, and the builds that --against compares.
#pragma once

#include "agenda.h"

// Refuses an --against that could judge nothing, and gives it the spelling of its plug-in's NAME.
exit_code check_builds(options *given, variant_list catalog, error *err);

// Adds each plug-in's path and hash to the result, and what --against asked for.
exit_code record_builds(const options *given, result *run, error *err);

// Fails if --against was given and no case has two builds that could be timed.
exit_code check_some_pair(const options *given, const agenda *steps, tilemark_device_kind device, error *err);

// For each of the step's entrants, what it is to be timed against; or NULL for a run without --against.
const pairing *pair_entrants(const step *of, const result *run);
