// The tuning that a run's kernels are chosen by.
#include "tuning.h"

#include "results/query.h"
#include "support/memory.h"
#include "variants/registry.h"

#include <inttypes.h>
#include <stdlib.h>

static const kernel_set *kernels(void) { return registry_kernels(TILEMARK_CUDA); }

exit_code load_tuning(options *given, error *err) {
    const char *variable = getenv("TILEMARK_TUNING");
    if (!given->tuning && variable && *variable)
        given->tuning = variable;
    // For a libtilemark that is loaded as a plug-in.
    if (given->tuning && given->tuning != variable)
        setenv("TILEMARK_TUNING", given->tuning, true);
    const char *damage = given->tuning ? kernels()->use_tuning(given->tuning) : NULL;
    return damage ? fail(err, EXIT_BAD_INPUT, "%s", damage) : EXIT_PASSED;
}

exit_code check_tuning(const options *given, const result *run, error *err) {
    if (!given->tuning || (!ran_on_host(run) && kernels()->is_tuned_for(device_name(run))))
        return EXIT_PASSED;
    return fail(err, EXIT_BAD_INPUT,
                "tuning %s: is for %s, not for %s; leave out --tuning and TILEMARK_TUNING, or make one with "
                "`tilemark tune`",
                given->tuning, kernels()->tuned_gpu(), ran_on_host(run) ? "the host" : device_name(run));
}

// A file is named by its contents, so that shards agree wherever their copies of it lie.
void record_tuning(const options *given, result *run) {
    const char *source = given->tuning ? format("file %08" PRIx32, kernels()->tuning_digest()) : "built-in";
    cJSON_AddStringToObject(run->method, "tuning", format("%s (%s)", source, kernels()->tuned_gpu()));
}
