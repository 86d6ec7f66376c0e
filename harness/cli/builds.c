// From --plugin and --against to a result's record of them, and to the pairs of each job.
#include "builds.h"

#include "judge/builds.h"
#include "judge/rules.h"
#include "results/query.h"
#include "support/memory.h"
#include "trial/policy.h"
#include "variants/catalog.h"
#include "variants/library_plugin.h"
#include "variants/plugin_source.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static exit_code find_reference(options *given, error *err) {
    string_list names = {0};
    const char *found = NULL;
    for (size_t i = 0; i < given->plugin_arguments.count; i++) {
        const plugin_source source = plugin_source_of(given->plugin_arguments.items[i]);
        if (!*source.build)
            continue;
        APPEND(names, copy_text(source.build));
        if (strcmp(source.build, given->against) == 0 ||
            (!found && strcasecmp(source.build, given->against) == 0))
            found = names.items[names.count - 1];
    }
    if (!found)
        return fail(err, EXIT_BAD_INPUT, "--against %.60s: no plug-in has that name%s", given->against,
                    names.count ? suggestion(given->against, names)
                                : format("; give it one with --plugin %.60s=FILE", given->against));
    given->against = found;
    return EXIT_PASSED;
}

exit_code check_builds(options *given, variant_list catalog, error *err) {
    const run_settings *set = &given->settings;
    for (size_t i = 0; i < catalog.count; i++)
        if (set->as_architecture && is_library_variant(&catalog.rows[i]))
            return fail(err, EXIT_BAD_INPUT,
                        "--as-arch cannot reach %s: a libtilemark chooses for the GPU that it finds",
                        catalog.rows[i].name);
    if (!given->against)
        return EXIT_PASSED;
    if (!takes_times(set) || set->timing == TIMING_SUSTAINED)
        return fail(err, EXIT_BAD_INPUT, "--against needs --timing cold or hot, and this run has %s",
                    set->profile ? "--profile" : timing_mode_names[set->timing]);
    return find_reference(given, err);
}

exit_code record_builds(const options *given, result *run, error *err) {
    run->plugins = given->plugin_arguments.count ? adopt_json(cJSON_CreateArray()) : NULL;
    for (size_t i = 0; i < given->plugin_arguments.count; i++) {
        const plugin_source source = plugin_source_of(given->plugin_arguments.items[i]);
        char sha256[SHA256_TEXT_BYTES];
        if (!hash_file(source.path, sha256))
            return fail(err, EXIT_BAD_INPUT, "plug-in %s: %s", source.path, strerror(errno));
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(run->plugins, entry);
        if (*source.build)
            cJSON_AddStringToObject(entry, "name", source.build);
        cJSON_AddStringToObject(entry, "path", printable(source.path));
        cJSON_AddStringToObject(entry, "sha256", sha256);
    }
    if (given->against) {
        cJSON_AddStringToObject(run->method, "against", given->against);
        set_limit_against_namesakes(run,
                                    isnan(given->max_slowdown) ? DEFAULT_MAX_SLOWDOWN : given->max_slowdown);
    }
    return EXIT_PASSED;
}

// ---- Pairs ----

// The place of the entrant that this one is judged against, or -1.
static int reference_for(const step *of, const entrant *who) {
    for (size_t i = 0; i < of->entrants.count && !who->is_reference && !who->is_peer; i++) {
        const entrant *other = &of->entrants.items[i];
        if (other->is_reference && are_namesakes(who->variant, other->variant))
            return (int)i;
    }
    return -1;
}

exit_code check_some_pair(const options *given, const agenda *steps, tilemark_device_kind device,
                          error *err) {
    if (!given->against || !steps->count)
        return EXIT_PASSED;
    const char *why = "no variant that these cases would run has a namesake under it";
    FOR_EACH_ITEM (const step, next, *steps)
        FOR_EACH_ITEM (const entrant, who, next->entrants) {
            const int place = reference_for(next, who);
            if (place < 0)
                continue;
            if (may_be_timed(who->variant, &next->test->problem, device) &&
                may_be_timed(next->entrants.items[place].variant, &next->test->problem, device))
                return EXIT_PASSED;
            why = "no variant and its namesake can both be timed on these cases and this device";
        }
    return fail(err, EXIT_UNMEASURED, "--against %s: %s; `tilemark list` with these plug-ins shows them",
                given->against, why);
}

const pairing *pair_entrants(const step *of, const result *run) {
    if (!reference_build(run))
        return NULL;
    pairing *pairings = allocate(of->entrants.count, sizeof *pairings);
    for (size_t i = 0; i < of->entrants.count; i++) {
        const result_row row = entrant_row(of, &of->entrants.items[i]);
        const int place = reference_for(of, &of->entrants.items[i]);
        pairings[i] = (pairing){place >= 0, place, .limit = limit_against_namesake(run, &row)};
    }
    return pairings;
}
