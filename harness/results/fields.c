// The table of a row's measured fields.
#include "fields.h"

#include "support/memory.h"

#include <math.h>

#define NUMBER(member) offsetof(result_row, member), 0
#define TEXT(member) offsetof(result_row, member), sizeof((result_row *)0)->member

// A new field goes at the end, so that CSV's columns keep their places.
const row_field row_fields[] = {
    {"kernel", TEXT(outcome.choice.kernel)},
    {"reason", TEXT(outcome.reason)},
    {"check", TEXT(outcome.check)},
    {"error_ratio", NUMBER(outcome.error_ratio)},
    {"error_limit", NUMBER(outcome.error_limit)},
    {"relative_error", NUMBER(outcome.relative_error)},
    {"time_us", NUMBER(outcome.time_us)},
    {"noise", NUMBER(outcome.noise)},
    {"gflops", NUMBER(outcome.gflops)},
    {"speedup", NUMBER(speedup)},
    {"percent_of_peak", NUMBER(outcome.percent_of_peak)},
    {"clock_mhz", NUMBER(outcome.clock_mhz)},
    {"power_watts", NUMBER(outcome.power_watts)},
    {"gflops_per_watt", NUMBER(outcome.gflops_per_watt)},
    {"throttle_reasons", TEXT(outcome.throttle_reasons)},
    {"host_us", NUMBER(outcome.host_us)},
    {"loop_speedup", NUMBER(loop_speedup)},
    {"percent_of_bound", NUMBER(outcome.percent_of_bound)},
    {"inputs_key", TEXT(outcome.inputs_key)},
    {"cause", TEXT(outcome.cause)},
    {"time_ratio", NUMBER(outcome.time_ratio)},
    {"time_ratio_low", NUMBER(outcome.time_ratio_low)},
    {"time_ratio_high", NUMBER(outcome.time_ratio_high)},
    {"pairs", NUMBER(outcome.pairs)},
};
const size_t row_field_count = COUNT_OF(row_fields);

const char *const status_names[] = {
    [ROW_PASS] = "pass",       [ROW_WRONG] = "wrong",     [ROW_CRASHED] = "crashed",
    [ROW_TIMEOUT] = "timeout", [ROW_SKIPPED] = "skipped",
};

result_row blank_row(const test_case *test, const char *variant) {
    result_row row = {.test = test, .variant = variant, .outcome.status = ROW_SKIPPED};
    for (size_t i = 0; i < row_field_count; i++)
        if (!row_fields[i].text_size)
            *(double *)((char *)&row + row_fields[i].offset) = NAN;
    return row;
}
