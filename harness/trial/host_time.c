// Times the host in short loops of calls, on a stream that is not held.
//
// The calls that time the device would mislead. Each follows a synchronisation, and so finds the CPU's caches
// cold; a variant that synchronises waits out the hold; and sustained load fills the launch queue.
#include "host_time.h"

#include "buffers.h"
#include "calls.h"
#include "support/clock.h"
#include "support/statistics.h"

#include <math.h>

// A launch takes the host 2 us or more, and the queue holds about a thousand. So a loop that starts on an
// idle device and is over in this time has never waited for room.
static const double MOST_LOOP_S = 0.001;
enum { FEWEST_LOOP_CALLS = 4, MOST_LOOP_CALLS = 8 };

// Loops are repeated for this long, within these numbers of samples.
static const double SAMPLING_S = 0.005;
enum { FEWEST_HOST_SAMPLES = 3, ENOUGH_HOST_SAMPLES = 28 };

typedef struct host_samples {
    double seconds[ENOUGH_HOST_SAMPLES + MOST_LOOP_CALLS];
    size_t count;
} host_samples;

static bool runs_on_host(const trial *self) { return self->rig->device.kind == TILEMARK_HOST; }

static double clock_call_s(const trial *self, contender *who) {
    const double start_s = now_s();
    queue_bare_call(self, who);
    return now_s() - start_s;
}

void queue_clocked_bare_call(const trial *self, contender *who) {
    who->least_host_s = fmin(who->least_host_s, clock_call_s(self, who));
}

void queue_clocked_call(const trial *self, contender *who) {
    queue_clocked_bare_call(self, who);
    collect_result(self, who);
}

// The first call only warms the caches, unless it is so slow that they hardly matter and no other fits. On a
// GPU nothing is queued between calls: a variant that synchronises would be charged for it.
static void sample_loop(const trial *self, contender *who, int most_calls, host_samples *into) {
    restore_output(self);
    end_watch(self, who);
    begin_watch(self, who);
    double call_s = clock_call_s(self, who), loop_s = call_s;
    int calls = 1;
    for (; calls < most_calls && loop_s + call_s < MOST_LOOP_S && !who->settled; calls++) {
        if (runs_on_host(self))
            restore_output(self);
        call_s = clock_call_s(self, who);
        loop_s += call_s;
        into->seconds[into->count++] = call_s;
    }
    if (calls == 1)
        into->seconds[into->count++] = call_s;
    end_watch(self, who);
}

static double median_in_loops_s(const trial *self, contender *who, double device_s) {
    const int most_calls = (int)fmax(FEWEST_LOOP_CALLS, fmin(MOST_LOOP_CALLS, SAMPLING_S / device_s));
    const double end_s = now_s() + SAMPLING_S;
    host_samples taken = {.count = 0};
    do
        sample_loop(self, who, most_calls, &taken);
    while (!who->settled && taken.count < ENOUGH_HOST_SAMPLES &&
           (taken.count < FEWEST_HOST_SAMPLES || now_s() < end_s));
    return sort_for_median(taken.seconds, taken.count);
}

void time_host(const trial *self, contender *who) {
    outcome *row = &who->outcome;
    const double device_s = row->time_us / 1e6;
    // Cold caches, a hold and a full queue can only add time, so the least of a long call's is the nearest.
    const double host_s =
        device_s >= LONG_CALL_S ? who->least_host_s : median_in_loops_s(self, who, device_s);
    row->host_us = fmax(1, round(1e9 * host_s)) / 1e3;
    // There the call is the work, and only chance can make it seem to take longer.
    if (runs_on_host(self))
        row->host_us = fmin(row->host_us, row->time_us);
}
