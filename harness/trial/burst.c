// Queues calls between marks on the stream, with a change to the inputs before each interval.
#include "burst.h"

#include "buffers.h"
#include "calls.h"
#include "checks.h"
#include "host_time.h"
#include "inputs.h"
#include "support/clock.h"

#include <math.h>

// A pair of marks adds about 2 us to a call, which a program's loop does not pay. So calls shorter than this
// share an interval, and with it their inputs.
static const double SHORT_CALL_S = 100e-6;
// They are then held to a few calls that have an interval and new inputs each. They may gain this much on the
// fastest of those, by overlapping their launches. One that gains more is taken to keep its answer.
enum { LONE_CALLS = 2 };
static const double MOST_GAIN_SHARE = 0.1, MOST_GAIN_US = 6;

enum { MOST_INTERVALS = MAX_MARKS / 2 };

static bool may_share_interval(const trial *self, const contender *who) {
    return self->rig->device.kind == TILEMARK_CUDA && !needs_restoring(self) && who->call_s < SHORT_CALL_S &&
           !who->gains_by_repeats;
}

int calls_to_fill(const trial *self, const contender *who, double duration_s, int most) {
    if (!may_share_interval(self, who) && most >= MOST_INTERVALS)
        most = MOST_INTERVALS - 1;
    return (int)fmax(1, fmin(most, duration_s / who->call_s));
}

// The interval that is checked gets the inputs as they were drawn, so that their key alone repeats it.
static void prepare_interval(trial *self, const contender *who, bool is_checked, bool is_restored) {
    queue_small_change(self, is_checked ? 0 : (uint64_t)who->calls + 1);
    if (!is_restored)
        restore_output(self);
}

static void queue_interval(const trial *self, contender *who, int interval, int calls) {
    // Reading the clock would show in the time of a short call.
    void (*const queue)(const trial *, contender *) =
        who->call_s < LONG_CALL_S ? queue_bare_call : queue_clocked_bare_call;
    self->rig->backend->mark(2 * interval);
    for (int call = 0; call < calls && !who->settled; call++)
        queue(self, who);
    self->rig->backend->mark(2 * interval + 1);
}

static double interval_us(const trial *self, int interval) {
    return self->rig->backend->elapsed_us(2 * interval, 2 * interval + 1);
}

// Returns the time of a call in the interval that follows the lone ones.
static double shared_call_us(const trial *self, contender *who, int calls) {
    for (int interval = 0; interval < LONE_CALLS; interval++)
        who->least_lone_us = fmin(who->least_lone_us, interval_us(self, interval));
    const double call_us = interval_us(self, LONE_CALLS) / calls;
    who->gains_by_repeats = call_us < (1 - MOST_GAIN_SHARE) * who->least_lone_us - MOST_GAIN_US;
    return who->gains_by_repeats ? who->least_lone_us : call_us;
}

double time_burst(trial *self, contender *who, burst asked) {
    const backend *device = self->rig->backend;
    const bool shares = asked.calls > 1 && may_share_interval(self, who);
    const int intervals = shares ? LONE_CALLS + 1 : asked.warms + asked.calls;
    begin_watch(self, who);
    if (asked.renews) {
        device->unpin_cache();
        queue_new_inputs(self);
    }
    const double start_s = now_s();
    for (int interval = 0; interval < intervals; interval++) {
        const bool is_last = interval == intervals - 1;
        prepare_interval(self, who, is_last && asked.checks, interval == 0 && asked.renews);
        if (interval == 0 && asked.flush)
            device->flush_cache();
        if (interval == 0 && (asked.hold || (shares && !who->outwaits_hold)))
            device->hold();
        if (is_last && shares && !asked.hold)
            device->resume();
        queue_interval(self, who, interval, is_last && shares ? asked.calls : 1);
        if (shares && interval == 0 && 1e9 * (now_s() - start_s) > 0.75 * MOST_HOLD_NS)
            who->outwaits_hold = true;
    }
    if (asked.checks) {
        collect_result(self, who);
        gather_answer(self);
    }
    device->resume();
    end_watch(self, who);

    double call_us = shares ? shared_call_us(self, who, asked.calls) : 0;
    for (int interval = asked.warms; interval < intervals && !shares; interval++)
        call_us += interval_us(self, interval) / asked.calls;
    who->call_s = call_us / 1e6;
    if (asked.checks)
        check_timed_call(self, who);
    return call_us;
}
