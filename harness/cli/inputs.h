// The files that a command reads.
#pragma once

#include "judge/gate.h"
#include "options.h"

// Everything that the command line names for reading, which no output may overwrite.
string_list input_paths(const options *given);

// Replaces each folder by the results in it, and fails on one that has none.
exit_code expand_folders(string_list *paths, error *err);

exit_code read_results(string_list paths, result **results, error *err);
// Fails on the first result that contradicts itself.
exit_code refuse_damage(const result *results, size_t count, error *err);

// Reads the baselines, and refuses gate flags that would do nothing. `has_pairs` is for a run with --against.
exit_code read_criteria(const options *given, bool has_pairs, criteria *by, error *err);
