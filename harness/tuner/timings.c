// Reads the plans' times out of results.
#include "timings.h"

#include "results/query.h"
#include "support/json.h"
#include "support/memory.h"
#include "trial/regions.h"
#include "variants/registry.h"

#include <stdlib.h>

static int whole_or_zero(const cJSON *device, const char *key) {
    const double value = json_number(device, key);
    return value >= 1 && value <= INT32_MAX ? (int)value : 0;
}

static tilemark_device device_of(const result *from) {
    const double capability = fmin(strtod(json_text(from->device, "compute_capability"), NULL), 99);
    return (tilemark_device){TILEMARK_CUDA, capability > 0 ? (int)lround(10 * capability) : 0,
                             whole_or_zero(from->device, "multiprocessors"),
                             (size_t)whole_or_zero(from->device, "shared_bytes"),
                             (size_t)whole_or_zero(from->device, "l2_bytes")};
}

static exit_code check_alike(const result *first, const result *next, error *err) {
    const char *name = next->path ? next->path : "this run";
    const tilemark_device device = device_of(next);
    if (ran_on_host(next) || !device_name(next)[strspn(device_name(next), " ")] || !device.architecture ||
        !device.multiprocessors || !device.shared_bytes)
        return fail(err, EXIT_UNMEASURED, "%s is not from a GPU, so it has no plan's time", name);
    if (json_member(next->method, "as_arch"))
        return fail(err, EXIT_UNMEASURED, "%s was run with --as-arch, so its times are not this GPU's own",
                    name);
    if (strcmp(device_name(first), device_name(next)) != 0 ||
        device.multiprocessors != device_of(first).multiprocessors)
        return fail(err, EXIT_UNMEASURED, "%s is from %s and %s from %s; a tuning is for one model of GPU",
                    first->path, device_name(first), name, device_name(next));
    if (strcmp(json_text(first->method, "timing"), json_text(next->method, "timing")) != 0)
        return fail(err, EXIT_UNMEASURED, "%s and %s differ in their timing mode", first->path, name);
    return EXIT_PASSED;
}

// A case that stands in two results counts twice, since times from two sittings cannot rank plans.
static void add_cases(const result *from, timings *into) {
    const char *id = NULL;
    FOR_EACH_ROW(row, from) {
        const tilemark_variant *plan = registry_find_plan(row->variant, TILEMARK_CUDA);
        if (!plan || !row_timed(row) || plan->op != row->test->problem.op ||
            !(plan->precisions >> row->test->problem.precision & 1))
            continue;
        if (!id || strcmp(id, row->test->id) != 0)
            APPEND(*into, (timed_case){.test = row->test, .problem = placed_problem(row->test)});
        id = row->test->id;
        timed_case *last = &into->items[into->count - 1];
        APPEND(*last, (timed_plan){plan, row->outcome.time_us});
    }
}

exit_code gather_timings(const result *results, size_t count, timings *into, error *err) {
    *into = (timings){.gpu = device_name(results), .device = device_of(results)};
    for (const result *next = results; next < results + count; next++) {
        TRY(check_alike(results, next, err));
        add_cases(next, into);
    }
    return into->count ? EXIT_PASSED
                       : fail(err, EXIT_UNMEASURED,
                              "no plan was timed, so there is nothing to fit; "
                              "`tilemark tune` and `tilemark run --plan` time them");
}

const timed_plan *fastest_plan(const timed_case *of) {
    const timed_plan *fastest = of->items;
    FOR_EACH_ITEM (const timed_plan, next, *of)
        fastest = next->time_us < fastest->time_us ? next : fastest;
    return fastest;
}
