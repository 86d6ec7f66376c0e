// Threshold rules: how configs and result files spell them, and which rows they cover.
#pragma once

#include "result.h"
#include "support/json.h"

// A rule or a list of rules. `origin` says where they stand, or is NULL if each says so, as in a result.
exit_code read_thresholds(const json_source *source, const cJSON *node, const char *origin,
                          threshold_list *rules, error *err);
cJSON *thresholds_json(threshold_list rules);

// "5%" gives 0.05. A bare number is refused, since 0.5 could mean either.
bool parse_percentage(const char *text, double *fraction);

bool rule_covers_device(const threshold_rule *rule, const char *device_name);
// A glob matches a variant by its name with or without its build's.
bool globs_match_row(string_list globs, const result_row *row);
// Peers are exempt unless the rule names them, and the reference build unless it names that.
bool rule_covers_variant(const threshold_rule *rule, const result_row *row);
