// Says where a pass means less than it seems to.
#include "caveats.h"

#include "results/conditions.h"
#include "results/query.h"
#include "support/files.h"
#include "support/json.h"
#include "support/memory.h"

#include <string.h>

// With no config, case keys describe the whole suite.
static bool names_a_config(const result *run) {
    for (size_t i = 0; i < run->suite_arguments.count; i++)
        if (run->suite_arguments.items[i][0] != '-' || !run->suite_arguments.items[i][1])
            return true;
    return false;
}

void note_narrowing(const result *run, verdict *to) {
    static const struct {
        const char *key, *flag;
    } globs[] = {{"cases", "--case"}, {"variants", "--variant"}, {"plans", "--plan"}};
    const cJSON *shard = json_member(run->selection, "shard"), *keys = json_member(run->selection, "keys");
    if (shard)
        APPEND(to->notices, format("only shard %g/%g was judged; `tilemark merge` joins the parts",
                                   json_number(shard, "index"), json_number(shard, "count")));
    string_list flags = {0};
    for (size_t i = 0; i < COUNT_OF(globs); i++)
        if (json_member(run->selection, globs[i].key))
            APPEND(flags,
                   format("%s %s", globs[i].flag, join(json_strings(run->selection, globs[i].key), ",")));
    for (const cJSON *key = cJSON_IsObject(keys) && names_a_config(run) ? keys->child : NULL; key;
         key = key->next)
        APPEND(flags, format("%s %s", as_flag(key->string), join(json_strings(keys, key->string), ",")));
    if (flags.count)
        APPEND(to->notices, format("only a selection was judged: %s", join(flags, " ")));
}

void note_mixture(const result *run, const char *called, verdict *to) {
    const string_list names = mixed_conditions(run);
    if (names.count)
        APPEND(to->notices, format("the parts of %s differ in %s; its \"mixed\" has each part's", called,
                                   join(names, ", ")));
}

void note_equal_builds(const result *run, verdict *to) {
    const char *against = reference_build(run);
    FOR_EACH_VALUE(old, run->plugins) {
        FOR_EACH_VALUE(other, run->plugins) {
            if (strcmp(json_text(old, "name"), against) == 0 &&
                strcmp(json_text(other, "name"), against) != 0 &&
                strcmp(json_text(old, "sha256"), json_text(other, "sha256")) == 0)
                APPEND(
                    to->notices,
                    format("%s has the same SHA-256 as the plug-in %s, so only what the two load can differ",
                           json_text(other, "path"), against));
        }
    }
}

// No two runs take the same samples, so those also show a copy under another name.
static bool is_same_run(const result *a, const result *b) {
    if (a->path && b->path && strcmp(resolved_path(a->path), resolved_path(b->path)) == 0)
        return true;
    if (!*a->started || strcmp(a->started, b->started) != 0 || a->row_count != b->row_count)
        return false;
    bool has_samples = false;
    for (size_t i = 0; i < a->row_count; i++) {
        const outcome *x = &a->rows[i].outcome, *y = &b->rows[i].outcome;
        if (x->sample_count != y->sample_count)
            return false;
        for (int j = 0; j < x->sample_count; j++)
            if (x->samples_us[j] != y->samples_us[j])
                return false;
        has_samples = has_samples || x->sample_count;
    }
    return has_samples;
}

static const char *other_thresholds(const result *run, const result *baseline) {
    const void *before_index = memory_mark();
    const lookup old = index_rows(baseline);
    const result_row *first = NULL;
    size_t count = 0;
    FOR_EACH_ROW(row, run) {
        const void *mark = memory_mark();
        const result_row *past = lookup_find(&old, row_key(row->test->id, row->variant));
        if (past && strcmp(thresholds_identity(row->thresholds), thresholds_identity(past->thresholds)) != 0)
            first = count++ ? first : row;
        release_memory_since(mark);
    }
    release_memory_since(before_index);
    return first ? format("thresholds: of %s, such as %s on %s", counted(count, "row"), first->variant,
                          first->test->id)
                 : NULL;
}

// A shard's hash of its thresholds says less than its rows do.
static cJSON *conditions_but_thresholds(const result *of) {
    cJSON *found = conditions_of(of);
    cJSON_DeleteItemFromObject(found, "thresholds");
    return found;
}

void note_baseline(const result *run, const result *baseline, verdict *to) {
    const char *called = format("the baseline %s", baseline->path);
    if (is_same_run(run, baseline)) {
        APPEND(to->notices, format("%s is this result itself, so it shows no change", called));
        return;
    }
    string_list found = differences(conditions_but_thresholds(baseline), conditions_but_thresholds(run));
    const char *thresholds = other_thresholds(run, baseline);
    if (thresholds)
        APPEND(found, thresholds);
    if (found.count)
        APPEND(to->notices, format("%s and this result differ in %s", called, join(found, "; ")));
    const cJSON *shard = json_member(baseline->selection, "shard");
    if (shard && !json_member(run->selection, "shard"))
        APPEND(to->notices, format("%s is only shard %g/%g; `tilemark merge` joins the parts", called,
                                   json_number(shard, "index"), json_number(shard, "count")));
    note_mixture(baseline, called, to);
}
