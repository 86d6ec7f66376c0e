// Narrows a case's plans by their predicted times.
#include "shortlist.h"

#include "support/memory.h"
#include "trial/regions.h"

#include <math.h>

// Over the least predicted time: any plan within the first, and the best of each kernel within the second.
// The constants may be another GPU's, or not yet fitted, so a kernel with few cases gets the third.
static const double ANY_WITHIN = 1.3, BEST_WITHIN = 2.5, SELDOM_TIMED_WITHIN = 30;
enum { FEW_CASES = 20 };

static bool is_plan(const entrant *who) { return who->variant->flags & TILEMARK_PLAN; }

lineup shortlist(shortlister *self, const test_case *test, lineup entrants) {
    const kernel_set *kernels = registry_kernels(self->device->kind);
    if (!self->group_cases)
        self->group_cases = allocate(kernels->plans().count, sizeof(size_t));
    size_t constant_count = 0;
    const double *constants = kernels->constants(&constant_count);
    const tilemark_problem problem = placed_problem(test);

    double *predicted_us = allocate(entrants.count, sizeof(double)), least_us = INFINITY;
    size_t *groups = allocate(entrants.count, sizeof(size_t));
    for (size_t i = 0; i < entrants.count; i++) {
        const tilemark_call call = {
            .variant = entrants.items[i].variant, .device = self->device, .problem = &problem};
        const bool plan = is_plan(&entrants.items[i]);
        predicted_us[i] = plan ? kernels->predict_us(&call, constants) : INFINITY;
        groups[i] = plan ? kernels->cost_group_of(call.variant).number : SIZE_MAX;
        least_us = fmin(least_us, predicted_us[i]);
    }

    lineup kept = {0};
    for (size_t i = 0; i < entrants.count; i++) {
        // Plans of a kernel with the same prediction are the same launch here.
        bool is_best = true, is_repeat = false;
        for (size_t j = 0; j < entrants.count; j++) {
            is_best = is_best && !(groups[j] == groups[i] && predicted_us[j] < predicted_us[i]);
            is_repeat = is_repeat || (j < i && groups[j] == groups[i] && predicted_us[j] == predicted_us[i]);
        }
        const bool plan = is_plan(&entrants.items[i]);
        const double best_within =
            plan && self->group_cases[groups[i]] < FEW_CASES ? SELDOM_TIMED_WITHIN : BEST_WITHIN;
        if (plan && !entrants.items[i].required &&
            (is_repeat || !(predicted_us[i] / least_us <= (is_best ? best_within : ANY_WITHIN))))
            continue;
        APPEND(kept, entrants.items[i]);
        if (plan && is_best)
            self->group_cases[groups[i]]++;
    }
    return kept;
}
