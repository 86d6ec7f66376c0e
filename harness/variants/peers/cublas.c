// The cublas rows: cuBLAS at its best fair set-up, with a workspace and the caller's stream.
#include "nvidia.h"

#if TILEMARK_HAVE_CUDA

#include "support/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What a batched TRSM's arrays of pointers were made for.
typedef struct batch_layout {
    const void *a, *b;
    int64_t stride_a, stride_b, batch, precision;
} batch_layout;

typedef struct session {
    cublasHandle_t handle;
    void *stream, *workspace; // What the handle is bound to.
    int architecture;         // The real one: cuBLAS knows nothing of --as-arch.
    batch_layout listed;
    void **pointers; // On the device: those to each A, then those to each B.
    hidden_scalars hidden;
    tilemark_problem raced; // The last batch of solves, and whether a loop of single ones was faster on it.
    bool loops;
} session;

static void destroy(void *state) {
    session *self = state;
    if (self->handle)
        cublasDestroy(self->handle);
    cudaFree(self->pointers);
    cudaFree(self->hidden.on_device);
    free(self);
}

// Left to itself, cuBLAS adds the parts of a split sum in the result's type. For f16 and bf16 that is not
// FP32 accumulation.
static const char *create(const tilemark_variant *variant, const tilemark_device *device, void **state) {
    (void)variant, (void)device;
    session *self = calloc(1, sizeof *self);
    if (!self)
        return "out of memory";
    self->architecture = real_architecture();
    cublasStatus_t status = cublasCreate(&self->handle);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasSetMathMode(self->handle,
                                   CUBLAS_DEFAULT_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    if (status == CUBLAS_STATUS_SUCCESS)
        *state = self;
    else
        destroy(self);
    return message_of(status);
}

static const char *accepts(const tilemark_call *call) {
    if (call->problem->op == TILEMARK_TRSM && alpha_is_zero(call->problem))
        return "cuBLAS's TRSM reads its operands when alpha is 0, which BLAS forbids";
    const tilemark_problem *p = call->problem;
    const int64_t strides = p->batch > 1 ? p->stride_a | p->stride_b : 0;
    if (p->precision == TILEMARK_I8 &&
        ((uintptr_t)p->a | (uintptr_t)p->b | (uintptr_t)(p->lda | p->ldb | strides)) % 4)
        return "takes i8 only where each line of A and B is aligned to 4 bytes";
    return NULL;
}

// Setting the stream drops the workspace, so the order matters.
static cublasStatus_t bind(session *self, const tilemark_call *call) {
    if (self->stream == call->stream && self->workspace == call->workspace)
        return CUBLAS_STATUS_SUCCESS;
    cublasStatus_t status = cublasSetStream(self->handle, call->stream);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasSetWorkspace(self->handle, call->workspace, call->workspace_bytes);
    self->stream = call->stream;
    self->workspace = status == CUBLAS_STATUS_SUCCESS ? call->workspace : NULL;
    return status;
}

// Some of cuBLAS's 16-bit kernels read A and B when alpha is zero. An empty sum means the same and reads
// nothing.
static cublasStatus_t call_gemm(cublasHandle_t handle, const tilemark_problem *p, const void *alpha,
                                const void *beta) {
    const cudaDataType type = stored_type(p->precision), result = stored_type(result_format(p));
    const cublasComputeType_t computed = computed_type(p->precision);
    const int64_t k = alpha_is_zero(p) ? 0 : p->k;
    if (p->batch == 1)
        return cublasGemmEx_64(handle, transpose_of(p, p->transa), transpose_of(p, p->transb), p->m, p->n, k,
                               alpha, p->a, type, p->lda, p->b, type, p->ldb, beta, p->c, result, p->ldc,
                               computed, CUBLAS_GEMM_DEFAULT);
    return cublasGemmStridedBatchedEx_64(handle, transpose_of(p, p->transa), transpose_of(p, p->transb), p->m,
                                         p->n, k, alpha, p->a, type, p->lda, p->stride_a, p->b, type, p->ldb,
                                         p->stride_b, beta, p->c, result, p->ldc, p->stride_c, p->batch,
                                         computed, CUBLAS_GEMM_DEFAULT);
}

static cublasStatus_t multiply(session *self, const tilemark_problem *p) {
    const peer_scalar alpha = peer_scalar_of(p, p->alpha), beta = peer_scalar_of(p, p->beta);
    if (!must_hide_scalars(p))
        return call_gemm(self->handle, p, &alpha, &beta);
    if (!hide_scalars(&self->hidden, p, self->stream))
        return CUBLAS_STATUS_ALLOC_FAILED;
    cublasStatus_t status = cublasSetPointerMode(self->handle, CUBLAS_POINTER_MODE_DEVICE);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = call_gemm(self->handle, p, self->hidden.on_device, self->hidden.on_device + 1);
    const cublasStatus_t restored = cublasSetPointerMode(self->handle, CUBLAS_POINTER_MODE_HOST);
    return status == CUBLAS_STATUS_SUCCESS ? restored : status;
}

// cuBLAS has no strided TRSM. The arrays of pointers that it wants depend on addresses alone, so a program
// would make them once. Here the first call on a case does, and that one is never timed.
static bool list_pointers(session *self, const tilemark_problem *p) {
    const batch_layout wanted = {p->a, p->b, p->stride_a, p->stride_b, p->batch, p->precision};
    if (memcmp(&wanted, &self->listed, sizeof wanted) == 0)
        return true;
    const size_t bytes = 2 * (size_t)p->batch * sizeof(void *);
    void **list = malloc(bytes), **old = self->pointers;
    if (!list)
        return false;
    for (int64_t entry = 0; entry < p->batch; entry++) {
        list[entry] = batch_entry(p, p->a, p->stride_a, entry);
        list[p->batch + entry] = batch_entry(p, p->b, p->stride_b, entry);
    }
    self->pointers = NULL;
    const bool listed =
        cudaFree(old) == cudaSuccess && cudaMalloc((void **)&self->pointers, bytes) == cudaSuccess &&
        cudaMemcpyAsync(self->pointers, list, bytes, cudaMemcpyDefault, self->stream) == cudaSuccess;
    free(list);
    self->listed = listed ? wanted : (batch_layout){0};
    return listed;
}

static cublasStatus_t call_trsm(session *self, const tilemark_problem *p) {
    const bool batched = p->batch > 1;
    if (batched && !list_pointers(self, p))
        return CUBLAS_STATUS_ALLOC_FAILED;
    const peer_scalar held = peer_scalar_of(p, p->alpha);
    const void *alpha = &held, *a = batched ? self->pointers : p->a;
    void *b = batched ? self->pointers + p->batch : p->b;
#define ARGUMENTS                                                                                            \
    self->handle, p->side == TILEMARK_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,                           \
        p->uplo == TILEMARK_LOWER ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER,                         \
        transpose_of(p, p->transa), p->diag == TILEMARK_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT,      \
        p->m, p->n, alpha, a, p->lda, b, p->ldb
    switch (p->precision) {
    case TILEMARK_F64:
        return batched ? cublasDtrsmBatched_64(ARGUMENTS, p->batch) : cublasDtrsm_64(ARGUMENTS);
    case TILEMARK_C32:
        return batched ? cublasCtrsmBatched_64(ARGUMENTS, p->batch) : cublasCtrsm_64(ARGUMENTS);
    case TILEMARK_C64:
        return batched ? cublasZtrsmBatched_64(ARGUMENTS, p->batch) : cublasZtrsm_64(ARGUMENTS);
    default:
        return batched ? cublasStrsmBatched_64(ARGUMENTS, p->batch) : cublasStrsm_64(ARGUMENTS);
    }
#undef ARGUMENTS
}

static cublasStatus_t loop_trsm(session *self, const tilemark_problem *p) {
    tilemark_problem one = *p;
    one.batch = 1;
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t entry = 0; entry < p->batch && status == CUBLAS_STATUS_SUCCESS; entry++) {
        one.a = batch_entry(p, p->a, p->stride_a, entry);
        one.b = batch_entry(p, p->b, p->stride_b, entry);
        status = call_trsm(self, &one);
    }
    return status;
}

// The least of a few times, or infinity if a call fails.
static double race_s(session *self, const tilemark_problem *p,
                     cublasStatus_t (*way)(session *, const tilemark_problem *)) {
    enum { HEATS = 3 };
    double least_s = INFINITY;
    for (int heat = 0; heat < HEATS; heat++) {
        const double start_s = now_s();
        if (way(self, p) != CUBLAS_STATUS_SUCCESS || cudaStreamSynchronize(self->stream) != cudaSuccess)
            return INFINITY;
        least_s = fmin(least_s, now_s() - start_s);
    }
    return least_s;
}

// The batched call suits many small solves, and takes longer over a few large ones than a loop does. Both are
// tried on a copy of B, the loop on no more entries than it takes to tell. With no room for that, the batch
// wins.
static bool loop_is_faster(session *self, const tilemark_problem *p) {
    enum { MOST_ENTRIES_TRIED = 8 };
    const size_t bytes =
        (size_t)((p->batch - 1) * p->stride_b + (p->n - 1) * p->ldb + p->m) * FORMATS[p->precision].bytes;
    tilemark_problem whole = *p;
    if (p->m == 0 || p->n == 0 || cudaMalloc(&whole.b, bytes) != cudaSuccess) {
        cudaGetLastError();
        return false;
    }
    tilemark_problem few = whole;
    few.batch = p->batch < MOST_ENTRIES_TRIED ? p->batch : MOST_ENTRIES_TRIED;
    const bool is_faster =
        cudaMemcpyAsync(whole.b, p->b, bytes, cudaMemcpyDefault, self->stream) == cudaSuccess &&
        race_s(self, &few, loop_trsm) * (double)p->batch / (double)few.batch <
            race_s(self, &whole, call_trsm);
    cudaFree(whole.b);
    return is_faster;
}

static bool is_same_solve(const tilemark_problem *a, const tilemark_problem *b) {
    return a->precision == b->precision && a->m == b->m && a->n == b->n && a->batch == b->batch &&
           a->side == b->side && a->uplo == b->uplo && a->transa == b->transa && a->diag == b->diag &&
           a->lda == b->lda && a->ldb == b->ldb;
}

// The race is run in the first call on a case, which is never timed.
static cublasStatus_t solve(session *self, const tilemark_problem *p, tilemark_choice *choice) {
    if (p->batch == 1)
        return call_trsm(self, p);
    if (!is_same_solve(p, &self->raced))
        self->loops = loop_is_faster(self, p);
    self->raced = *p;
    snprintf(choice->kernel, sizeof choice->kernel, self->loops ? "trsm in a loop" : "trsmBatched");
    return (self->loops ? loop_trsm : call_trsm)(self, p);
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    session *self = call->state;
    const tilemark_problem problem = geometry_column_major(call->problem);
    choice->arithmetic.unit = best_unit(self->architecture, problem.precision);
    cublasStatus_t status = bind(self, call);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = problem.op == TILEMARK_GEMM ? multiply(self, &problem) : solve(self, &problem, choice);
    return status == CUBLAS_STATUS_NOT_SUPPORTED && problem.precision == TILEMARK_I8 ? PEER_HAS_NO_KERNEL
                                                                                     : message_of(status);
}

#define FUNCTIONS                                                                                            \
    .create = create, .destroy = destroy, .accepts = accepts, .workspace = library_workspace, .run = run

#else

#define FUNCTIONS .accepts = accepts_without_cuda, .run = run_without_cuda

#endif

#define ROW(operation, mask, text)                                                                           \
    {                                                                                                        \
        .name = "cublas", .summary = (text), .op = (operation), .precisions = (mask),                        \
        .device = TILEMARK_CUDA, .flags = TILEMARK_PEER | TILEMARK_TAKES_OUTPUT,                             \
        .arithmetic = {TILEMARK_UNIT_CORES, 1}, FUNCTIONS                                                    \
    }

variant_list cublas_variants(void) {
    static const tilemark_variant rows[] = {
        ROW(TILEMARK_GEMM,
            BLAS_PRECISIONS | 1 << TILEMARK_TF32 | 1 << TILEMARK_F16 | 1 << TILEMARK_BF16 | 1 << TILEMARK_I8,
            "cublasGemmEx, or its strided batch, with a 32 MiB workspace; any size"),
        ROW(TILEMARK_TRSM, BLAS_PRECISIONS,
            "cuBLAS's trsm, or the faster of trsmBatched and a loop, with a 32 MiB workspace; any size, "
            "alpha not 0")};
    return (variant_list){rows, sizeof rows / sizeof *rows};
}
