// The library's functions, against OpenBLAS on data that keep the arithmetic exact.
// Usage: test_calls host|cuda
#include "device/backend.h"
#include "precision.h"

#include <cblas.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static const backend *device = &host_backend;
static tilemark_context context;
static const tilemark_scalar one = {1, 0}, two = {2, 0}, zero = {0, 0};

static const char *open_device(void) {
    device_facts facts = {0};
    const char *failure = device->open(0, &facts, &context.stream);
    context.workspace_bytes = 128 << 20;
    context.workspace = failure ? NULL : device->allocate(context.workspace_bytes);
    return failure;
}

// An array in doubles, and its copy on the device.
typedef struct array {
    const precision *type;
    size_t count;
    double *values;
    void *stored, *on_device;
} array;

static void upload(const array *self) {
    self->type->stored->store(self->stored, self->values, self->count);
    device->copy(self->on_device, self->stored, self->count * self->type->bytes);
}

static array random_array(tilemark_precision which, size_t count) {
    const precision *type = &precisions[which];
    const array made = {type, count, calloc(count, sizeof(double)), calloc(count, type->bytes),
                        device->allocate(count * type->bytes)};
    assert_true(made.values && made.stored && made.on_device);
    for (size_t i = 0; made.values && i < count; i++)
        made.values[i] = (double)(lrand48() % 3 - 1);
    upload(&made);
    return made;
}

// The device's copy must equal the doubles.
static void expect_and_release(array self) {
    assert_null(device->finish());
    device->copy(self.stored, self.on_device, self.count * self.type->bytes);
    for (size_t i = 0; i < self.count; i++) {
        double got;
        self.type->stored->load(&got, (char *)self.stored + i * self.type->bytes, 1);
        if (got != self.values[i])
            fail_msg("element %zu is %g, not %g", i, got, self.values[i]);
    }
    device->release(self.on_device, self.count * self.type->bytes);
    free(self.values);
    free(self.stored);
}

static void gemm_takes_its_arguments_in_blas_order(void **state) {
    (void)state;
    const array a = random_array(TILEMARK_F32, 300), b = random_array(TILEMARK_F32, 300),
                c = random_array(TILEMARK_F32, 300);
    assert_int_equal(tilemark_gemm(&context, TILEMARK_F32, TILEMARK_ROW_MAJOR, TILEMARK_TRANS,
                                   TILEMARK_NO_TRANS, 5, 7, 9, two, a.on_device, 6, b.on_device, 8,
                                   (tilemark_scalar){-1, 0}, c.on_device, 10),
                     TILEMARK_SUCCESS);
    assert_null(context.message);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, 5, 7, 9, 2, a.values, 6, b.values, 8, -1, c.values,
                10);
    expect_and_release(a), expect_and_release(b), expect_and_release(c);
}

static void trsm_takes_its_arguments_in_blas_order(void **state) {
    (void)state;
    const array a = random_array(TILEMARK_F64, 300), b = random_array(TILEMARK_F64, 300);
    assert_int_equal(tilemark_trsm(&context, TILEMARK_F64, TILEMARK_COL_MAJOR, TILEMARK_RIGHT, TILEMARK_LOWER,
                                   TILEMARK_TRANS, TILEMARK_UNIT, 5, 9, two, a.on_device, 11, b.on_device, 6),
                     TILEMARK_SUCCESS);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasUnit, 5, 9, 2, a.values, 11, b.values,
                6);
    expect_and_release(a), expect_and_release(b);
}

// Returns NULL, or what went wrong.
static void *run_problem(void *problem) {
    return tilemark_run(&context, problem) ? (void *)context.message : NULL;
}

// On a GPU, from a thread that has never used CUDA.
static void run_as_a_newcomer(tilemark_problem problem) {
    void *failure = NULL;
    pthread_t thread;
    if (device == &host_backend)
        failure = run_problem(&problem);
    else if (pthread_create(&thread, NULL, run_problem, &problem) || pthread_join(thread, &failure))
        fail_msg("could not run a thread");
    if (failure)
        fail_msg("%s", (char *)failure);
}

// Every entry shares one A, and the results are stacked in one matrix.
static void expect_a_shared_operand_and_stacked_results(tilemark_precision which, int size, int batch) {
    const size_t count = (size_t)size * size;
    const array a = random_array(which, count), b = random_array(which, count * batch),
                c = random_array(which, count * batch);
    const tilemark_problem problem = {.precision = which,
                                      .m = size,
                                      .n = size,
                                      .k = size,
                                      .alpha = one,
                                      .lda = size,
                                      .ldb = size,
                                      .ldc = (int64_t)size * batch,
                                      .batch = batch,
                                      .stride_b = (int64_t)count,
                                      .stride_c = size,
                                      .a = a.on_device,
                                      .b = b.on_device,
                                      .c = c.on_device};
    run_as_a_newcomer(problem);
    for (size_t entry = 0; entry < (size_t)batch; entry++)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, size, size, size, 1, a.values, size,
                    b.values + entry * count, size, 0, c.values + entry * size, size * batch);
    expect_and_release(a), expect_and_release(b), expect_and_release(c);
}

static void a_batch_can_share_an_operand_and_interleave_its_results(void **state) {
    (void)state;
    const tilemark_precision real[] = {TILEMARK_F32, TILEMARK_F64, TILEMARK_TF32, TILEMARK_F16};
    for (size_t i = 0; i < sizeof real / sizeof *real; i++) {
        expect_a_shared_operand_and_stacked_results(real[i], 9, 5);
        expect_a_shared_operand_and_stacked_results(real[i], device == &host_backend ? 128 : 1024, 3);
    }
}

static void a_call_that_needs_more_workspace_says_how_much_and_writes_nothing(void **state) {
    (void)state;
    enum { M = 4, K = 200000 };
    const array a = random_array(TILEMARK_F32, (size_t)M * K), c = random_array(TILEMARK_F32, (size_t)M * M);
    tilemark_problem problem = {.transb = TILEMARK_TRANS,
                                .m = M,
                                .n = M,
                                .k = K,
                                .alpha = one,
                                .beta = one,
                                .lda = M,
                                .ldb = M,
                                .ldc = M,
                                .batch = 1};
    tilemark_context own = context;
    assert_int_equal(tilemark_workspace(&own, &problem), TILEMARK_SUCCESS);
    const size_t needed = own.needed_bytes;
    assert_true(needed > 0);

    problem.a = problem.b = a.on_device;
    problem.c = c.on_device;
    own.workspace_bytes = needed - 1;
    assert_int_equal(tilemark_run(&own, &problem), TILEMARK_NEEDS_WORKSPACE);
    assert_int_equal(own.needed_bytes, needed);
    own.workspace_bytes = needed;
    assert_int_equal(tilemark_run(&own, &problem), TILEMARK_SUCCESS);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, M, M, K, 1, a.values, M, a.values, M, 1, c.values,
                M);
    expect_and_release(a), expect_and_release(c);
}

static void a_solve_with_alpha_zero_needs_no_workspace(void **state) {
    (void)state;
    tilemark_problem problem = {.op = TILEMARK_TRSM, .m = 4000, .n = 4, .lda = 4000, .ldb = 4000, .batch = 1};
    assert_int_equal(tilemark_workspace(&context, &problem), TILEMARK_SUCCESS);
    assert_int_equal(context.needed_bytes, 0);
    problem.alpha = one;
    assert_int_equal(tilemark_workspace(&context, &problem), TILEMARK_SUCCESS);
    assert_true(context.needed_bytes > 0);
}

// Sizes of every magnitude, up to those that no memory holds.
static void a_product_is_refused_as_too_large_or_keeps_to_the_workspace_promised(void **state) {
    (void)state;
    int planned = 0;
    for (int trial = 0; trial < 7000; trial++) {
        const int64_t m = (int64_t)exp2(31 * drand48()), n = (int64_t)exp2(20 * drand48()),
                      k = (int64_t)exp2(20 * drand48());
        const tilemark_problem p = {.precision = trial % (TILEMARK_C64 + 1),
                                    .m = m,
                                    .n = n,
                                    .k = k,
                                    .alpha = one,
                                    .lda = m,
                                    .ldb = k,
                                    .ldc = m,
                                    .batch = trial % 2 ? 1 : (int64_t)exp2(20 * drand48()),
                                    .stride_a = m * k,
                                    .stride_b = k * n,
                                    .stride_c = m * n};
        if (tilemark_workspace(&context, &p)) {
            assert_non_null(strstr(context.message, "1 TiB"));
            continue;
        }
        assert_in_range(context.needed_bytes, 0,
                        precisions[p.precision].bytes * p.batch * (m * k + k * n + m * n) + (64 << 20));
        planned++;
    }
    assert_in_range(planned, 1000, 6000);
}

static void operands_that_are_not_read_may_be_null(void **state) {
    (void)state;
    const array c = random_array(TILEMARK_F32, 6), b = random_array(TILEMARK_F32, 6);
    assert_int_equal(tilemark_gemm(&context, TILEMARK_F32, TILEMARK_COL_MAJOR, TILEMARK_NO_TRANS,
                                   TILEMARK_NO_TRANS, 2, 3, 4, zero, NULL, 2, NULL, 4, two, c.on_device, 2),
                     TILEMARK_SUCCESS);
    assert_int_equal(tilemark_trsm(&context, TILEMARK_F32, TILEMARK_COL_MAJOR, TILEMARK_LEFT, TILEMARK_UPPER,
                                   TILEMARK_NO_TRANS, TILEMARK_UNIT, 2, 3, zero, NULL, 2, b.on_device, 2),
                     TILEMARK_SUCCESS);
    for (tilemark_op op = TILEMARK_GEMM; op <= TILEMARK_TRSM; op++) {
        const tilemark_problem empty = {
            .op = op, .n = 3, .k = 4, .alpha = one, .lda = 1, .ldb = 4, .ldc = 1, .batch = 1};
        assert_int_equal(tilemark_run(&context, &empty), TILEMARK_SUCCESS);
    }
    cblas_dscal(6, 2, c.values, 1);
    cblas_dscal(6, 0, b.values, 1);
    expect_and_release(c), expect_and_release(b);
}

static void expect_refusal(const tilemark_problem *problem, const char *name) {
    assert_int_equal(tilemark_run(&context, problem), TILEMARK_BAD_ARGUMENT);
    if (strncmp(context.message, name, strlen(name)) != 0 || context.message[strlen(name)] != ' ')
        fail_msg("\"%s\" does not start with %s", context.message, name);
}

// Changes one field of `good`.
#define REFUSED(field, value) (bad = good, bad.field = (value), expect_refusal(&bad, #field))

static void a_bad_argument_is_named(void **state) {
    (void)state;
    char *memory = context.workspace;
    tilemark_problem bad, good = {.m = 2,
                                  .n = 3,
                                  .k = 4,
                                  .alpha = one,
                                  .lda = 2,
                                  .ldb = 4,
                                  .ldc = 2,
                                  .batch = 2,
                                  .stride_c = 6,
                                  .a = memory,
                                  .b = memory,
                                  .c = memory};
    const tilemark_scalar i = {0, 1};
    REFUSED(op, 2), REFUSED(precision, TILEMARK_I32), REFUSED(precision, 11), REFUSED(layout, 101),
        REFUSED(transa, 'N'), REFUSED(transb, 3);
    REFUSED(m, -1), REFUSED(n, INT64_C(1) << 31), REFUSED(k, -1), REFUSED(alpha, i), REFUSED(beta, i);
    REFUSED(lda, 1), REFUSED(ldb, 3), REFUSED(ldc, 1), REFUSED(batch, 0);
    REFUSED(stride_a, -8), REFUSED(stride_b, -8), REFUSED(stride_c, 1);
    REFUSED(stride_c, 2), REFUSED(stride_c, 5);
    REFUSED(lda, INT64_MAX), REFUSED(ldb, INT64_C(1) << 37), REFUSED(ldc, INT64_C(1) << 37);
    REFUSED(a, NULL), REFUSED(b, NULL), REFUSED(c, NULL);
    REFUSED(a, memory + 2), REFUSED(b, memory + 1), REFUSED(c, memory + 3);
    const float *floats = (const float *)memory, *astray = (const float *)(memory + 2);
    REFUSED(output, 5), REFUSED(output, TILEMARK_OUTPUT_BF16), REFUSED(scale, TILEMARK_SCALE_LINE);
    REFUSED(scale_a, floats), REFUSED(scale_b, floats), REFUSED(bias, memory);
    good.precision = TILEMARK_I8;
    const tilemark_scalar half = {0.5, 0}, huge = {0x1p31, 0};
    REFUSED(alpha, half), REFUSED(beta, huge), REFUSED(output, TILEMARK_OUTPUT_F32), REFUSED(c, memory + 2);
    good.precision = TILEMARK_E4M3, good.output = TILEMARK_OUTPUT_F32, good.has_bias = 1, good.bias = memory;
    REFUSED(scale, 3), REFUSED(scale_a, astray), REFUSED(scale_b, astray),
        REFUSED(output, TILEMARK_OUTPUT_I32);
    REFUSED(bias, NULL), REFUSED(bias, memory + 2), REFUSED(c, memory + 2);
    good.transa = TILEMARK_TRANS;
    REFUSED(lda, 3);
    good.layout = TILEMARK_ROW_MAJOR;
    REFUSED(ldc, 2);

    good = (tilemark_problem){.op = TILEMARK_TRSM,
                              .side = TILEMARK_RIGHT,
                              .m = 2,
                              .n = 3,
                              .alpha = one,
                              .lda = 3,
                              .ldb = 2,
                              .batch = 2,
                              .stride_b = 6,
                              .a = memory,
                              .b = memory};
    REFUSED(has_bias, 1), REFUSED(output, TILEMARK_OUTPUT_F32);
    REFUSED(precision, TILEMARK_F16), REFUSED(side, 2), REFUSED(uplo, 2), REFUSED(diag, 2);
    REFUSED(lda, 2), REFUSED(ldb, 1), REFUSED(stride_b, 0), REFUSED(stride_b, 2), REFUSED(a, NULL),
        REFUSED(b, NULL);

    expect_refusal(NULL, "problem");
    assert_int_equal(tilemark_run(NULL, &good), TILEMARK_BAD_ARGUMENT);
    assert_int_equal(tilemark_run(&(tilemark_context){.workspace = memory + 16}, &good),
                     TILEMARK_BAD_ARGUMENT);
}

static void results_are_refused_just_where_two_share_an_element(void **state) {
    (void)state;
    enum { PLACES = 160 };
    for (int i = 0; i < 3 * 4 * 3 * 9 * 30; i++) {
        tilemark_problem p = {
            .m = 1 + i % 3, .n = 1 + i / 3 % 4, .batch = 2 + i / 12 % 3, .lda = 3, .ldb = 1};
        p.ldc = p.m + i / 36 % 9, p.stride_c = i / 324;
        char writes[PLACES] = {0};
        bool overlaps = false;
        for (int64_t at = 0; at < p.m * p.n * p.batch; at++)
            overlaps |= writes[at % p.m + at / p.m % p.n * p.ldc + at / p.m / p.n * p.stride_c]++;
        assert_int_equal(tilemark_workspace(&context, &p),
                         overlaps ? TILEMARK_BAD_ARGUMENT : TILEMARK_SUCCESS);
    }
}

// A's scales are left out, and so are 1.
static void fp8_takes_its_scales_and_a_bias_in_the_format_of_the_result(void **state) {
    (void)state;
    enum { M = 20, N = 12, K = 48 };
    const array a = random_array(TILEMARK_E4M3, (size_t)M * K),
                b = random_array(TILEMARK_E4M3, (size_t)K * N), scales = random_array(TILEMARK_F32, N),
                bias = random_array(TILEMARK_F16, M), c = random_array(TILEMARK_F16, (size_t)M * N);
    // clang-format off
    const tilemark_problem problem = {
        .precision = TILEMARK_E4M3, .output = TILEMARK_OUTPUT_F16, .m = M, .n = N, .k = K, .alpha = two, .batch = 1,
        .a = a.on_device, .lda = M, .b = b.on_device, .ldb = K, .c = c.on_device, .ldc = M,
        .scale = TILEMARK_SCALE_LINE, .scale_b = scales.on_device, .has_bias = 1, .bias = bias.on_device};
    // clang-format on
    assert_int_equal(tilemark_run(&context, &problem), TILEMARK_SUCCESS);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, M, N, K, 2, a.values, M, b.values, K, 0, c.values,
                M);
    for (size_t i = 0; i < c.count; i++)
        c.values[i] = c.values[i] * scales.values[i / M] + bias.values[i % M];
    expect_and_release(a), expect_and_release(b), expect_and_release(c);
    expect_and_release(scales), expect_and_release(bias);
}

static void a_larger_problem_is_taken_while_its_new_members_are_zero(void **state) {
    (void)state;
    struct {
        tilemark_problem known;
        int64_t later;
    } problem = {.known = {.lda = 1, .ldb = 1, .ldc = 1, .batch = 1}};
    assert_int_equal(tilemark_run_sized(&context, &problem.known, sizeof problem), TILEMARK_SUCCESS);
    problem.later = 1;
    assert_int_equal(tilemark_run(&context, &problem.known), TILEMARK_SUCCESS);
    assert_int_equal(tilemark_run_sized(&context, &problem.known, sizeof problem), TILEMARK_BAD_ARGUMENT);
    assert_non_null(strstr(context.message, "too old"));
    assert_int_equal(tilemark_workspace_sized(&context, &problem.known, sizeof(void *)),
                     TILEMARK_BAD_ARGUMENT);
}

// The library remembers what it has asked of a context, and a reset makes a new one.
static void calls_work_again_after_the_device_is_reset(void **state) {
    (void)state;
    if (device == &host_backend)
        skip();
    for (int life = 0; life < 2; life++) {
        expect_a_shared_operand_and_stacked_results(TILEMARK_F16, 512, 8);
        device->close();
        assert_null(open_device());
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "cuda") == 0)
        device = &cuda_backend;
    if (open_device())
        return 1;

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_takes_its_arguments_in_blas_order),
        cmocka_unit_test(trsm_takes_its_arguments_in_blas_order),
        cmocka_unit_test(a_batch_can_share_an_operand_and_interleave_its_results),
        cmocka_unit_test(a_call_that_needs_more_workspace_says_how_much_and_writes_nothing),
        cmocka_unit_test(a_solve_with_alpha_zero_needs_no_workspace),
        cmocka_unit_test(a_product_is_refused_as_too_large_or_keeps_to_the_workspace_promised),
        cmocka_unit_test(operands_that_are_not_read_may_be_null),
        cmocka_unit_test(a_bad_argument_is_named),
        cmocka_unit_test(results_are_refused_just_where_two_share_an_element),
        cmocka_unit_test(fp8_takes_its_scales_and_a_bias_in_the_format_of_the_result),
        cmocka_unit_test(a_larger_problem_is_taken_while_its_new_members_are_zero),
        cmocka_unit_test(calls_work_again_after_the_device_is_reset),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    device->release(context.workspace, context.workspace_bytes);
    return failures;
}
