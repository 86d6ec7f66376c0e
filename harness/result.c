// The starting point of every outcome, its reason, and a row's own name.
#include "result.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

outcome blank_outcome(row_status status) {
    outcome blank = {.status = status};
    blank.error_ratio = blank.error_limit = blank.relative_error = NAN;
    blank.time_us = blank.host_us = blank.noise = blank.gflops = blank.percent_of_peak =
        blank.percent_of_bound = NAN;
    blank.clock_mhz = blank.power_watts = blank.gflops_per_watt = NAN;
    blank.time_ratio = blank.time_ratio_low = blank.time_ratio_high = blank.pairs = NAN;
    return blank;
}

void set_reason(outcome *of, const char *reason, ...) {
    va_list arguments;
    va_start(arguments, reason);
    vsnprintf(of->reason, sizeof of->reason, reason, arguments);
    va_end(arguments);
}

const char *row_own_name(const result_row *row) {
    return row->build ? row->variant + strlen(row->build) + strlen(":") : row->variant;
}
