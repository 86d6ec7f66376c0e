// The timing modes.
#include "timing.h"

#include "buffers.h"
#include "burst.h"
#include "calls.h"
#include "device/sensors.h"
#include "host_time.h"
#include "namesakes.h"
#include "sampler.h"
#include "samples.h"
#include "support/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// How long a burst of back-to-back calls should last, and the most calls that it may queue.
static const double SUSTAINED_BURST_S = 0.02;
enum { MOST_SUSTAINED_CALLS = 4096 };

// Clocks and power settle under the first part of the load, and the second is measured.
static const double SETTLING_S = 0.5, SUSTAINED_S = 2;

// The pause for new inputs and their check lets the GPU cool, so a sample lasts at least this many pauses.
enum { PAUSES_IN_A_SAMPLE = 30, FEWEST_SUSTAINED_SAMPLES = 3 };

// ---- Cold and hot ----

// One sample of each variant in turn, so that a drifting clock or temperature affects all alike.
static void sample_in_turn(trial *self) {
    FOR_EACH_CONTENDER (who, self)
        warm_up(self, who);
    family *families = gather_families(self);
    for (bool more = true; more;) {
        more = sample_families(families);
        FOR_EACH_CONTENDER (who, self) {
            if (!is_timed(who) || who->in_family || has_enough_samples(&who->outcome, who->sampling_s))
                continue;
            const double start_s = now_s();
            add_sample(&who->outcome, take_sample(self, who));
            who->sampling_s += now_s() - start_s;
            more = true;
        }
    }
    release_families(families);
}

// ---- Sustained ----

typedef struct load {
    double calls, total_us;
    double pause_s; // What its last burst took beside its calls.
} load;

// Keeps the device busy for about that long, from new inputs to a checked answer.
static load keep_loaded(trial *self, contender *who, double duration_s) {
    const double end_s = now_s() + duration_s;
    load made = {0};
    for (burst asked = {.renews = true}; !asked.checks && !who->settled; asked.renews = false) {
        const double start_s = now_s();
        asked.calls = calls_to_fill(self, who, SUSTAINED_BURST_S, MOST_SUSTAINED_CALLS);
        asked.checks = start_s + asked.calls * who->call_s >= end_s;
        const double burst_us = asked.calls * time_burst(self, who, asked);
        made = (load){made.calls + asked.calls, made.total_us + burst_us, now_s() - start_s - burst_us / 1e6};
    }
    return made;
}

static void sustain(trial *self, contender *who) {
    const double pause_s = keep_loaded(self, who, SETTLING_S).pause_s;
    const double sample_s = fmin(fmax(SUSTAINED_S / MAX_SAMPLES, PAUSES_IN_A_SAMPLE * pause_s),
                                 SUSTAINED_S / (FEWEST_SUSTAINED_SAMPLES + 1));
    double calls = 0;
    outcome *row = &who->outcome;
    sensors_start();
    const double start_s = now_s();
    while (!who->settled && row->sample_count < MAX_SAMPLES && now_s() - start_s < SUSTAINED_S) {
        const load made = keep_loaded(self, who, sample_s);
        add_sample(row, made.total_us / made.calls);
        calls += made.calls;
    }
    const double load_gflops = calls * problem_flops(&self->problem) / (now_s() - start_s) / 1e9;
    const sensor_summary seen = sensors_stop();

    row->clock_mhz = seen.clock_mhz;
    row->power_watts = seen.power_watts;
    // Power is drawn all the time, so it is set against the work of the whole period, pauses included.
    row->gflops_per_watt = load_gflops / seen.power_watts;
    memcpy(row->throttle_reasons, seen.throttle_reasons, sizeof row->throttle_reasons);
}

// ---- For a profiler ----

static void call_in_range(trial *self, contender *who) {
    const backend *device = self->rig->backend;
    restore_output(self);
    end_watch(self, who);
    // A profiler may replay a kernel many times, so this call has no deadline.
    self->rig->watch->suspect = who->index;
    device->begin_range(who->name);
    queue_bare_call(self, who);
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
