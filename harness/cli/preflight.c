// Refuses, before a run, what it could not deliver even if every row passed.
#include "preflight.h"

#include "builds.h"
#include "results/query.h"
#include "support/memory.h"
#include "trial/policy.h"

#include <string.h>

static bool would_time(const options *given, const step *next, const tilemark_variant *variant,
                       tilemark_device_kind device) {
    return takes_times(&given->settings) && may_be_timed(variant, &next->test->problem, device);
}

// A result with every chart that the run's could have. All the variants that are not peers stand in it as
// one, since which of them a chart keeps depends on their speeds.
static result best_outcome(const options *given, const agenda *steps, tilemark_device_kind device) {
    result best = {.rows = allocate(2 * steps->count, sizeof(result_row))};
    FOR_EACH_ITEM (const step, next, *steps) {
        size_t first = best.row_count;
        bool entered[2] = {false, false};
        for (size_t i = 0; i < next->entrants.count; i++) {
            result_row row = entrant_row(next, &next->entrants.items[i]);
            if (entered[row.peer] || !would_time(given, next, next->entrants.items[i].variant, device))
                continue;
            entered[row.peer] = true;
            row.variant = row.peer ? "peer" : "variant";
            row.outcome =
                (outcome){.status = ROW_PASS, .time_us = 1, .gflops = problem_flops(&next->test->problem)};
            best.rows[best.row_count++] = row;
        }
        set_speedups(best.rows + first, best.row_count - first);
    }
    return best;
}

static bool may_time(const options *given, const agenda *steps, tilemark_device_kind device,
                     const char *name) {
    FOR_EACH_ITEM (const step, next, *steps)
        for (size_t i = 0; i < next->entrants.count; i++) {
            const tilemark_variant *variant = next->entrants.items[i].variant;
            if (strcasecmp(variant->name, name) == 0 && would_time(given, next, variant, device))
                return true;
        }
    return false;
}

exit_code preflight(const options *given, const agenda *steps, tilemark_device_kind device, error *err) {
    if (given->outputs.of[FORMAT_SVG]) {
        result best = best_outcome(given, steps, device);
        TRY(find_chart(&(report){.results = &best, .count = 1}, given->outputs.chart_name, err));
    }
    if (given->relative_to && steps->count && !may_time(given, steps, device, given->relative_to))
        return fail(err, EXIT_UNMEASURED, "--relative-to %.100s: this run would not time that variant",
                    given->relative_to);
    return check_some_pair(given, steps, device, err);
}
