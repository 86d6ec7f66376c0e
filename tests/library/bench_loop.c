// Times libtilemark and cuBLAS in plain loops by the wall clock, and the host's time to plan a call.
#include "support/clock.h"
#include "support/statistics.h"
#include "tilemark.h"

#include <cublas_v2.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST = 4096, WORKSPACE_BYTES = 256 << 20, ROUNDS = 7, NEW_SHAPES = 50000, PASSES = 3 };
static const double ROUND_S = 0.03;

static tilemark_context context;
static cublasHandle_t cublas;
static float *a, *b, *c;

static void require(bool holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "bench_loop: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

// A TRSM has no k.
static tilemark_problem problem_of(int64_t m, int64_t n, int64_t k) {
    // clang-format off
    return (tilemark_problem){.op = k ? TILEMARK_GEMM : TILEMARK_TRSM, .m = m, .n = n, .k = k, .alpha = {1, 0},
                              .a = a, .lda = m, .b = b, .ldb = k ? k : m, .c = c, .ldc = m, .batch = 1};
    // clang-format on
}

// A has a diagonal of ones and small values elsewhere, so that B survives thousands of solves.
static void fill_operands(const tilemark_problem *p) {
    static float values[LARGEST * LARGEST];
    const int64_t columns = p->k ? p->k : p->m;
    for (int64_t i = 0; i < p->m * columns; i++)
        values[i] = i % (p->m + 1) == 0 ? 1 : (float)(drand48() - 0.5) * (p->k ? 1 : 1e-6F);
    check(cudaMemcpy(a, values, p->m * columns * sizeof *values, cudaMemcpyHostToDevice));
    for (int64_t i = 0; i < p->ldb * p->n; i++)
        values[i] = (float)(drand48() - 0.5);
    check(cudaMemcpy(b, values, p->ldb * p->n * sizeof *values, cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
}

static void call_tilemark(const tilemark_problem *p) {
    const tilemark_status status = tilemark_run(&context, p);
    require(status == TILEMARK_SUCCESS, context.message);
}

static void call_cublas(const tilemark_problem *p) {
    const float one = 1, zero = 0;
    const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
    const cublasStatus_t status =
        k ? cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, b, k, &zero, c, m)
          : cublasStrsm(cublas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                        m, n, &one, a, m, b, m);
    require(status == CUBLAS_STATUS_SUCCESS, cublasGetStatusString(status));
}

static double loop_us(void (*call)(const tilemark_problem *), const tilemark_problem *p, int calls) {
    const double start_s = now_s();
    for (int i = 0; i < calls; i++)
        call(p);
    check(cudaStreamSynchronize(context.stream));
    return 1e6 * (now_s() - start_s) / calls;
}

static double median_loop_us(void (*call)(const tilemark_problem *), const tilemark_problem *p) {
    fill_operands(p);
    loop_us(call, p, 1);
    const int calls = (int)ceil(1e6 * ROUND_S / loop_us(call, p, 20));
    double rounds_us[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        rounds_us[i] = loop_us(call, p, calls);
    return sort_for_median(rounds_us, ROUNDS);
}

static void time_loops(void) {
    static const int shapes[][3] = {{64, 64, 64}, {256, 256, 256}, {777, 130, 900},
                                    {256, 256},   {1024, 1024},    {4096, 1}};
    geometric_mean mean = {0};
    printf("%-20s %12s %12s %9s\n", "a call in a loop", "tilemark us", "cuBLAS us", "speed-up");
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const int *size = shapes[i];
        const tilemark_problem p = problem_of(size[0], size[1], size[2]);
        const double own_us = median_loop_us(call_tilemark, &p), peer_us = median_loop_us(call_cublas, &p);
        char name[64];
        snprintf(name, sizeof name, size[2] ? "GEMM %dx%dx%d" : "TRSM %dx%d", size[0], size[1], size[2]);
        printf("%-20s %12.1f %12.1f %9.2f\n", name, own_us, peer_us, peer_us / own_us);
        mean_add(&mean, peer_us / own_us);
    }
    printf("%-46s %9.2f\n\n", "geometric mean", mean_value(&mean));
}

// tilemark_workspace does all that a call does, up to its launches.
static double planning_us(const tilemark_problem *p) {
    const double start_s = now_s();
    const tilemark_status status = tilemark_workspace(&context, p);
    const double elapsed_s = now_s() - start_s;
    require(status == TILEMARK_SUCCESS, context.message);
    return 1e6 * elapsed_s;
}

static int64_t any_size(void) { return (int64_t)exp2(17 * drand48()); }

// Each shape counts by the least of a few passes, which leaves out interruptions. There are so many that the
// plan cache has forgotten each before it comes round again.
static void time_planning(tilemark_op op) {
    static double new_us[NEW_SHAPES], repeated_us[NEW_SHAPES];
    for (int pass = 0; pass < PASSES; pass++) {
        srand48(op);
        for (int i = 0; i < NEW_SHAPES; i++) {
            const int64_t m = any_size(), n = any_size(), k = op == TILEMARK_GEMM ? any_size() : 0;
            const tilemark_problem p = problem_of(m, n, k);
            new_us[i] = fmin(pass ? new_us[i] : INFINITY, planning_us(&p));
            repeated_us[i] = fmin(pass ? repeated_us[i] : INFINITY, planning_us(&p));
        }
    }
    sort_for_median(repeated_us, NEW_SHAPES);
    const double median_us = sort_for_median(new_us, NEW_SHAPES);
    printf("%-20s %12.2f %12.1f %9.1f %9.1f\n", op == TILEMARK_GEMM ? "GEMM" : "TRSM",
           repeated_us[NEW_SHAPES - 1], median_us, new_us[NEW_SHAPES * 99 / 100], new_us[NEW_SHAPES - 1]);
}

int main(void) {
    check(cudaStreamCreate((cudaStream_t *)&context.stream));
    check(cudaMalloc(&context.workspace, context.workspace_bytes = WORKSPACE_BYTES));
    float **const operands[] = {&a, &b, &c};
    for (int i = 0; i < 3; i++)
        check(cudaMalloc((void **)operands[i], sizeof(float) * LARGEST * LARGEST));
    require(cublasCreate(&cublas) == CUBLAS_STATUS_SUCCESS &&
                cublasSetStream(cublas, context.stream) == CUBLAS_STATUS_SUCCESS,
            "cannot start cuBLAS");
    time_loops();
    printf("%-20s %12s %12s %9s %9s\n", "planning, us", "again: most", "new: median", "99%", "most");
    time_planning(TILEMARK_GEMM);
    time_planning(TILEMARK_TRSM);
    return EXIT_SUCCESS;
}
