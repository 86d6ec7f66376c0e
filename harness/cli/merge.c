// tilemark merge: joins the shards of one run.
#include "commands.h"

#include "inputs.h"
#include "results/conditions.h"
#include "results/query.h"
#include "support/json.h"
#include "support/memory.h"

#include <string.h>

static double shard_field(const result *part, const char *name) {
    return json_number(json_member(part->selection, "shard"), name);
}

static cJSON *selection_without_shard(const result *part) {
    cJSON *selection = adopt_json(cJSON_Duplicate(part->selection, true));
    cJSON_DeleteItemFromObject(selection, "shard");
    return selection;
}

static exit_code check_alike(const result *first, const result *part, bool allows_mixed, error *err) {
    if (!part->complete)
        return fail(err, EXIT_UNMEASURED, "%s is incomplete; finish it with `tilemark run --resume`",
                    part->path);
    string_list found = mixing_objections(first, part);
    append_all(&found, differences(selection_without_shard(first), selection_without_shard(part)));
    if (strcmp(json_text(json_member(first->selection, "shard"), "suite"),
               json_text(json_member(part->selection, "shard"), "suite")) != 0)
        APPEND(found, "their suites");
    if (found.count)
        return fail(err, EXIT_UNMEASURED, "cannot merge %s and %s, which differ in %s", first->path,
                    part->path, join(found, "; "));
    found = differences(conditions_of(first), conditions_of(part));
    if (found.count && !allows_mixed)
        return fail(
            err, EXIT_UNMEASURED,
            "cannot merge %s and %s, which differ in %.600s; --allow-mixed joins them, and records each",
            first->path, part->path, join(found, "; "));
    return EXIT_PASSED;
}

// Puts the parts in order, each exactly once.
static exit_code order_parts(const result *parts, size_t count, const result **ordered, size_t *total,
                             error *err) {
    for (const result *part = parts; part < parts + count; part++) {
        double index = shard_field(part, "index"), of = shard_field(part, "count");
        if (!(index >= 1 && index <= of && of <= MOST_SHARDS))
            return fail(err, EXIT_UNMEASURED, "%s is not a shard: it was not run with --shard", part->path);
        if (of != shard_field(parts, "count"))
            return fail(err, EXIT_UNMEASURED, "%s is one of %.0f parts, but %s is one of %.0f", parts->path,
                        shard_field(parts, "count"), part->path, of);
        const result **place = &ordered[(size_t)index - 1];
        if (*place)
            return fail(err, EXIT_UNMEASURED, "part %.0f/%.0f is repeated: %s and %s", index, of,
                        (*place)->path, part->path);
        *place = part;
        *total = (size_t)of;
    }
    string_list missing = {0};
    for (size_t i = 0; i < *total; i++)
        if (!ordered[i])
            APPEND(missing, format("%zu/%zu", i + 1, *total));
    return missing.count ? fail(err, EXIT_UNMEASURED, "missing part %s", join(missing, ", ")) : EXIT_PASSED;
}

static result joined_parts(const result *const *parts, size_t count) {
    result whole = *parts[0];
    whole.selection = selection_without_shard(parts[0]);
    whole.suite_arguments = (string_list){0};
    for (size_t i = 0; i < parts[0]->suite_arguments.count; i++)
        if (!glob_matches("--shard=*", parts[0]->suite_arguments.items[i]))
            APPEND(whole.suite_arguments, parts[0]->suite_arguments.items[i]);
    size_t rows = 0;
    string_list names = {0}, labels = {0};
    for (size_t i = 0; i < count; i++) {
        rows += parts[i]->row_count;
        APPEND(names, format("%zu/%zu", i + 1, count));
        if (parts[i]->label && !contains(labels, parts[i]->label))
            APPEND(labels, parts[i]->label);
    }
    whole.label = labels.count ? join(labels, ", ") : NULL;
    record_mixture(&whole, parts, names);
    whole.rows = allocate(rows, sizeof *whole.rows);
    whole.row_count = 0;
    for (size_t i = 0; i < count; i++)
        FOR_EACH_ROW(row, parts[i]) { whole.rows[whole.row_count++] = *row; }
    return whole;
}

exit_code command_merge(options *given, error *err) {
    if (!given->outputs.of[FORMAT_JSON])
        return fail(err, EXIT_BAD_INPUT, "merge needs --json FILE for the joined result");
    result *parts = NULL;
    TRY(expand_folders(&given->files, err));
    TRY(read_results(given->files, &parts, err));
    TRY(refuse_damage(parts, given->files.count, err));
    TRY(probe_outputs(&given->outputs, input_paths(given), err));
    for (size_t i = 0; i < given->files.count; i++)
        TRY(check_alike(parts, &parts[i], given->allows_mixed, err));
    const result **ordered = allocate(MOST_SHARDS, sizeof(result *));
    size_t total = 0;
    TRY(order_parts(parts, given->files.count, ordered, &total, err));

    result whole = joined_parts(ordered, total);
    whole.label = given->label ? given->label : whole.label;
    whole.path = given->outputs.of[FORMAT_JSON];
    verdict found = judge(&whole, &(criteria){0});
    report made = {.results = &whole, .verdicts = &found, .count = 1};
    add_passage(&made.page, PASSAGE_PARAGRAPH,
                format("Merged %s into %s. Judge it with `tilemark gate`.", counted(total, "part"),
                       counted(whole.row_count, "row")));
    if (whole.mixed)
        add_passage(&made.page, PASSAGE_PARAGRAPH,
                    format("The parts differ in %s, and the result records each part's.",
                           join(mixed_conditions(&whole), ", ")));
    return publish(&made, &given->outputs, err);
}
