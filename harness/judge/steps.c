// Fits a series with constant pieces. It finds the least sum of min(z^2, cap) over the values, where z is the
// distance from the level in deviations, plus a price for each step. The cap is below that price, so a lone
// outlier cannot pay for a step, however far out it lies: that takes two values at an end of the series, and
// three where it has to step back again.
#include "steps.h"

#include "support/memory.h"
#include "support/statistics.h"

#include <math.h>
#include <string.h>

// Set on made-up series, so that one or two in a hundred that have no step are given one.
static const double least_price = 12, price_per_log_count = 3, cap_per_price = 0.8;
static const double outlier_deviations = 4.5, unconfirmed_deviations = 5.5;
static const double usual_weight = 2;              // Of the usual deviation, in differences.
static const double levels_per_deviation = 4;      // How finely levels are tried.
static const double median_per_deviation = 0.6745; // Of the absolute value of a normal variable.
enum { SHORT_SERIES = 12, FEW_JUMPS = 6 };

typedef struct fit {
    const double *values;
    size_t count;
    double deviation, price, cap;
} fit;

static double *sorted_copy(const double *values, size_t count) {
    double *copy = memcpy(allocate(count, sizeof *copy), values, count * sizeof *copy);
    sort_for_median(copy, count);
    return copy;
}

static double median_of(const double *values, size_t count) {
    const double *sorted = sorted_copy(values, count);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

// Noise shows in the differences between neighbours, of which a step spoils only one. Those far above the
// rest are jumps and are left out, unless a quarter are such: a timer's ticks, or two machines in turn, are
// noise.
static fit prepare(const double *values, size_t count, step_rules rules) {
    const size_t gaps = count - 1;
    double *sizes = allocate(gaps, sizeof *sizes);
    for (size_t i = 0; i < gaps; i++)
        sizes[i] = fabs(values[i + 1] - values[i]) / sqrt(2);
    sort_for_median(sizes, gaps);
    const double typical = gaps > 1 ? sizes[(gaps - 1) / 2] / median_per_deviation : 0;
    double largest_noise = fmax(outlier_deviations * typical, 2 * rules.usual_deviation);
    if (count >= SHORT_SERIES)
        largest_noise = fmax(largest_noise, 2 * sizes[3 * (gaps - 1) / 4]);
    size_t kept = 0;
    double squares = usual_weight * rules.usual_deviation * rules.usual_deviation;
    for (; kept < gaps && sizes[kept] <= largest_noise; kept++)
        squares += sizes[kept] * sizes[kept];

    fit made = {values, count, .price = fmax(least_price, price_per_log_count * log((double)count))};
    // A deviation from few differences may well be too small.
    made.deviation = fmax(sqrt(squares / ((double)kept + usual_weight)) * (1 + 2 / ((double)kept + 4)),
                          rules.least_deviation);
    made.cap = cap_per_price * made.price;
    // An outlier makes two jumps. Where they are common they also come in runs, so each must count for less.
    if (gaps - kept >= FEW_JUMPS)
        made.cap = fmin(made.cap, 2 * log(2 * (double)gaps / (double)(gaps - kept)));
    return made;
}

// The last term only breaks ties: an outlier beside a step goes with the nearer level.
static double loss(const fit *of, double value, double tried) {
    const double z = fabs(value - tried) / of->deviation;
    return (z * z < of->cap ? z * z : of->cap) + 1e-3 * z / (1 + z);
}

typedef struct number_list {
    double *items;
    size_t count;
} number_list;

// Levels at and between the values, but not across a gap that is too wide for one level to serve both sides.
static number_list levels_to_try(const fit *of) {
    const double *sorted = sorted_copy(of->values, of->count), spacing = of->deviation / levels_per_deviation;
    number_list tried = {0};
    APPEND(tried, sorted[0]);
    for (size_t i = 1; i < of->count;) {
        const double last = tried.items[tried.count - 1], gap = sorted[i] - last;
        if (gap < spacing)
            i++;
        else
            APPEND(tried, gap > 2 * sqrt(of->cap) * of->deviation ? sorted[i] : last + spacing);
    }
    return tried;
}

// Returns, for each value, where the last piece starts in the best fit of the series up to it.
static size_t *best_starts(const fit *of) {
    const number_list tried = levels_to_try(of);
    // For each level, the cost of the best fit that ends on it, and the start of that piece.
    double *costs = allocate(tried.count, sizeof *costs), least = 0;
    size_t *starts = allocate(tried.count, sizeof *starts), *best = allocate(of->count, sizeof *best);
    for (size_t at = 0; at < of->count; at++) {
        const double after_a_step = least + of->price;
        least = INFINITY;
        for (size_t i = 0; i < tried.count; i++) {
            if (after_a_step < costs[i]) {
                costs[i] = after_a_step;
                starts[i] = at;
            }
            costs[i] += loss(of, of->values[at], tried.items[i]);
            if (costs[i] < least) {
                least = costs[i];
                best[at] = starts[i];
            }
        }
    }
    return best;
}

// Of only two values the first is the level, and the second is then judged against it.
static level_list fitted_levels(const fit *of) {
    const size_t *best = best_starts(of);
    level_list levels = {0};
    for (size_t end = of->count; end > 0; end = best[end - 1])
        levels.count++;
    levels.items = allocate(levels.count, sizeof(level));
    size_t end = of->count;
    for (level *next = levels.items + levels.count; next-- > levels.items; end = next->first) {
        const size_t first = best[end - 1], size = of->count == 2 ? 1 : end - first;
        *next = (level){first, median_of(of->values + first, size), true};
    }
    return levels;
}

// Whether values as far from their levels as that are too common, before `end`, for one more to be news.
static bool is_habit(const fit *of, level_list levels, size_t end, double distance) {
    size_t strays = 0;
    for (size_t i = 0, piece = 0; i < end; i++) {
        piece += piece + 1 < levels.count && levels.items[piece + 1].first == i;
        strays += fabs(of->values[i] - levels.items[piece].value) > distance / 2;
    }
    return strays >= 3 && 50 * strays >= end;
}

// The newest values cannot wait for others to confirm them. Returns their level, or one that starts at zero.
static level unconfirmed_end(const fit *of, level_list levels) {
    const level *last = &levels.items[levels.count - 1];
    const double newest = of->values[of->count - 1] - last->value;
    size_t first = of->count;
    while (first > last->first + 1 && copysign(1, newest) * (of->values[first - 1] - last->value) >
                                          fmax(unconfirmed_deviations * of->deviation, fabs(newest) / 2))
        first--;
    if (first == of->count || is_habit(of, levels, first, fabs(newest)))
        return (level){0};
    return (level){first, median_of(of->values + first, of->count - first), false};
}

// In a young series, a step that the second value showed does not go away when a third agrees with it.
static bool steps_after_first(const fit *of, double first_level) {
    if (of->count < 3 || of->count >= SHORT_SERIES)
        return false;
    const double next_two = median_of(of->values + 1, 2);
    return fabs(next_two - first_level) < 2 * of->deviation &&
           fabs(of->values[0] - first_level) > unconfirmed_deviations * of->deviation;
}

static void add_level(level_list *to, level next, double least_step) {
    if (!to->count || fabs(next.value - to->items[to->count - 1].value) >= least_step)
        APPEND(*to, next);
}

level_list find_levels(const double *values, size_t count, step_rules rules) {
    level_list levels = {0};
    if (count == 1)
        APPEND(levels, (level){0, values[0], true});
    if (count < 2)
        return levels;
    const fit made = prepare(values, count, rules);
    const level_list fitted = fitted_levels(&made);
    if (steps_after_first(&made, fitted.items[0].value)) {
        APPEND(levels, (level){0, values[0], true});
        add_level(&levels, (level){1, fitted.items[0].value, false}, rules.least_step);
    }
    FOR_EACH_ITEM (const level, next, fitted)
        add_level(&levels, *next, rules.least_step);
    const level end = unconfirmed_end(&made, fitted);
    if (end.first)
        add_level(&levels, end, rules.least_step);
    return levels;
}
