// The order of turns, the estimate of a ratio, and the rule for stopping.
#include "match.h"

#include "random.h"
#include "support/statistics.h"

#include <math.h>
#include <string.h>

// Each look at the interval is a chance to stop on a fluke, so there are few: at these numbers of blocks, and
// when the time is up. A normal deviate is beyond 4 once in 15,800 times, and so at any of 12 looks less than
// once in 1000. Before 16 blocks, times with two modes too often seem to have only one.
static const int LOOKS[] = {16, 24, 32, 48, 64, 96, 128, 192, 256, 384, MOST_BLOCKS};
static const double NORMAL_QUANTILE = 4;

static const double BUDGET_FOR_EACH_BUILD_S = 2;

// At each end. A trimmed mean ignores stray samples as a median does, and unlike a median it can fall between
// two ticks of the timer.
static const double TRIMMED_SHARE = 0.2;

// ---- The estimate ----

// Student's t with the same tails. From 3 degrees of freedom on, this is within a few percent above it.
static double student_quantile(int freedom) {
    const double shrink = (freedom - 1.5) / ((freedom - 1) * (freedom - 1));
    return sqrt(freedom * expm1(NORMAL_QUANTILE * NORMAL_QUANTILE * shrink));
}

// So that a saved result holds the very figures that were judged.
static double as_saved(double log_ratio) { return round(1e6 * exp(log_ratio)) / 1e6; }

// The trimmed mean of the blocks, with Tukey and McLaughlin's interval from their winsorised variance.
static ratio_estimate estimate_ratio(const rival *of, double tick_share) {
    const int count = of->block_count, cut = (int)(TRIMMED_SHARE * count), kept = count - 2 * cut;
    double values[MOST_BLOCKS], centre = 0, winsorised_mean = 0, squares = 0;
    memcpy(values, of->log_ratios, sizeof values);
    sort_for_median(values, (size_t)count);
    for (int i = cut; i < count - cut; i++)
        centre += values[i] / kept;
    for (int i = 0; i < count; i++) {
        values[i] = fmin(fmax(values[i], values[cut]), values[count - cut - 1]);
        winsorised_mean += values[i] / count;
    }
    for (int i = 0; i < count; i++)
        squares += (values[i] - winsorised_mean) * (values[i] - winsorised_mean);
    // Times that mostly fall on one tick agree better than they are known.
    const double margin = student_quantile(kept - 1) * sqrt(squares / (kept * (kept - 1))) + tick_share / 2;
    return (ratio_estimate){as_saved(centre), as_saved(centre - margin), as_saved(centre + margin)};
}

ratio_estimate pool_estimates(const ratio_estimate *parts, size_t count) {
    double centre = 0, margin = 0;
    for (const ratio_estimate *part = parts; part < parts + count; part++) {
        centre += log(part->ratio) / (double)count;
        margin = hypot(margin, log(part->high / part->ratio) / (double)count);
    }
    return (ratio_estimate){as_saved(centre), as_saved(centre - margin), as_saved(centre + margin)};
}

// ---- Stopping ----

static bool is_a_look(int block_count) {
    for (size_t i = 0; i < sizeof LOOKS / sizeof *LOOKS; i++)
        if (LOOKS[i] == block_count)
            return true;
    return false;
}

static void review(const match *self, rival *next, double spent_s) {
    const bool is_last =
        next->block_count == MOST_BLOCKS ||
        (next->block_count >= FEWEST_BLOCKS && spent_s >= BUDGET_FOR_EACH_BUILD_S * (double)self->count);
    if (!is_last && !is_a_look(next->block_count))
        return;
    next->estimate = estimate_ratio(next, self->tick_us / exp(self->rivals->block_log_us / TURNS_IN_A_BLOCK));
    const ratio_estimate *found = &next->estimate;
    next->is_done =
        is_last || (next->margin > 0 ? found->high <= found->ratio * (1 + next->margin)
                                     : found->low > 1 + next->limit || found->high <= 1 + next->limit);
}

bool match_is_open(const match *self) {
    for (size_t i = 1; i < self->count; i++)
        if (!self->rivals[i].is_done)
            return !self->rivals->is_done;
    return false;
}

// ---- Turns ----

static void shuffle(match *self, size_t *order) {
    for (size_t i = 0; i < self->count; i++) {
        self->key = random_bits(self->key, 0);
        const size_t other = (size_t)(random_fraction(self->key) * (double)(i + 1));
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

static void take_turn(const match *self, size_t index) {
    rival *next = &self->rivals[index];
    if (next->is_done)
        return;
    next->block_log_us += log(self->sample_us(self->context, index));
    next->is_done = isnan(next->block_log_us);
}

void play_block(match *self, double spent_s) {
    size_t order[self->count];
    shuffle(self, order);
    for (size_t i = 0; i < self->count; i++)
        self->rivals[i].block_log_us = 0;
    for (size_t i = 0; i < self->count; i++)
        take_turn(self, order[i]);
    for (size_t i = self->count; i-- > 0;)
        take_turn(self, order[i]);

    const rival *reference = self->rivals;
    for (rival *next = self->rivals + 1; next < self->rivals + self->count && !reference->is_done; next++)
        if (!next->is_done) {
            next->log_ratios[next->block_count++] =
                (next->block_log_us - reference->block_log_us) / TURNS_IN_A_BLOCK;
            review(self, next, spent_s);
        }
}
