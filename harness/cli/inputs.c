// Reads the result files that a command line names.
#include "inputs.h"

#include "results/query.h"
#include "results/read.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

string_list input_paths(const options *given) {
    string_list paths = {0};
    append_all(&paths, given->files);
    append_all(&paths, given->baselines);
    append_all(&paths, given->plugins);
    append_all(&paths, given->timed_results);
    return paths;
}

exit_code read_results(string_list paths, result **results, error *err) {
    *results = allocate(paths.count, sizeof **results);
    for (size_t i = 0; i < paths.count; i++)
        TRY(read_result(paths.items[i], &(*results)[i], err));
    return EXIT_PASSED;
}

// Flags name variants in any letter case.
static const char *as_spelled_in(const result *file, const char *variant) {
    const char *found = variant;
    FOR_EACH_ROW(row, file) {
        if (strcmp(row->variant, variant) == 0)
            return variant;
        found = strcasecmp(row->variant, variant) == 0 ? row->variant : found;
    }
    return found;
}

exit_code read_criteria(const options *given, criteria *by, error *err) {
    if (!given->baselines.count && (given->relative_to || !isnan(given->max_slowdown)))
        return fail(err, EXIT_BAD_INPUT, "%s needs --baseline",
                    given->relative_to ? "--relative-to" : "--max-slowdown");
    result *baselines = NULL;
    TRY(read_results(given->baselines, &baselines, err));
    *by = (criteria){baselines, given->baselines.count,
                     isnan(given->max_slowdown) ? DEFAULT_MAX_SLOWDOWN : given->max_slowdown,
                     given->relative_to ? as_spelled_in(baselines, given->relative_to) : NULL};
    return EXIT_PASSED;
}

exit_code refuse_damage(const result *results, size_t count, error *err) {
    for (const result *run = results; run < results + count; run++)
        if (run->damage)
            return fail(err, EXIT_BAD_INPUT, "%s is damaged: %s", run->path, run->damage);
    return EXIT_PASSED;
}
