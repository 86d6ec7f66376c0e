// Robust statistics of timing samples, and the rule for stopping.
#include "samples.h"

#include "support/statistics.h"

#include <math.h>
#include <string.h>

// For normal samples: the standard deviation over the median absolute deviation, and the median's standard
// error over the mean's.
static const double DEVIATION_PER_MAD = 1.4826, MEDIAN_INEFFICIENCY = 1.2533;

// The median is known well enough when its standard error is below either of these. The same case moves by
// more from one start of a machine to the next, and CUDA's events tick in steps of 0.032 us.
static const double TARGET_SHARE = 0.0025, TARGET_US = 0.05;
enum { FEWEST_FOR_TARGET = 11 };

// Time budgets: the slower a variant, the fewer samples it is held to.
static const struct {
    int samples;
    double spent_s;
} budgets[] = {{7, 0.15}, {3, 1}, {1, 5}, {MAX_SAMPLES, 0}};

void add_sample(outcome *to, double sample_us) {
    // Whole nanoseconds are finer than any clock here, and print without stray digits.
    to->samples_us[to->sample_count++] = fmax(1, round(1e3 * sample_us)) / 1e3;
    const size_t count = (size_t)to->sample_count;
    double values[MAX_SAMPLES];
    memcpy(values, to->samples_us, sizeof values);
    to->time_us = sort_for_median(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - to->time_us);
    to->noise = count > 1 ? DEVIATION_PER_MAD * sort_for_median(values, count) / to->time_us : NAN;
}

bool has_enough_samples(const outcome *row, double spent_s) {
    for (size_t i = 0; i < sizeof budgets / sizeof *budgets; i++)
        if (row->sample_count >= budgets[i].samples && spent_s >= budgets[i].spent_s)
            return true;
    if (row->sample_count < FEWEST_FOR_TARGET)
        return false;
    const double uncertainty = MEDIAN_INEFFICIENCY * row->noise / sqrt(row->sample_count);
    return uncertainty <= TARGET_SHARE || uncertainty * row->time_us <= TARGET_US;
}
