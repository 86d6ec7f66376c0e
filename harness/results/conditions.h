// What a result was measured with, beyond the device, commit and method that must always match.
#pragma once

#include "result.h"

// Its cuBLAS, driver, power limit, cuBLAS's environment and plug-ins; and a shard's thresholds.
cJSON *conditions_of(const result *run);

// An object with only that one of them, if it is known.
cJSON *power_limit_of(const result *run);

// The plug-ins by name and contents, wherever they lay and in whatever order they came.
const char *plugin_identities(const result *run);

// How two results differ in method, software and plug-ins, each as "key: a, b".
string_list setup_differences(const result *a, const result *b);

// Notes in `mixed` the conditions of each part, unless they are the same in all.
void record_mixture(result *whole, const result *const *parts, string_list part_names);

// The conditions in which the parts of a result differ.
string_list mixed_conditions(const result *run);

// Equal for rules that set the same limits, wherever they were written.
const char *thresholds_identity(threshold_list rules);
