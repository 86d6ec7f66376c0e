// Sets the cost model's choices against the timings.
#include "regret.h"

#include "variants/registry.h"

#include <math.h>

void add_regret(regret *to, const timings *all, const timed_case *next, const double *constants) {
    const tilemark_call call = call_for(all, next, NULL);
    const tilemark_variant *chosen = registry_kernels(TILEMARK_CUDA)->choose(&call, constants);
    const timed_plan *timed = next->items;
    while (timed < next->items + next->count && timed->plan != chosen)
        timed++;
    to->cases++;
    if (timed == next->items + next->count) {
        to->untimed++;
        return;
    }
    const double lost = timed->time_us / fastest_plan(next)->time_us - 1;
    to->total += lost;
    to->worst = fmax(to->worst, lost);
    to->near += 100 * lost <= NEAR_PERCENT;
}
