// The time that cuBLAS takes on a problem when it does well: a launch, and then the longer of its arithmetic
// at its best rate and its traffic. It is often slower than this and seldom faster, so a plan that beats this
// beats cuBLAS.
#include "cublas_time.h"

#include "core/formats.h"

#include <math.h>

// These follow the fastest `cublas` rows of `tilemark run tuning-holdout` and the scoreboards, on an H100
// with cuBLAS 13.1 and cold caches.
enum { MEASURED_GENERATION = 9, ORDER_OF_ONE_KERNEL = 64 };
static const double LAUNCH_US = 5.5, SHARE_OF_BANDWIDTH = 0.9;
// That H100's. The built-in cost model assumes it, so slower memory must not count against cuBLAS alone.
static const double LEAST_BYTES_PER_US = 3.35e6;
// For each row of the triangle: with one right-hand side or in one kernel, and otherwise.
static const double QUICK_ROW_US = 0.06, ROW_US = 0.2;

static const struct {
    double multiprocessor_gflops;
    double unaligned_slowdown; // Where lines of A or B do not start on 16-byte boundaries.
} speeds[FORMAT_TABLE_ROWS] = {
    [TILEMARK_F32] = {394, 1},    [TILEMARK_F64] = {470, 1},     [TILEMARK_TF32] = {3200, 2.5},
    [TILEMARK_F16] = {6000, 2.5}, [TILEMARK_BF16] = {6000, 2.5}, [TILEMARK_C32] = {415, 1},
    [TILEMARK_C64] = {490, 1},    [TILEMARK_E4M3] = {12000, 1},  [TILEMARK_E5M2] = {12000, 1},
    [TILEMARK_I8] = {12000, 1},
};

static double attribute(const driver *cuda, int name) {
    int device = 0, value = 0;
    return cuda->current_device(&device) || cuda->device_attribute(&value, name, device) ? NAN
                                                                                         : (double)value;
}

static bool is_aligned(const void *data, int64_t ld, size_t element_bytes) {
    return ((uintptr_t)data | (uint64_t)ld * element_bytes) % 16 == 0;
}

static double gemm_us(const tilemark_problem *p, double fma_us, double byte_us) {
    const double m = (double)p->m, n = (double)p->n, k = (double)p->k, batch = (double)p->batch;
    const size_t input_bytes = FORMATS[p->precision].bytes;
    const bool reads_result = !rounds_to_zero(p->precision, p->beta);
    const double bytes =
        (m * (p->stride_a ? batch : 1) + n * (p->stride_b ? batch : 1)) * k * (double)input_bytes +
        m * n * batch * (double)FORMATS[result_format(p)].bytes * (1 + reads_result);
    if (!is_aligned(p->a, p->lda, input_bytes) || !is_aligned(p->b, p->ldb, input_bytes))
        fma_us *= speeds[p->precision].unaligned_slowdown;
    // On CUDA cores the two overlap poorly.
    return (p->precision == TILEMARK_F32 ? hypot : fmax)(m * n * k * batch * fma_us, bytes * byte_us);
}

static double trsm_us(const tilemark_problem *p, double fma_us, double byte_us) {
    const double order = (double)(p->side == TILEMARK_LEFT ? p->m : p->n),
                 sides = (double)(p->side == TILEMARK_LEFT ? p->n : p->m);
    const double bytes = (order / 2 + 2 * sides) * order * (double)FORMATS[p->precision].bytes;
    return order * (sides == 1 || order <= ORDER_OF_ONE_KERNEL ? QUICK_ROW_US : ROW_US) +
           fmax(order * order / 2 * sides * fma_us, bytes * byte_us);
}

double cublas_time_us(const driver *cuda, const tilemark_problem *problem) {
    if (attribute(cuda, NV_CAPABILITY_MAJOR) != MEASURED_GENERATION)
        return NAN;
    // There is no product to be faster at.
    if (rounds_to_zero(problem->precision, problem->alpha) || (problem->op == TILEMARK_GEMM && !problem->k))
        return 0;
    const double gflops =
        speeds[problem->precision].multiprocessor_gflops * attribute(cuda, NV_MULTIPROCESSORS);
    const double fma_us = (FORMATS[problem->precision].is_complex ? 8e-3 : 2e-3) / gflops;
    const double bytes_per_us =
        2e-3 * attribute(cuda, NV_MEMORY_KHZ) * attribute(cuda, NV_MEMORY_BUS_BITS) / 8;
    const double byte_us = 1 / (SHARE_OF_BANDWIDTH * fmax(bytes_per_us, LEAST_BYTES_PER_US));
    return LAUNCH_US + (problem->op == TILEMARK_GEMM ? gemm_us : trsm_us)(problem, fma_us, byte_us);
}
