// Races a library's suggestions on the seed's inputs, and checks them from the fastest down.
#include "audition.h"

#include "answers.h"
#include "buffers.h"
#include "calls.h"
#include "support/statistics.h"

#include <math.h>

// Heats go on until they have taken this long. After the first, those that are far behind drop out.
enum { MOST_HEATS = 7 };
static const double ENOUGH_US = 200e3, MOST_LAG = 1.5;

// One call, with the cache as the timed ones will find it. It takes infinitely long if it cannot be launched.
static double call_us(const trial *self, contender *who, int candidate) {
    const backend *device = self->rig->backend;
    audition_of(who->call.variant)->choose(&who->call, candidate);
    begin_watch(self, who);
    restore_output(self);
    if (takes_times(&self->rig->settings) && self->rig->settings.timing == TIMING_COLD)
        device->flush_cache();
    device->hold();
    device->mark(0);
    const char *failure = who->call.variant->run(&who->call, &who->outcome.choice);
    device->mark(1);
    device->resume();
    end_watch(self, who);
    return failure ? INFINITY : device->elapsed_us(0, 1);
}

// A kernel's first call loads its code, and would wait out a hold.
static bool launches(const trial *self, contender *who, int candidate) {
    audition_of(who->call.variant)->choose(&who->call, candidate);
    begin_watch(self, who);
    const char *failure = who->call.variant->run(&who->call, &who->outcome.choice);
    end_watch(self, who);
    return !failure;
}

static int fastest(const double *times_us, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        best = times_us[i] < times_us[best] ? i : best;
    return best;
}

// In turns, so that a drifting clock affects all alike.
static void race(const trial *self, contender *who, int count, double *times_us) {
    double samples_us[MOST_CANDIDATES][MOST_HEATS], total_us = 0;
    for (int i = 0; i < count; i++)
        times_us[i] = launches(self, who, i) ? 0 : INFINITY;
    for (int heat = 0; heat < MOST_HEATS && total_us < ENOUGH_US; heat++) {
        const double slowest_kept_us = MOST_LAG * times_us[fastest(times_us, count)];
        for (int i = 0; i < count; i++) {
            if (isinf(times_us[i]) || times_us[i] > slowest_kept_us) {
                samples_us[i][heat] = times_us[i];
                continue;
            }
            total_us += samples_us[i][heat] = call_us(self, who, i);
            times_us[i] = sort_for_median(samples_us[i], (size_t)heat + 1);
        }
    }
}

static bool passes(trial *self, contender *who, int candidate, fault *found) {
    lay_out_operands(self);
    if (!launches(self, who, candidate))
        return false;
    gather_answer(self);
    *found = (fault){0};
    return first_call_was_right(self, who, found);
}

void choose_candidate(trial *self, contender *who) {
    begin_watch(self, who);
    const int count = audition_of(who->call.variant)->list(&who->call);
    end_watch(self, who);

    // Untimed, they keep the library's own order.
    double times_us[MOST_CANDIDATES] = {0};
    lay_out_operands(self);
    if (count > 1 && self->rig->settings.timing != TIMING_NONE)
        race(self, who, count, times_us);
    fault last = {0};
    for (int tried = 0; tried < count; tried++) {
        const int next = fastest(times_us, count);
        if (!isinf(times_us[next]) && passes(self, who, next, &last))
            return;
        times_us[next] = INFINITY;
    }
    who->outcome = blank_outcome(ROW_SKIPPED);
    if (*last.reason.message)
        settle_as(self, who, ROW_SKIPPED, "none of its %d suggestions passes the check; the last: %s", count,
                  last.reason.message);
    else
        settle_as(self, who, ROW_SKIPPED, "%s", PEER_HAS_NO_KERNEL);
}

void withdraw_candidate(trial *self, contender *who, const fault *found) {
    who->outcome = blank_outcome(ROW_SKIPPED);
    settle_as(self, who, ROW_SKIPPED, "the suggestion that passed at first failed a later call: %s",
              found->reason.message);
}
