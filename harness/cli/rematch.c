// Finds the ratios that lie near their limits, and pools one new match for each rotation of the builds.
#include "rematch.h"

#include "progress.h"
#include "support/memory.h"
#include "trial/match.h"

#include <math.h>

// How far a position may move a time: by this share, and this much more.
static const double POSITION_SHARE = 0.02, POSITION_US = 0.3;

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
            is_close |= fabs(row->time_ratio - 1 - own->limit) < POSITION_SHARE + POSITION_US / row->time_us;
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
} tally;

static exit_code play_rotation(runner *device, const close_call *call, size_t shift, tally *kept,
                               error *err) {
    const size_t count = call->builds.count;
    const tilemark_variant *variants[count];
    pairing pairings[count];
    outcome found[count];
    for (size_t i = 0; i < count; i++) {
        variants[(i + shift) % count] = call->builds.items[i].variant;
        pairings[(i + shift) % count] = (pairing){i > 0, (int)shift, call->builds.items[i].limit};
    }
    TRY(runner_run(device, &(job){call->test, variants, count, pairings}, found, err));
    for (size_t i = 0; i < count; i++) {
        const outcome *own = &found[(i + shift) % count];
        if (own->status != ROW_PASS && own->status != ROW_SKIPPED)
            *call->builds.items[i].standing = *own;
        kept->is_abandoned |= i > 0 && !has_ratio(own);
        kept->estimates[i * count + shift] =
            (ratio_estimate){own->time_ratio, own->time_ratio_low, own->time_ratio_high};
        kept->pairs[i] += own->pairs;
    }
    return EXIT_PASSED;
}

static void replace_ratios(const close_call *call, const tally *kept) {
    const size_t count = call->builds.count;
    for (size_t i = 1; i < count && !kept->is_abandoned; i++) {
        const ratio_estimate pooled = pool_estimates(kept->estimates + i * count, count);
        outcome *row = call->builds.items[i].standing;
        row->time_ratio = pooled.ratio;
        row->time_ratio_low = pooled.low;
        row->time_ratio_high = pooled.high;
        row->pairs = kept->pairs[i];
    }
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
            progress_advance(&line, 1);
        }
    }
    for (size_t i = 0; i < calls.count; i++)
        replace_ratios(&calls.items[i], &tallies[i]);
    return EXIT_PASSED;
}
