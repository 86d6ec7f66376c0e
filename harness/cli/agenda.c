// What a run will do: the suite's cases that the flags keep, each with its variants.
#include "agenda.h"

#include "config/builtin.h"
#include "import/import.h"
#include "notice.h"
#include "results/fields.h"
#include "runner/duration.h"
#include "support/memory.h"
#include "tuner/shortlist.h"
#include "variants/catalog.h"

#include <string.h>

exit_code add_plans(const options *given, variant_list *catalog, error *err) {
    if (given->shortlist && !given->plans.count)
        return fail(err, EXIT_BAD_INPUT, "--shortlist needs --plan");
    struct {
        tilemark_variant *items;
        size_t count;
    } rows = {0};
    for (size_t i = 0; i < catalog->count; i++)
        APPEND(rows, catalog->rows[i]);
    const variant_list plans = registry_plans();
    for (size_t i = 0; i < plans.count && given->plans.count; i++)
        if (any_glob_matches(given->plans, plans.rows[i].name))
            APPEND(rows, plans.rows[i]);
    for (size_t i = 0; i < given->plans.count; i++) {
        bool found = false;
        for (size_t j = catalog->count; j < rows.count && !found; j++)
            found = glob_matches(given->plans.items[i], rows.items[j].name);
        if (!found)
            return fail(
                err, EXIT_BAD_INPUT,
                "--plan %.100s matches no plan; names look like %s, and `tilemark list --plans` has them all",
                given->plans.items[i], plans.rows->name);
    }
    *catalog = (variant_list){rows.items, rows.count};
    return EXIT_PASSED;
}

static bool gives_sizes(const layer *flags) {
    return flags->keys[KEY_M] || flags->keys[KEY_N] || flags->keys[KEY_K] || flags->keys[KEY_SIZE] ||
           flags->keys[KEY_SHAPES];
}

static exit_code add_config(suite *cases, const char *name, error *err) {
    const exit_code code = suite_add_file(cases, name, err);
    const char *kind = code ? importable_format(name) : NULL;
    return kind
               ? fail(err, code, "%s is %s, not a config. Make one with: tilemark import %s --out suite.json",
                      name, kind, shell_command((string_list){&name, 1}))
               : code;
}

exit_code read_suite(const options *given, variant_list catalog, suite *cases, error *err) {
    TRY(suite_begin(cases, given->overrides, variant_names(catalog), err));
    for (size_t i = 0; i < given->files.count; i++)
        TRY(add_config(cases, given->files.items[i], err));
    if (!given->files.count && gives_sizes(&cases->flags))
        TRY(suite_add_flags(cases, err));
    if (!cases->entries.count)
        return EXIT_PASSED;
    TRY(suite_finish(cases, err));
    if (cases->imposed.count)
        notice(format("no config has a %s case, so -f gives that operation to every case",
                      join(cases->imposed, " or ")));
    if (cases->left_out)
        notice("the cases with an output, a scale, a fraction or a complex scalar are left out where their "
               "precision cannot take it");
    return EXIT_PASSED;
}

static exit_code add_builtin(suite *cases, tilemark_device_kind device, error *err) {
    const char *text = builtin_config(device);
    TRY(suite_add_text(cases, "the built-in suite", text, strlen(text), err));
    return suite_finish(cases, err);
}

static bool same_lineup(const suite_case *a, const suite_case *b) {
    const tilemark_problem *p = &a->test.problem, *q = &b->test.problem;
    return p->op == q->op && p->precision == q->precision && p->output == q->output && p->scale == q->scale &&
           p->has_bias == q->has_bias && a->requests.count == b->requests.count &&
           memcmp(a->requests.items, b->requests.items, a->requests.count * sizeof(request *)) == 0;
}

static step step_of(lineup entrants) {
    step made = {.entrants = entrants};
    made.work.variant_count = made.entrants.count;
    made.work.variants = allocate(made.entrants.count, sizeof(tilemark_variant *));
    for (size_t i = 0; i < made.entrants.count; i++)
        made.work.variants[i] = made.entrants.items[i].variant;
    return made;
}

static void add_steps(const options *given, const lineup_rules *rules, const suite *cases, agenda *to) {
    const suite_case *previous = NULL;
    for (const suite_case *next = cases->cases; next < cases->cases + cases->case_count; next++) {
        if (given->case_globs.count && !any_glob_matches(given->case_globs, next->test.id))
            continue;
        step made = previous && same_lineup(previous, next) ? to->items[to->count - 1]
                                                            : step_of(choose_variants(rules, next));
        made.test = made.work.test = &next->test;
        made.expected_s = expected_duration_s(&made.work, rules->device, &given->settings);
        APPEND(*to, made);
        previous = next;
    }
}

void keep_shortlists(agenda *steps, const tilemark_device *device, const run_settings *settings) {
    shortlister narrowing = {.device = device};
    FOR_EACH_ITEM (step, next, *steps) {
        const test_case *test = next->test;
        *next = step_of(shortlist(&narrowing, test, next->entrants));
        next->test = next->work.test = test;
        next->expected_s = expected_duration_s(&next->work, device->kind, settings);
    }
}

// ---- Guards against a glob that would pass by doing nothing ----

static exit_code check_case_globs(string_list globs, const suite *cases, const agenda *made, error *err) {
    for (size_t i = 0; i < globs.count; i++) {
        bool found = false;
        FOR_EACH_ITEM (const step, next, *made)
            found = found || glob_matches(globs.items[i], next->test->id);
        if (!found)
            return fail(err, EXIT_BAD_INPUT,
                        "--case %s matches no case; ids look like %s, and --dry-run lists them",
                        globs.items[i], cases->cases->test.id);
    }
    return EXIT_PASSED;
}

static exit_code check_required(const char *source, string_list globs, const agenda *made, error *err) {
    for (size_t i = 0; i < globs.count; i++) {
        bool found = false;
        FOR_EACH_ITEM (const step, next, *made)
            for (size_t j = 0; j < next->entrants.count && !found; j++)
                found =
                    globs_match_variant((string_list){&globs.items[i], 1}, next->entrants.items[j].variant);
        if (!found)
            return fail(err, EXIT_UNMEASURED, "%s %s matches no variant that these cases would run here",
                        source, globs.items[i]);
    }
    return EXIT_PASSED;
}

// Flags that choose variants may leave a plug-in out on purpose.
static exit_code check_plugins_chosen(const options *given, const agenda *made, error *err) {
    if (!given->plugins.count || json_member(given->overrides, "variants") || given->plans.count)
        return EXIT_PASSED;
    FOR_EACH_ITEM (const step, next, *made)
        for (size_t j = 0; j < next->entrants.count; j++)
            if (is_from_plugin(next->entrants.items[j].variant))
                return EXIT_PASSED;
    return fail(
        err, EXIT_UNMEASURED,
        "no variant of %s would run, since the config's \"variants\" name none of them for these cases; "
        "name one with --variant",
        join(given->plugins, " or "));
}

static exit_code check_selection(const options *given, const suite *cases, const agenda *made, error *err) {
    TRY(check_case_globs(given->case_globs, cases, made, err));
    TRY(check_plugins_chosen(given, made, err));
    TRY(check_required("--plan", given->plans, made, err));
    TRY(check_required("--require", json_strings(given->overrides, "require"), made, err));
    // These flags may leave out on purpose what a config requires.
    bool narrowed = json_member(given->overrides, "variants") || given->plans.count ||
                    given->case_globs.count || given->no_peer ||
                    json_member(given->overrides, case_keys[KEY_OP].name);
    return narrowed ? EXIT_PASSED : check_required("the config's \"require\":", cases->required, made, err);
}

static exit_code check_peer(const options *given, tilemark_device_kind device, error *err) {
    if (given->peer && given->no_peer)
        return fail(err, EXIT_BAD_INPUT, "--peer and --no-peer contradict each other; keep one");
    if (given->peer && !registry_find(given->peer, TILEMARK_GEMM, device))
        return fail(err, EXIT_UNMEASURED, "--peer %s %s", given->peer,
                    device == TILEMARK_HOST ? "needs a GPU" : "runs on the host only");
    return EXIT_PASSED;
}

static bool names_a_plugin(variant_list catalog, const suite *cases) {
    FOR_EACH_ITEM (const suite_entry, entry, cases->entries)
        for (const tilemark_variant *row = catalog.rows; row < catalog.rows + catalog.count; row++)
            if (is_from_plugin(row) && globs_match_variant(entry->request->variants, row))
                return true;
    return false;
}

static cJSON *describe_selection(const options *given) {
    cJSON *selection = adopt_json(cJSON_CreateObject()), *keys = NULL;
    json_add_strings(selection, "variants", json_strings(given->overrides, "variants"));
    json_add_strings(selection, "plans", given->plans);
    json_add_strings(selection, "cases", given->case_globs);
    if (given->shortlist)
        cJSON_AddTrueToObject(selection, "shortlist");
    if (given->peer)
        cJSON_AddStringToObject(selection, "peer", given->peer);
    if (given->no_peer)
        cJSON_AddTrueToObject(selection, "no_peer");
    for (key_id key = 0; key < KEY_COUNT; key++) {
        const cJSON *values = json_member(given->overrides, case_keys[key].name);
        if (values && !keys)
            keys = cJSON_AddObjectToObject(selection, "keys");
        if (values)
            cJSON_AddItemToObject(keys, case_keys[key].name, cJSON_Duplicate(values, true));
    }
    return selection;
}

exit_code make_agenda(const options *given, variant_list catalog, tilemark_device_kind device, suite *cases,
                      agenda *made, error *err) {
    if (!cases->entries.count)
        TRY(add_builtin(cases, device, err));
    TRY(check_peer(given, device, err));
    lineup_rules rules = {catalog,
                          device,
                          given->peer,
                          takes_times(&given->settings) && !given->no_peer,
                          given->no_peer,
                          given->plans.count && !json_member(given->overrides, "variants"),
                          given->against,
                          given->against && !json_member(given->overrides, "variants") &&
                              !names_a_plugin(catalog, cases)};
    *made = (agenda){.selection = describe_selection(given)};
    add_steps(given, &rules, cases, made);
    return check_selection(given, cases, made, err);
}

size_t agenda_row_count(const agenda *of) {
    size_t rows = 0;
    for (size_t i = 0; i < of->count; i++)
        rows += of->items[i].entrants.count;
    return rows;
}

result_row entrant_row(const step *of, const entrant *who) {
    result_row row = blank_row(of->test, who->variant->name);
    row.plan = who->variant->flags & TILEMARK_PLAN;
    row.peer = who->is_peer;
    row.plugin = is_from_plugin(who->variant);
    row.build = build_of(who->variant);
    row.reference = who->is_reference;
    row.required = who->required;
    row.thresholds = who->thresholds;
    return row;
}
