// What the runner's tests share: cases built in a line, and runs that fail the test if the runner itself
// fails.
#pragma once

#include "pattern.h"
#include "runner/runner.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// The device that this run of the tests is about.
extern device_selector tested_device;

// Checks, but does not time.
run_settings test_settings(void);
runner *open_runner(run_settings settings);

test_case gemm_case(int64_t m, int64_t n, int64_t k);
test_case trsm_case(int64_t m, int64_t n);
// Sets the leading dimensions and strides, which must follow any change of transpose, side, layout or batch.
void pad_case(test_case *test, int64_t padding);

outcome run_one(runner *on, const tilemark_variant *variant, test_case test);

// The peer of the tested device.
const tilemark_variant *peer_for(tilemark_op op);

// A row for the host, of FP32 and with the given `run`.
tilemark_variant host_row(tilemark_op op, const char *(*run)(const tilemark_call *, tilemark_choice *));
// Computes the right answer with OpenBLAS.
const char *run_rightly(const tilemark_call *call, tilemark_choice *choice);

void assert_outcome(const outcome *found, row_status status, const char *part_of_reason);
void assert_runs_as(runner *on, const tilemark_variant *variant, test_case test, row_status status,
                    const char *part_of_reason);

int run_audition_tests(void);
int run_cause_tests(void);
int run_fault_tests(void);
int run_figure_tests(void);
int run_host_time_tests(void);
int run_later_call_tests(void);
int run_plugin_tests(void);
int run_property_tests(void);
int run_screen_tests(void);
int run_timing_tests(void);
