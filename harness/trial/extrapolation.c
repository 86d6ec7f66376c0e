// Extrapolates a variant's time from smaller problems in the same buffers.
#include "extrapolation.h"

#include "buffers.h"
#include "calls.h"
#include "support/clock.h"
#include "variants/python.h"

#include <math.h>

// No extrapolation is needed where even this rate would finish in time.
static const double SLOWEST_FLOPS_PER_S = 1e9;
// A call that is shorter than this share of the time-out is too far from it to rule a variant out.
static const double TELLING_SHARE = 0.01;
// The batch and the sizes are cut by 16, 8, 4 and 2, sizes to multiples of a step that most tiles divide.
enum { HALVINGS = 4, SIZE_STEP = 64 };

static int64_t cut_size(int64_t size, int halvings) {
    const int64_t cut = (size >> halvings) / SIZE_STEP * SIZE_STEP;
    return size <= SIZE_STEP ? size : cut > SIZE_STEP ? cut : SIZE_STEP;
}

static tilemark_problem corner_of(const tilemark_problem *full, int halvings) {
    tilemark_problem corner = *full;
    corner.m = cut_size(full->m, halvings);
    corner.n = cut_size(full->n, halvings);
    corner.k = cut_size(full->k, halvings);
    corner.batch = ((full->batch - 1) >> halvings) + 1;
    return corner;
}

// The shorter of two calls, since the first may load code. NaN if the variant cannot take the problem.
static double time_corner_s(const trial *self, contender *who, const tilemark_problem *corner) {
    who->call.problem = corner;
    size_t workspace_bytes = 0;
    const bool taken =
        !ask_variant(self, who, &workspace_bytes) && workspace_bytes <= who->call.workspace_bytes;
    double shortest_s = NAN;
    for (int i = 0; i < 2 && taken && !who->settled; i++) {
        const double start_s = now_s();
        begin_watch(self, who);
        queue_call(self, who);
        end_watch(self, who);
        shortest_s = fmin(shortest_s, now_s() - start_s);
    }
    who->call.problem = &self->problem;
    return shortest_s;
}

// The rate rises with size until the device is full. So the time scaled by flops is an upper estimate, which
// can clear a variant; and the time scaled by the growth seen so far is a lower one, which can rule it out.
void skip_if_too_slow(const trial *self, contender *who) {
    const double timeout_s = self->rig->settings.timeout_s, flops = problem_flops(&self->problem);
    if (flops < SLOWEST_FLOPS_PER_S * timeout_s || who->call.variant->flags & TILEMARK_EMULATED)
        return;
    // It would be compiled and autotuned for the corners too, and might keep what suited those.
    if (is_python_variant(who->call.variant))
        return;
    lay_out_operands(self);
    double earlier_s = NAN, earlier_flops = NAN;
    for (int halvings = HALVINGS; halvings > 0; halvings--) {
        const tilemark_problem corner = corner_of(&self->problem, halvings);
        const double corner_s = time_corner_s(self, who, &corner), corner_flops = problem_flops(&corner);
        if (who->settled || !(corner_s * flops / corner_flops > timeout_s))
            return;
        if (corner_s > TELLING_SHARE * timeout_s && corner_flops > earlier_flops) {
            const double exponent = fmin(1, log(corner_s / earlier_s) / log(corner_flops / earlier_flops));
            if (corner_s * pow(flops / corner_flops, exponent) > timeout_s) {
                settle_as(self, who, ROW_SKIPPED, TOO_SLOW_TO_RUN " of %g s", timeout_s);
                return;
            }
        }
        earlier_s = corner_s;
        earlier_flops = corner_flops;
    }
}
