// Threshold rules: how configs and result files spell them, and which rows they cover.
#include "thresholds.h"

#include "support/memory.h"
#include "values.h"

#include <math.h>

static const struct {
    const char *name;
    size_t offset;
    bool percentage;
} limits[] = {
    {"min_gflops", offsetof(threshold_rule, min_gflops), false},
    {"min_speedup", offsetof(threshold_rule, min_speedup), false},
    {"min_loop_speedup", offsetof(threshold_rule, min_loop_speedup), false},
    {"max_host_us", offsetof(threshold_rule, max_host_us), false},
    {"max_error", offsetof(threshold_rule, max_error), false},
    {"max_slowdown", offsetof(threshold_rule, max_slowdown), true},
};

static double *limit_of(threshold_rule *rule, size_t index) {
    return (double *)((char *)rule + limits[index].offset);
}

bool parse_percentage(const char *text, double *fraction) {
    double percent = 0;
    bool valid = parse_number(text, "%", &percent) && percent >= 0;
    *fraction = percent / 100;
    return valid;
}

static exit_code read_limit(const json_source *source, const cJSON *node, bool percentage, double *limit,
                            error *err) {
    if (percentage && !parse_percentage(json_display(node), limit))
        return json_fail(source, node, err, "expected a percentage with its sign, such as \"5%%\"");
    if (!percentage && !(read_number(node, NULL, limit) && *limit >= 0))
        return json_fail(source, node, err, "expected one number, zero or more");
    return EXIT_PASSED;
}

static exit_code read_rule(const json_source *source, const cJSON *node, bool stored, threshold_rule *rule,
                           error *err) {
    const char *known[COUNT_OF(limits) + 2] = {[COUNT_OF(limits)] = "variants", "device"};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        known[i] = limits[i].name;
    if (!stored)
        TRY(json_check_keys(source, node, (string_list){known, COUNT_OF(known)}, err));

    bool has_limit = false;
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const cJSON *member = json_member(node, limits[i].name);
        *limit_of(rule, i) = NAN;
        has_limit = has_limit || member;
        if (member)
            TRY(read_limit(source, member, limits[i].percentage, limit_of(rule, i), err));
    }
    if (!has_limit)
        return json_fail(source, node, err, "a rule needs one of %s",
                         join((string_list){known, COUNT_OF(limits)}, ", "));
    if (json_member(node, "variants"))
        TRY(json_read_globs(source, json_member(node, "variants"), &rule->variants, err));
    if (json_member(node, "device"))
        TRY(json_read_globs(source, json_member(node, "device"), &rule->device, err));
    return EXIT_PASSED;
}

exit_code read_thresholds(const json_source *source, const cJSON *node, const char *origin,
                          threshold_list *rules, error *err) {
    *rules = (threshold_list){0};
    FOR_EACH_VALUE(item, node) {
        threshold_rule rule = {.origin = origin ? origin : copy_text(json_text(item, "origin"))};
        if (origin && item != node)
            rule.origin = format("%s[%zu]", origin, rules->count);
        TRY(read_rule(source, item, !origin, &rule, err));
        APPEND(*rules, rule);
    }
    return EXIT_PASSED;
}

cJSON *thresholds_json(threshold_list rules) {
    cJSON *list = cJSON_CreateArray();
    FOR_EACH_ITEM (threshold_rule, rule, rules) {
        cJSON *object = cJSON_CreateObject();
        for (size_t i = 0; i < COUNT_OF(limits); i++) {
            double limit = *limit_of(rule, i);
            if (!isnan(limit) && limits[i].percentage)
                cJSON_AddStringToObject(object, limits[i].name, format("%.10g%%", 100 * limit));
            else if (!isnan(limit))
                cJSON_AddNumberToObject(object, limits[i].name, limit);
        }
        json_add_strings(object, "variants", rule->variants);
        json_add_strings(object, "device", rule->device);
        cJSON_AddStringToObject(object, "origin", printable(rule->origin));
        cJSON_AddItemToArray(list, object);
    }
    return list;
}

bool rule_covers_device(const threshold_rule *rule, const char *device_name) {
    return !rule->device.count || any_glob_matches(rule->device, device_name);
}

bool globs_match_row(string_list globs, const result_row *row) {
    return any_glob_matches(globs, row->variant) || any_glob_matches(globs, row_own_name(row));
}

static bool names_its_build(string_list globs, const result_row *row) {
    for (size_t i = 0; i < globs.count; i++)
        if (glob_matches(globs.items[i], row->variant) && !glob_matches(globs.items[i], row_own_name(row)))
            return true;
    return false;
}

bool rule_covers_variant(const threshold_rule *rule, const result_row *row) {
    if (row->peer)
        return any_glob_names(rule->variants, row->variant);
    if (row->reference)
        return names_its_build(rule->variants, row);
    return !rule->variants.count || globs_match_row(rule->variants, row);
}
