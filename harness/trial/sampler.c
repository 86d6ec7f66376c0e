// Shapes the burst that makes one sample.
#include "sampler.h"

#include "burst.h"
#include "host_time.h"
#include "support/clock.h"

// A variant is warmed up by this many samples, or for this long. One slower than the limit is warm from its
// check.
enum { WARM_UP_SAMPLES = 2 };
static const double WARM_UP_S = 0.02, NO_WARM_UP_ABOVE_S = 2;

// How long a burst of back-to-back calls should last, and the most calls that it may queue.
static const double HOT_BURST_S = 0.001;
enum { MOST_HOT_CALLS = 32 };

bool is_timed(const contender *who) {
    return !who->settled && !(who->call.variant->flags & TILEMARK_EMULATED);
}

double take_sample(trial *self, contender *who) {
    burst asked = {.calls = 1, .renews = true, .hold = true, .checks = true};
    asked.flush = self->rig->settings.timing == TIMING_COLD;
    if (!asked.flush) {
        asked.calls = calls_to_fill(self, who, HOT_BURST_S, MOST_HOT_CALLS);
        asked.warms = who->call_s < WARM_UP_S;
    }
    return time_burst(self, who, asked);
}

// A long call is warmed up without a hold, which shows the host's time even if the variant synchronises.
void warm_up(trial *self, contender *who) {
    const double start_s = now_s();
    for (int i = 0; i < WARM_UP_SAMPLES && now_s() - start_s < WARM_UP_S && is_timed(who); i++)
        if (who->call_s < LONG_CALL_S)
            take_sample(self, who);
        else if (who->call_s < NO_WARM_UP_ABOVE_S)
            time_burst(self, who, (burst){.calls = 1, .renews = true, .checks = true});
}
