// Finds the ratios that lie near their limits, and pools one new match for each rotation of the builds.
#include "rematch.h"

#include "notice.h"
#include "progress.h"
#include "support/memory.h"
#include "trial/match.h"

#include <math.h>

// How far a position may move a time: by this share, and this much more.
static const double POSITION_SHARE = 0.02, POSITION_US = 0.3;

// A rotation cannot tell which side of the limit the pool will fall on, so it aims for a width. The pooled
// interval reaches this share of the limit to each side, within bounds.
static const double MARGIN_OF_LIMIT = 0.7, LEAST_MARGIN = 0.001, MOST_MARGIN = 0.007;

static double position_effect(const outcome *row) { return POSITION_SHARE + POSITION_US / row->time_us; }

static bool has_ratio(const outcome *row) { return row->status == ROW_PASS && row->pairs > 0; }

void note_close_calls(const job *work, result_row *rows, close_call_list *into) {
    for (size_t reference = 0; work->pairings && reference < work->variant_count; reference++) {
        close_call call = {.test = work->test};
        APPEND(call.builds, (struct contestant){work->variants[reference], 0, &rows[reference].outcome});
        bool is_close = false;
        for (size_t i = 0; i < work->variant_count; i++) {
            const pairing *own = &work->pairings[i];
            outcome *row = &rows[i].outcome;
            if (!own->is_judged || (size_t)own->reference != reference || !has_ratio(row))
                continue;
            APPEND(call.builds, (struct contestant){work->variants[i], own->limit, row});
            is_close |= fabs(row->time_ratio - 1 - own->limit) < position_effect(row);
        }
        if (is_close && rows[reference].outcome.status == ROW_PASS)
            APPEND(*into, call);
    }
}

// A close call's matches so far.
typedef struct tally {
    ratio_estimate *estimates; // By build, then by rotation.
    double *pairs;
    bool is_abandoned; // A build had no figure in some rotation, so the first ratios stand.
    bool has_failed;
} tally;

static exit_code play_rotation(runner *device, const close_call *call, size_t shift, tally *kept,
                               error *err) {
    const size_t count = call->builds.count;
    const tilemark_variant *variants[count];
    pairing pairings[count];
    outcome found[count];
    for (size_t i = 0; i < count; i++) {
        const struct contestant *build = &call->builds.items[i];
        const double margin = fmin(fmax(MARGIN_OF_LIMIT * build->limit, LEAST_MARGIN), MOST_MARGIN);
        variants[(i + shift) % count] = build->variant;
        pairings[(i + shift) % count] =
            (pairing){i > 0, (int)shift, build->limit, margin * sqrt((double)count)};
    }
    TRY(runner_run(device, &(job){call->test, variants, count, pairings}, found, err));
    for (size_t i = 0; i < count; i++) {
        const outcome *own = &found[(i + shift) % count];
        if (own->status != ROW_PASS && own->status != ROW_SKIPPED) {
            *call->builds.items[i].standing = *own;
            kept->has_failed = true;
        }
        kept->is_abandoned |= i > 0 && !has_ratio(own);
        kept->estimates[i * count + shift] =
            (ratio_estimate){own->time_ratio, own->time_ratio_low, own->time_ratio_high};
        kept->pairs[i] += own->pairs;
    }
    return EXIT_PASSED;
}

// Rotations that lie further apart than positions explain were disturbed, and any of them may be the true
// one.
static ratio_estimate pool_rotations(const ratio_estimate *each, size_t count, double effect) {
    ratio_estimate pooled = pool_estimates(each, count), least = *each, most = *each;
    for (size_t i = 1; i < count; i++) {
        least = each[i].ratio < least.ratio ? each[i] : least;
        most = each[i].ratio > most.ratio ? each[i] : most;
    }
    if (most.low > least.high * (1 + 2 * effect)) {
        pooled.low = least.low;
        pooled.high = most.high;
    }
    return pooled;
}

static void replace_ratios(const close_call *call, const tally *kept) {
    const size_t count = call->builds.count;
    for (size_t i = 1; i < count; i++) {
        outcome *row = call->builds.items[i].standing;
        const ratio_estimate pooled =
            pool_rotations(kept->estimates + i * count, count, position_effect(row));
        row->time_ratio = pooled.ratio;
        row->time_ratio_low = pooled.low;
        row->time_ratio_high = pooled.high;
        row->pairs = kept->pairs[i];
    }
}

static void say_abandoned(const close_call *call, const char *ending) {
    progress_clear();
    notice(format("when %s was timed again, a build %s", call->test->id, ending));
}

exit_code rematch(runner *device, close_call_list calls, error *err) {
    tally *tallies = allocate(calls.count, sizeof *tallies);
    size_t rotations = 0, matches = 0;
    for (size_t i = 0; i < calls.count; i++) {
        const size_t count = calls.items[i].builds.count;
        tallies[i] = (tally){.estimates = allocate(count * count, sizeof(ratio_estimate)),
                             .pairs = allocate(count, sizeof(double))};
        rotations = count > rotations ? count : rotations;
        matches += count;
    }
    progress line = progress_start(matches, (double)matches);
    for (size_t shift = 0; shift < rotations; shift++) {
        runner_end_worker(device);
        for (size_t i = 0; i < calls.count; i++) {
            if (shift >= calls.items[i].builds.count)
                continue;
            progress_show(&line, calls.items[i].test->id);
            if (!tallies[i].is_abandoned)
                TRY(play_rotation(device, &calls.items[i], shift, &tallies[i], err));
            // The run has failed, and should be saved as such before anything can stop it.
            if (tallies[i].has_failed) {
                say_abandoned(&calls.items[i], "failed, so every case keeps its first ratio");
                return EXIT_PASSED;
            }
            progress_advance(&line, 1);
        }
    }
    for (size_t i = 0; i < calls.count; i++)
        if (tallies[i].is_abandoned)
            say_abandoned(&calls.items[i], "was skipped, so that case keeps its first ratio");
        else
            replace_ratios(&calls.items[i], &tallies[i]);
    return EXIT_PASSED;
}
