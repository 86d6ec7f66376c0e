// The timing modes. Each is made of bursts of calls between marks on the stream.
#include "timing.h"

#include "buffers.h"
#include "calls.h"
#include "device/architecture.h"
#include "device/sensors.h"
#include "host_time.h"
#include "samples.h"
#include "support/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A variant is warmed up by this many samples, or for this long. One slower than the limit is warm from its
// check.
enum { WARM_UP_SAMPLES = 2 };
static const double WARM_UP_S = 0.02, NO_WARM_UP_ABOVE_S = 2;

// How long a burst of back-to-back calls should last, and the most calls that it may queue.
static const double HOT_BURST_S = 0.001, SUSTAINED_BURST_S = 0.02;
enum { MOST_HOT_CALLS = 32, MOST_SUSTAINED_CALLS = 4096 };

// Clocks and power settle under the first part of the load, and the second is measured.
static const double SETTLING_S = 0.5, SUSTAINED_S = 2;

// ---- Bursts ----

typedef struct burst {
    int calls;
    bool flush; // Start with nothing in the cache.
    bool hold;  // Start only when everything is queued, so that the host's launch time is not counted.
} burst;

// Returns the mean time of a call in microseconds. Restoring lies outside the marks.
static double time_burst(const trial *self, contender *who, burst asked) {
    const backend *device = self->rig->backend;
    const int intervals = needs_restoring(self) ? asked.calls : 1;
    // Reading the clock would show in the time of a short call.
    void (*const queue)(const trial *, contender *) =
        who->call_s < LONG_CALL_S ? queue_call : queue_clocked_call;
    begin_watch(self, who);
    restore_output(self);
    if (asked.flush)
        device->flush_cache();
    if (asked.hold)
        device->hold();
    for (int interval = 0; interval < intervals; interval++) {
        if (interval > 0)
            restore_output(self);
        device->mark(2 * interval);
        for (int call = 0; call < asked.calls / intervals && !who->settled; call++)
            queue(self, who);
        device->mark(2 * interval + 1);
    }
    if (asked.hold)
        device->resume();
    end_watch(self, who);

    double total_us = 0;
    for (int interval = 0; interval < intervals; interval++)
        total_us += device->elapsed_us(2 * interval, 2 * interval + 1);
    who->call_s = total_us / 1e6 / asked.calls;
    return total_us / asked.calls;
}

static int calls_to_fill(const trial *self, const contender *who, double duration_s, int most) {
    if (needs_restoring(self) && most > MAX_MARKS / 2)
        most = MAX_MARKS / 2;
    return (int)fmax(1, fmin(most, duration_s / who->call_s));
}

static bool is_timed(const contender *who) {
    return !who->settled && !(who->call.variant->flags & TILEMARK_EMULATED);
}

// ---- Cold and hot ----

static double take_sample(const trial *self, contender *who) {
    if (self->rig->settings.timing == TIMING_COLD)
        return time_burst(self, who, (burst){1, .flush = true, .hold = true});
    // Another variant ran last, so one call first brings this one's workspace and code into the cache.
    if (who->call_s < WARM_UP_S)
        time_burst(self, who, (burst){.calls = 1, .hold = true});
    return time_burst(self, who,
                      (burst){calls_to_fill(self, who, HOT_BURST_S, MOST_HOT_CALLS), .hold = true});
}

// A long call is warmed up without a hold, which shows the host's time even if the variant synchronises.
static void warm_up(const trial *self, contender *who) {
    const double start_s = now_s();
    for (int i = 0; i < WARM_UP_SAMPLES && now_s() - start_s < WARM_UP_S && is_timed(who); i++)
        if (who->call_s < LONG_CALL_S)
            take_sample(self, who);
        else if (who->call_s < NO_WARM_UP_ABOVE_S)
            time_burst(self, who, (burst){.calls = 1});
}

// One sample of each variant in turn, so that a drifting clock or temperature affects all alike.
static void sample_in_turn(const trial *self) {
    FOR_EACH_CONTENDER (who, self)
        warm_up(self, who);
    for (bool more = true; more;) {
        more = false;
        FOR_EACH_CONTENDER (who, self) {
            if (!is_timed(who) || has_enough_samples(&who->outcome, who->sampling_s))
                continue;
            const double start_s = now_s();
            add_sample(&who->outcome, take_sample(self, who));
            who->sampling_s += now_s() - start_s;
            more = true;
        }
    }
}

// ---- Sustained ----

// Keeps the device busy until the time given. Returns the mean time of a call, and counts the calls.
static double load_until(const trial *self, contender *who, double end_s, double *calls) {
    double total_us = 0, made = 0;
    do {
        const burst asked = {.calls = calls_to_fill(self, who, SUSTAINED_BURST_S, MOST_SUSTAINED_CALLS)};
        total_us += asked.calls * time_burst(self, who, asked);
        made += asked.calls;
    } while (!who->settled && now_s() < end_s);
    *calls += made;
    return total_us / made;
}

static void sustain(const trial *self, contender *who) {
    double settling_calls = 0, calls = 0;
    load_until(self, who, now_s() + SETTLING_S, &settling_calls);

    outcome *row = &who->outcome;
    sensors_start();
    const double start_s = now_s();
    while (!who->settled && row->sample_count < MAX_SAMPLES && now_s() - start_s < SUSTAINED_S)
        add_sample(row, load_until(self, who, now_s() + SUSTAINED_S / MAX_SAMPLES, &calls));
    const double load_gflops = calls * problem_flops(&self->problem) / (now_s() - start_s) / 1e9;
    const sensor_summary seen = sensors_stop();

    row->clock_mhz = seen.clock_mhz;
    row->power_watts = seen.power_watts;
    // Power is drawn all the time, so it is set against the work of the whole period, pauses included.
    row->gflops_per_watt = load_gflops / seen.power_watts;
    memcpy(row->throttle_reasons, seen.throttle_reasons, sizeof row->throttle_reasons);
}

// ---- For a profiler ----

static void call_in_range(const trial *self, contender *who) {
    const backend *device = self->rig->backend;
    restore_output(self);
    end_watch(self, who);
    // A profiler may replay a kernel many times, so this call has no deadline.
    self->rig->watch->suspect = who->index;
    device->begin_range(who->call.variant->name);
    queue_call(self, who);
    end_watch(self, who);
    device->end_range();
}

void time_contenders(trial *self) {
    const run_settings *settings = &self->rig->settings;
    if (!settings->profile &&
        (settings->timing == TIMING_NONE || packed_bytes(&self->regions[self->output]) == 0))
        return;
    lay_out_operands(self);
    if (settings->profile || settings->timing == TIMING_SUSTAINED) {
        FOR_EACH_CONTENDER (who, self)
            if (is_timed(who))
                (settings->profile ? call_in_range : sustain)(self, who);
    } else {
        sample_in_turn(self);
    }
    FOR_EACH_CONTENDER (who, self)
        if (who->outcome.sample_count)
            time_host(self, who);
}

bool rate_outcome(outcome *row, const tilemark_problem *problem, const device_facts *facts) {
    row->gflops = problem_flops(problem) / row->time_us / 1e3;
    // When alpha is zero the flops are only nominal: a right kernel does none of them.
    if (is_zero(problem->alpha))
        return true;
    const tilemark_arithmetic used = row->choice.arithmetic;
    if (used.products_per_flop > 0)
        row->percent_of_peak =
            100 * row->gflops * used.products_per_flop / peak_gflops(facts, used.unit, problem->precision);
    return !(row->gflops > ceiling_gflops(facts));
}
