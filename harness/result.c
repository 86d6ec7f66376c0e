// The starting point of every outcome.
#include "result.h"

#include <math.h>

outcome blank_outcome(row_status status) {
    outcome blank = {.status = status};
    blank.error_ratio = blank.error_limit = blank.relative_error = NAN;
    blank.time_us = blank.host_us = blank.noise = blank.gflops = blank.percent_of_peak =
        blank.percent_of_bound = NAN;
    blank.clock_mhz = blank.power_watts = blank.gflops_per_watt = NAN;
    return blank;
}
