// Configs and flags in, distinct resolved cases out.
#include "suite.h"

#include "shipped.h"
#include "support/files.h"
#include "support/lookup.h"
#include "support/memory.h"
#include "thresholds.h"

#include <string.h>

enum { MOST_GPUS = 1024 };

static const char *top_keys[] = {"name",    "cases",  "defaults", "variants",
                                 "require", "device", "timing",   "$schema"};

bool parse_device(const char *text, run_settings *into) {
    static const char *const names[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_CUDA] = "cuda", [DEVICE_HOST] = "host"};
    string_list parts = split(text, ":");
    double number = 0;
    if (parts.count > 2 || (parts.count == 2 && !parse_number(parts.items[1], NULL, &number)))
        return false;
    if (number < 0 || number >= MOST_GPUS || number != (int)number)
        return false;
    into->ordinal = (int)number;
    for (into->device = 0; into->device < COUNT_OF(names); into->device++)
        if (same_word(parts.items[0], names[into->device]))
            return parts.count == 1 || into->device == DEVICE_CUDA;
    return false;
}

// ---- Variants and thresholds ----

static exit_code check_globs(const suite *self, const json_source *source, const cJSON *node,
                             string_list globs, error *err) {
    for (size_t i = 0; i < globs.count; i++) {
        bool known = false;
        for (size_t j = 0; j < self->known_variants.count && !known; j++)
            known = glob_matches(globs.items[i], self->known_variants.items[j]);
        if (!known)
            return json_fail(source, node, err,
                             "\"%.60s\" matches no variant in `tilemark list` (a plug-in needs --plugin)%s",
                             globs.items[i], suggestion(globs.items[i], self->known_variants));
    }
    return EXIT_PASSED;
}

// Leaves the list as it is if the object lacks the key.
static exit_code read_variants(const suite *self, const json_source *source, const cJSON *object,
                               const char *key, string_list *globs, error *err) {
    const cJSON *node = json_member(object, key);
    if (!node)
        return EXIT_PASSED;
    TRY(json_read_globs(source, node, globs, err));
    for (size_t i = 0; i < globs->count; i++)
        if (contains(self->known_variants, globs->items[i]))
            globs->items[i] = escaped_glob(globs->items[i]);
    return check_globs(self, source, node, *globs, err);
}

// Replaces those parts of the request that the layer holds.
static exit_code read_request(const suite *self, const layer *from, const char *place, request *wanted,
                              error *err) {
    TRY(read_variants(self, from->source, from->object, "variants", &wanted->variants, err));
    const cJSON *node = json_member(from->object, "thresholds");
    if (!node)
        return EXIT_PASSED;
    TRY(read_thresholds(from->source, node, format("%sthresholds", place), &wanted->thresholds, err));
    for (size_t i = 0; i < wanted->thresholds.count; i++)
        TRY(check_globs(self, from->source, node, wanted->thresholds.items[i].variants, err));
    return EXIT_PASSED;
}

// ---- Entries ----

static exit_code read_object(const json_source *source, const cJSON *object, const layer **read, error *err) {
    const char *known[KEY_COUNT + 3] = {[KEY_COUNT] = "variants", "thresholds", "cover"};
    for (key_id key = 0; key < KEY_COUNT; key++)
        known[key] = case_keys[key].name;
    if (object)
        TRY(json_check_keys(source, object, (string_list){known, COUNT_OF(known)}, err));
    layer *fresh = allocate(1, sizeof *fresh);
    *read = fresh;
    return read_layer(source, object, fresh, err);
}

static exit_code add_entry(suite *self, const layer *defaults, const layer *entry, request wanted,
                           error *err) {
    wanted.own_variants = wanted.variants;
    TRY(read_request(self, &self->flags, "--", &wanted, err));
    string_list also_required = {0};
    TRY(read_variants(self, &self->flag_source, self->flags.object, "require", &also_required, err));
    append_all(&also_required, wanted.require);
    wanted.require = also_required;

    const suite_entry made = {{defaults, entry, &self->flags},
                              memcpy(allocate(1, sizeof wanted), &wanted, sizeof wanted)};
    APPEND(self->entries, made);
    value_list ops = {0};
    TRY(entry_operations(made.layers, &ops, err));
    return add_grids(made.layers, ops, made.request, &self->grids, err);
}

static request every_variant(void) {
    static const char *everything[] = {"*"};
    return (request){.variants = {everything, 1}};
}

static exit_code add_entries(suite *self, const json_source *source, error *err) {
    request outer = every_variant();
    const layer *defaults = NULL, *entry = NULL;
    TRY(read_variants(self, source, source->root, "variants", &outer.variants, err));
    TRY(read_variants(self, source, source->root, "require", &outer.require, err));
    append_all(&self->required, outer.require);
    TRY(read_object(source, json_member(source->root, "defaults"), &defaults, err));
    TRY(read_request(self, defaults, format("%s: defaults.", source->name), &outer, err));

    const cJSON *cases = json_member(source->root, "cases");
    size_t index = 0;
    FOR_EACH_VALUE(object, cases) {
        request wanted = outer;
        TRY(read_object(source, object, &entry, err));
        TRY(read_request(self, entry, format("%s: cases[%zu].", source->name, index++), &wanted, err));
        TRY(add_entry(self, defaults, entry, wanted, err));
    }
    if (!index)
        return json_fail(source, cases ? cases : source->root, err,
                         "a config needs \"cases\", with at least one");
    return EXIT_PASSED;
}

// ---- The top level ----

static exit_code check_top_keys(const json_source *source, error *err) {
    const cJSON *root = source->root;
    if (json_member(root, "rows") && json_member(root, "format"))
        return json_fail(source, root, err, "this is a result file, not a config; see `tilemark report`");
    for (key_id key = 0; key <= KEY_COUNT; key++) {
        const cJSON *misplaced = json_member(root, key < KEY_COUNT ? case_keys[key].name : "thresholds");
        if (misplaced)
            return json_fail(source, misplaced, err,
                             "this key belongs in \"defaults\" or in one of the \"cases\"");
    }
    return json_check_keys(source, root, (string_list){top_keys, COUNT_OF(top_keys)}, err);
}

static exit_code read_device(suite *self, const json_source *source, error *err) {
    const cJSON *node = json_member(source->root, "device");
    run_settings asked = {0}, earlier = {0};
    if (!node)
        return EXIT_PASSED;
    const char *text = json_display(node);
    if (!parse_device(text, &asked))
        return json_fail(source, node, err, "unknown device \"%.60s\"; choose from auto, cuda, cuda:N, host",
                         text);
    if (asked.device == DEVICE_AUTO || json_member(self->flags.object, "device"))
        return EXIT_PASSED;
    if (self->device && parse_device(self->device, &earlier) &&
        (asked.device != earlier.device || asked.ordinal != earlier.ordinal))
        return json_fail(source, node, err, "an earlier config asks for %s; choose with --device",
                         self->device);
    self->device = text;
    return EXIT_PASSED;
}

static exit_code read_timing(suite *self, const json_source *source, error *err) {
    const cJSON *node = json_member(source->root, "timing");
    const char *asked = NULL;
    for (size_t i = 0; node && i < COUNT_OF(timing_mode_names); i++)
        if (same_word(json_display(node), timing_mode_names[i]))
            asked = timing_mode_names[i];
    if (node && !asked)
        return json_fail(source, node, err,
                         "unknown timing \"%.60s\"; choose from cold, hot, sustained, none",
                         json_display(node));
    self->timing = !self->names.count || self->timing == asked ? asked : NULL;
    return EXIT_PASSED;
}

exit_code suite_add_text(suite *self, const char *name, const char *text, size_t length, error *err) {
    json_source *source = allocate(1, sizeof *source);
    TRY(json_parse(name, text, length, NULL, source, err));
    TRY(check_top_keys(source, err));
    TRY(read_device(self, source, err));
    TRY(read_timing(self, source, err));
    const cJSON *title = json_member(source->root, "name");
    APPEND(self->names, printable(title ? json_display(title) : name));
    return add_entries(self, source, err);
}

exit_code suite_add_file(suite *self, const char *name, error *err) {
    const char *path = NULL;
    TRY(find_config(name, &path, err));
    APPEND(self->paths, path);
    char *text = NULL;
    size_t length = 0;
    TRY(read_file(path, MOST_CONFIG_MIB, &text, &length, err));
    return suite_add_text(self, name, text, length, err);
}

exit_code suite_add_flags(suite *self, error *err) {
    static const layer no_defaults;
    APPEND(self->names, "command line");
    return add_entry(self, &no_defaults, &self->flags, every_variant(), err);
}

exit_code suite_begin(suite *self, cJSON *flags, string_list known_variants, error *err) {
    *self = (suite){.known_variants = known_variants, .flag_source = {.name = "command line", .root = flags}};
    return read_layer(&self->flag_source, flags, &self->flags, err);
}

// ---- Expansion ----

static exit_code check_flags_apply(const suite *self, error *err) {
    for (key_id key = 0; key < KEY_COUNT; key++) {
        bool applies = !self->flags.keys[key];
        for (size_t i = 0; i < self->grids.count && !applies; i++)
            applies = key_applies(key, self->grids.items[i].op);
        if (!applies)
            return json_fail(&self->flag_source, self->flags.keys[key], err,
                             "none of the cases has this key");
    }
    return EXIT_PASSED;
}

static exit_code impose_operations(suite *self, error *err) {
    value_list ops = {0};
    if (self->flags.keys[KEY_OP])
        TRY(read_values(&self->flag_source, self->flags.keys[KEY_OP], KEY_OP, 0, &ops, err));
    FOR_EACH_ITEM (key_value, op, ops) {
        bool found = false;
        for (size_t i = 0; i < self->grids.count && !found; i++)
            found = self->grids.items[i].op == op->whole;
        if (found)
            continue;
        APPEND(self->imposed, operations[op->whole].name);
        FOR_EACH_ITEM (const suite_entry, next, self->entries)
            TRY(add_grids(next->layers, (value_list){op, 1}, next->request, &self->grids, err));
    }
    return EXIT_PASSED;
}

static void add_calls(test_case *kept, const test_case *equal) {
    const int64_t sum = call_count(kept) + call_count(equal);
    if (kept->calls || equal->calls)
        kept->calls = sum < LARGEST_WHOLE ? sum : LARGEST_WHOLE;
}

exit_code suite_finish(suite *self, error *err) {
    TRY(impose_operations(self, err));
    TRY(check_flags_apply(self, err));
    self->cases = allocate(self->grids.case_count, sizeof *self->cases);
    lookup by_id = {0};
    for (size_t i = 0; i < self->grids.count; i++) {
        const grid *from = &self->grids.items[i];
        for (size_t index = 0; index < from->case_count; index++) {
            suite_case *next = &self->cases[self->case_count];
            bool is_left_out = false;
            const exit_code code = grid_case(from, index, &next->test, &is_left_out, err);
            if (is_left_out) {
                self->left_out++;
                continue;
            }
            TRY(code);
            void **slot = lookup_slot(&by_id, next->test.id);
            if (!*slot)
                *slot = &self->cases[self->case_count++];
            suite_case *kept = *slot;
            if (kept != next)
                add_calls(&kept->test, &next->test);
            if (!kept->requests.count || kept->requests.items[kept->requests.count - 1] != from->request)
                APPEND(kept->requests, from->request);
        }
    }
    // If none is left, the error of the last stands.
    if (self->left_out && !self->case_count)
        return EXIT_BAD_INPUT;
    *err = (error){0};
    return EXIT_PASSED;
}
