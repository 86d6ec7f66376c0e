// Finds the ratios that lie near their limits, and pools one new match for each rotation of the builds.
#include "rematch.h"

#include "trial/match.h"

#include <math.h>

// How far a position may move a time: by this share, and this much more.
static const double POSITION_SHARE = 0.005, POSITION_US = 0.3;

// A job's builds of one variant, by their places in it. The first is the reference.
typedef struct builds {
    size_t *places;
    size_t count;
} builds;

static bool has_ratio(const outcome *row) { return row->status == ROW_PASS && row->pairs > 0; }

static bool is_close_call(const outcome *row, double limit) {
    return fabs(row->time_ratio - 1 - limit) < POSITION_SHARE + POSITION_US / row->time_us;
}

// `found` is in the order of `of`.
static exit_code play_rotation(runner *device, const job *work, builds of, size_t shift, outcome *found,
                               error *err) {
    const tilemark_variant *variants[of.count];
    pairing pairings[of.count];
    outcome rotated[of.count];
    for (size_t i = 0; i < of.count; i++) {
        const size_t position = (i + shift) % of.count;
        variants[position] = work->variants[of.places[i]];
        pairings[position] = (pairing){i > 0, (int)shift, work->pairings[of.places[i]].limit};
    }
    runner_end_worker(device);
    TRY(runner_run(device, &(job){work->test, variants, of.count, pairings}, rotated, err));
    for (size_t i = 0; i < of.count; i++)
        found[i] = rotated[(i + shift) % of.count];
    return EXIT_PASSED;
}

// Returns whether every build has its figure. A failure counts whenever it happens.
static bool take_failures(builds of, const outcome *found, outcome *outcomes) {
    bool is_whole = true;
    for (size_t i = 0; i < of.count; i++) {
        if (found[i].status != ROW_PASS && found[i].status != ROW_SKIPPED)
            outcomes[of.places[i]] = found[i];
        is_whole = is_whole && (i == 0 || has_ratio(&found[i]));
    }
    return is_whole;
}

static exit_code rematch(runner *device, const job *work, builds of, outcome *outcomes, error *err) {
    ratio_estimate estimates[of.count][of.count];
    double pairs[of.count];
    outcome found[of.count];
    for (size_t shift = 0; shift < of.count; shift++) {
        TRY(play_rotation(device, work, of, shift, found, err));
        if (!take_failures(of, found, outcomes))
            return EXIT_PASSED;
        for (size_t i = 1; i < of.count; i++) {
            estimates[i][shift] =
                (ratio_estimate){found[i].time_ratio, found[i].time_ratio_low, found[i].time_ratio_high};
            pairs[i] = found[i].pairs + (shift ? pairs[i] : 0);
        }
    }
    for (size_t i = 1; i < of.count; i++) {
        const ratio_estimate pooled = pool_estimates(estimates[i], of.count);
        outcome *row = &outcomes[of.places[i]];
        row->time_ratio = pooled.ratio;
        row->time_ratio_low = pooled.low;
        row->time_ratio_high = pooled.high;
        row->pairs = pairs[i];
    }
    return EXIT_PASSED;
}

exit_code rematch_close_calls(runner *device, const job *work, outcome *outcomes, error *err) {
    for (size_t reference = 0; work->pairings && reference < work->variant_count; reference++) {
        size_t places[work->variant_count];
        builds of = {places, 0};
        places[of.count++] = reference;
        bool is_close = false;
        for (size_t i = 0; i < work->variant_count; i++) {
            const pairing *own = &work->pairings[i];
            if (own->is_judged && (size_t)own->reference == reference && has_ratio(&outcomes[i])) {
                places[of.count++] = i;
                is_close = is_close || is_close_call(&outcomes[i], own->limit);
            }
        }
        if (is_close && outcomes[reference].status == ROW_PASS)
            TRY(rematch(device, work, of, outcomes, err));
    }
    return EXIT_PASSED;
}
