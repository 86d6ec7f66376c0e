// An axis: from values to pixels, with round numbers for ticks.
#include "scale.h"

#include <math.h>

enum { LINEAR_INTERVALS = 6, PIXELS_PER_CLOSE_INTERVAL = 14 };

// The share of a logarithmic axis that is left free at each end.
static const double log_margin = 0.04;

static double round_step(double rough) {
    const double unit = pow(10, floor(log10(rough)));
    return rough <= unit ? unit : rough <= 2 * unit ? 2 * unit : rough <= 5 * unit ? 5 * unit : 10 * unit;
}

static void set_linear_ticks(scale *axis, double most) {
    const double step = round_step(most / LINEAR_INTERVALS);
    do {
        axis->high = axis->ticks[axis->tick_count] = (double)axis->tick_count * step;
        axis->tick_count++;
    } while (axis->high < most && axis->tick_count < MOST_TICKS);
}

static void add_tick(scale *axis, double value) {
    if (value >= axis->low && value <= axis->high && axis->tick_count < MOST_TICKS)
        axis->ticks[axis->tick_count++] = value;
}

static void set_log_ticks(scale *axis, double least, double most) {
    double base = axis->log_base, first = log(least) / log(base), last = log(most) / log(base);
    double margin = fmax(log_margin * (last - first), (1 - (last - first)) / 2);
    axis->low = pow(base, first - margin);
    axis->high = pow(base, last + margin);
    int stride = (int)((last - first) / (MOST_TICKS - 2)) + 1;
    for (int power = (int)floor(first - margin); power <= last + margin; power += stride) {
        add_tick(axis, pow(base, power));
        if (base == 10 && last - first < 2.5) {
            add_tick(axis, 2 * pow(base, power));
            add_tick(axis, 5 * pow(base, power));
        }
    }
}

scale make_scale(double log_base, double least, double most, double low_px, double high_px) {
    scale axis = {.log_base = log_base, .low_px = low_px, .high_px = high_px};
    if (log_base)
        set_log_ticks(&axis, least, most);
    else
        set_linear_ticks(&axis, most);
    return axis;
}

scale make_close_scale(double least, double most, double low_px, double high_px) {
    scale axis = {.low = least, .high = most, .low_px = low_px, .high_px = high_px};
    const double step = round_step((most - least) * PIXELS_PER_CLOSE_INTERVAL / fabs(high_px - low_px));
    for (int i = 0; i < MOST_TICKS; i++)
        add_tick(&axis, (ceil(least / step) + i) * step);
    return axis;
}

double to_pixels(const scale *along, double value) {
    double share = along->log_base ? log(value / along->low) / log(along->high / along->low)
                                   : (value - along->low) / (along->high - along->low);
    return along->low_px + share * (along->high_px - along->low_px);
}
