// Questions about a result that tables, the gate and reports all ask.
#pragma once

#include "result.h"
#include "support/lookup.h"

// Visits each row of a result.
#define FOR_EACH_ROW(row, from)                                                                              \
    for (result_row * (row) = (from)->rows; (row) && (row) < (from)->rows + (from)->row_count; (row)++)

bool row_timed(const result_row *row);
// Whether it was timed against a namesake, and so has a `time_ratio`.
bool row_paired(const result_row *row);
// Of such a row: "+2.03% in time against old:auto (+1.61% to +2.44%, from 48 pairs)".
const char *describe_ratio(const result_row *row, const char *namesake);
// A ratio as "+2.03%", or "" for NaN.
const char *as_change(double ratio);
// Whether a loop of its calls would wait for the host, not for the device.
bool row_host_bound(const result_row *row);
// The time of one call in such a loop, or NaN.
double row_loop_us(const result_row *row);
// Of two timed rows of a case. `other` may be NULL, and a tie goes to it.
bool is_faster(const result_row *row, const result_row *other);
// Wrong, crashed or timed out.
bool row_failed(const result_row *row);

const char *device_name(const result *from);
bool ran_on_host(const result *from);
// The NAME that --against was given, or NULL.
const char *reference_build(const result *from);

// "gemm f32".
const char *family_of(const test_case *test);

// The place of the case's operation and precision in tables, from 0 to family_count() - 1.
int family_rank(const test_case *test);
int family_count(void);

// What joins rows across results: the case and the variant.
const char *row_key(const char *case_id, const char *variant);
// From row_key to result_row.
lookup index_rows(const result *from);

// Gives each of one case's rows its speed-ups over the peer among them.
void set_speedups(result_row *rows, size_t count);

// A command line that runs that row again, as it ran.
const char *repeat_command(const result *from, const result_row *row);

// The keys whose values differ, each as "key: a, b".
string_list differences(const cJSON *a, const cJSON *b);

// The differences of device, method and commit that keep rows of the two out of one file.
string_list mixing_objections(const result *a, const result *b);
