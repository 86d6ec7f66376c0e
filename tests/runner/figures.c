// The arithmetic behind a row's figures: medians, noise, when to stop, peaks and rates.
#include "support.h"

#include "device/architecture.h"
#include "runner/duration.h"
#include "trial/rates.h"
#include "trial/samples.h"

#include <math.h>
#include <string.h>

static bool is_near(double value, double expected) { return fabs(value / expected - 1) < 0.01; }

static void one_stray_sample_moves_neither_the_median_nor_the_noise(void **state) {
    (void)state;
    outcome row = blank_outcome(ROW_PASS);
    const double samples_us[] = {101, 5000, 99, 100, 98};
    for (int i = 0; i < 5; i++)
        add_sample(&row, samples_us[i]);
    assert_true(row.time_us == 100 && is_near(row.noise, 0.014826));
    assert_memory_equal(row.samples_us, samples_us, sizeof samples_us);
}

// The number of samples taken of a call that costs `call_us`, give or take `spread`.
static int samples_taken(double call_us, double spread) {
    outcome row = blank_outcome(ROW_PASS);
    while (!has_enough_samples(&row, row.sample_count * call_us / 1e6))
        add_sample(&row, call_us * (1 + spread * (row.sample_count % 3 - 1)));
    return row.sample_count;
}

static void sampling_stops_on_the_noise_target_or_the_time_budget(void **state) {
    (void)state;
    assert_int_equal(samples_taken(100, 0.001), 11);
    assert_int_equal(samples_taken(100, 0.2), MAX_SAMPLES);
    assert_int_equal(samples_taken(1e5, 0.2), 7);
    assert_int_equal(samples_taken(1e6, 0.2), 3);
    assert_int_equal(samples_taken(1e7, 0.2), 1);
}

static device_facts gpu(int architecture, int multiprocessors, double clock_mhz) {
    return (device_facts){.device = {TILEMARK_CUDA, architecture, multiprocessors, 0, 0},
                          .clock_mhz = clock_mhz};
}

static void peaks_agree_with_the_data_sheets(void **state) {
    (void)state;
    const device_facts t4 = gpu(75, 40, 1590), a100 = gpu(80, 108, 1410), h100 = gpu(90, 132, 1980);
    assert_true(is_near(peak_gflops(&t4, TILEMARK_UNIT_CORES, TILEMARK_F32), 8100));
    assert_true(is_near(peak_gflops(&t4, TILEMARK_UNIT_TENSOR_F16, TILEMARK_F32), 65000));
    assert_true(is_near(peak_gflops(&a100, TILEMARK_UNIT_CORES, TILEMARK_F64), 9700));
    assert_true(is_near(peak_gflops(&a100, TILEMARK_UNIT_TENSOR_TF32, TILEMARK_TF32), 156000));
    assert_true(is_near(peak_gflops(&h100, TILEMARK_UNIT_CORES, TILEMARK_F32), 67000));
    assert_true(is_near(peak_gflops(&h100, TILEMARK_UNIT_TENSOR_F64, TILEMARK_F64), 67000));

    const device_facts rtx4090 = {
        .device = gpu(89, 128, 0).device, .name = "NVIDIA GeForce RTX 4090", .clock_mhz = 2520};
    assert_true(is_near(peak_gflops(&rtx4090, TILEMARK_UNIT_TENSOR_F16, TILEMARK_F16), 165200));
    const device_facts l40 = {.device = gpu(89, 142, 0).device, .name = "NVIDIA L40", .clock_mhz = 2490};
    const device_facts l40s = {.device = l40.device, .name = "NVIDIA L40S", .clock_mhz = 2520};
    assert_true(is_near(peak_gflops(&l40, TILEMARK_UNIT_TENSOR_F16, TILEMARK_F16), 181050));
    assert_true(is_near(peak_gflops(&l40s, TILEMARK_UNIT_TENSOR_TF32, TILEMARK_TF32), 183000));

    assert_true(is_near(peak_gflops(&t4, TILEMARK_UNIT_TENSOR_I8, TILEMARK_I8), 130000));
    assert_true(is_near(peak_gflops(&a100, TILEMARK_UNIT_TENSOR_I8, TILEMARK_I8), 624000));
    assert_true(is_near(peak_gflops(&l40s, TILEMARK_UNIT_TENSOR_F8, TILEMARK_E4M3), 733000));
    assert_true(is_near(peak_gflops(&rtx4090, TILEMARK_UNIT_TENSOR_F8, TILEMARK_E4M3), 330300));
    assert_true(is_near(peak_gflops(&rtx4090, TILEMARK_UNIT_TENSOR_I8, TILEMARK_I8), 660600));
    assert_true(isnan(peak_gflops(&a100, TILEMARK_UNIT_TENSOR_F8, TILEMARK_E4M3)));
    assert_true(ceiling_gflops(&h100, TILEMARK_E5M2) == 2 * ceiling_gflops(&h100, TILEMARK_BF16));
}

static void an_unknown_gpu_or_unit_has_no_peak(void **state) {
    (void)state;
    const device_facts future = gpu(130, 200, 2000), t4 = gpu(75, 40, 1590);
    assert_true(isnan(peak_gflops(&future, TILEMARK_UNIT_CORES, TILEMARK_F32)) &&
                isnan(ceiling_gflops(&future, TILEMARK_F32)));
    assert_true(isnan(peak_gflops(&t4, TILEMARK_UNIT_TENSOR_TF32, TILEMARK_TF32)));
    assert_true(isnan(peak_gflops(&t4, TILEMARK_UNIT_UNKNOWN, TILEMARK_F32)));

    const device_facts h20 = {.device = gpu(90, 78, 0).device, .name = "NVIDIA H20", .clock_mhz = 1980};
    const device_facts h200 = {.device = h20.device, .name = "NVIDIA H200", .clock_mhz = 1980};
    assert_true(isnan(peak_gflops(&h20, TILEMARK_UNIT_TENSOR_F16, TILEMARK_F32)));
    assert_true(peak_gflops(&h200, TILEMARK_UNIT_TENSOR_F16, TILEMARK_F32) > 0);
}

static void the_share_of_peak_counts_the_products_that_a_kernel_really_forms(void **state) {
    (void)state;
    const device_facts a100 = gpu(80, 108, 1410);
    const test_case test = gemm_case(1000, 1000, 26000);
    outcome row = blank_outcome(ROW_PASS);
    row.time_us = 1000;
    row.choice.arithmetic = (tilemark_arithmetic){TILEMARK_UNIT_TENSOR_F16, 3};
    assert_true(rate_outcome(&row, &test.problem, &a100, true, &(error){0}));
    assert_true(row.gflops == 52000 && is_near(row.percent_of_peak, 50));
}

static void a_rate_above_the_fastest_unit_is_refused_unless_there_is_nothing_to_compute(void **state) {
    (void)state;
    const device_facts a100 = gpu(80, 108, 1410);
    // A card may boost to 118% of the clock that it reports.
    test_case test = gemm_case(1000, 1000, 184000);
    outcome row = blank_outcome(ROW_PASS);
    row.time_us = 1000;
    assert_true(rate_outcome(&row, &test.problem, &a100, true, &(error){0}));
    row.time_us = 800;
    assert_false(rate_outcome(&row, &test.problem, &a100, true, &(error){0}));
    test.problem.alpha.real = 0;
    assert_true(rate_outcome(&row, &test.problem, &a100, true, &(error){0}));
}

static device_facts h100_with_memory(void) {
    device_facts h100 = gpu(90, 132, 1980);
    h100.memory_clock_mhz = 2619, h100.memory_bus_bits = 5120, h100.device.l2_bytes = 50 << 20;
    return h100;
}

static double percent_of_bound(test_case test, double time_us) {
    const device_facts h100 = h100_with_memory();
    outcome row = blank_outcome(ROW_PASS);
    row.time_us = time_us;
    assert_true(rate_outcome(&row, &test.problem, &h100, true, &(error){0}));
    return row.percent_of_bound;
}

// The H100 has 3352 GB/s and 66908 GFLOPS.
static void the_bound_is_that_of_the_memory_or_of_the_arithmetic(void **state) {
    (void)state;
    assert_true(is_near(percent_of_bound(gemm_case(4096, 1, 4096), 40), 50));
    assert_true(is_near(percent_of_bound(trsm_case(4096, 1), 40), 25));
    assert_true(is_near(percent_of_bound(gemm_case(4096, 4096, 4096), 4108), 50));
    test_case update = gemm_case(4096, 4096, 1);
    update.problem.beta.real = 1;
    assert_true(is_near(percent_of_bound(update, 80), 50));
}

static void a_cold_time_cannot_beat_the_memory(void **state) {
    (void)state;
    const device_facts h100 = h100_with_memory();
    const test_case reads = gemm_case(2048, 1, 4096), writes = gemm_case(2048, 4096, 1);
    outcome row = blank_outcome(ROW_PASS);
    row.time_us = 5;
    error fault;
    assert_false(rate_outcome(&row, &reads.problem, &h100, true, &fault));
    assert_non_null(strstr(fault.message, "GB/s"));
    assert_true(rate_outcome(&row, &reads.problem, &h100, false, &fault));
    assert_true(rate_outcome(&row, &writes.problem, &h100, true, &fault));
}

// Of that many copies of a GPU's f32 variant.
static double expected_s(test_case test, size_t variants, run_settings settings) {
    static const tilemark_variant row = {
        .op = TILEMARK_GEMM, .precisions = 1U << TILEMARK_F32, .device = TILEMARK_CUDA};
    const tilemark_variant *rows[] = {&row, &row, &row};
    return expected_duration_s(&(job){&test, rows, variants, NULL}, TILEMARK_CUDA, &settings);
}

static void a_job_lasts_as_long_as_what_will_really_run(void **state) {
    (void)state;
    const run_settings plain = {0};
    const test_case small = gemm_case(64, 64, 64), large = gemm_case(8192, 8192, 8192);
    test_case batched = small, declined = large;
    batched.problem.batch = 4096;
    pad_case(&batched, 0);
    declined.problem.precision = TILEMARK_F16;
    assert_true(expected_s(small, 1, plain) < expected_s(small, 3, plain));
    assert_true(expected_s(small, 3, plain) < expected_s(batched, 1, plain));
    assert_true(expected_s(batched, 1, plain) < expected_s(large, 1, plain));
    assert_true(expected_s(declined, 3, plain) < expected_s(small, 1, plain));
    assert_true(expected_s(large, 1, plain) < expected_s(large, 1, (run_settings){.check = CHECK_FULL}));
    assert_true(expected_s(large, 1, plain) <
                expected_s(small, 1, (run_settings){.timing = TIMING_SUSTAINED}));
}

int run_figure_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_stray_sample_moves_neither_the_median_nor_the_noise),
        cmocka_unit_test(sampling_stops_on_the_noise_target_or_the_time_budget),
        cmocka_unit_test(peaks_agree_with_the_data_sheets),
        cmocka_unit_test(an_unknown_gpu_or_unit_has_no_peak),
        cmocka_unit_test(the_share_of_peak_counts_the_products_that_a_kernel_really_forms),
        cmocka_unit_test(a_rate_above_the_fastest_unit_is_refused_unless_there_is_nothing_to_compute),
        cmocka_unit_test(the_bound_is_that_of_the_memory_or_of_the_arithmetic),
        cmocka_unit_test(a_cold_time_cannot_beat_the_memory),
        cmocka_unit_test(a_job_lasts_as_long_as_what_will_really_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
