// The cublas rows: cuBLAS at its best fair set-up, with a workspace and the caller's stream.
#include "peers.h"

#if TILEMARK_HAVE_CUDA

#include "support/clock.h"

#include <cublas_v2.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What the cuBLAS manual recommends for Hopper, and more than it asks for on older GPUs.
enum { WORKSPACE_BYTES = 32 << 20 };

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
    float *scalars;  // On the device: alpha, then beta.
    float sent_alpha;
    tilemark_problem raced; // The last batch of solves, and whether a loop of single ones was faster on it.
    bool loops;
} session;

static const struct {
    cudaDataType stored;
    cublasComputeType_t computed;
    tilemark_unit unit; // Where the GPU has it.
} types[] = {
    [TILEMARK_F32] = {CUDA_R_32F, CUBLAS_COMPUTE_32F, TILEMARK_UNIT_CORES},
    [TILEMARK_F64] = {CUDA_R_64F, CUBLAS_COMPUTE_64F, TILEMARK_UNIT_TENSOR_F64},
    [TILEMARK_TF32] = {CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, TILEMARK_UNIT_TENSOR_TF32},
    [TILEMARK_F16] = {CUDA_R_16F, CUBLAS_COMPUTE_32F, TILEMARK_UNIT_TENSOR_F16},
    [TILEMARK_BF16] = {CUDA_R_16BF, CUBLAS_COMPUTE_32F, TILEMARK_UNIT_TENSOR_F16},
    [TILEMARK_C32] = {CUDA_C_32F, CUBLAS_COMPUTE_32F, TILEMARK_UNIT_CORES},
    [TILEMARK_C64] = {CUDA_C_64F, CUBLAS_COMPUTE_64F, TILEMARK_UNIT_TENSOR_F64},
};

static const cublasOperation_t transposes[] = {
    [TILEMARK_NO_TRANS] = CUBLAS_OP_N, [TILEMARK_TRANS] = CUBLAS_OP_T, [TILEMARK_CONJ_TRANS] = CUBLAS_OP_C};

static const char *message_of(cublasStatus_t status) {
    return status == CUBLAS_STATUS_SUCCESS ? NULL : cublasGetStatusString(status);
}

static void destroy(void *state) {
    session *self = state;
    if (self->handle)
        cublasDestroy(self->handle);
    cudaFree(self->pointers);
    cudaFree(self->scalars);
    free(self);
}

static int real_architecture(void) {
    int ordinal = 0, major = 0, minor = 0;
    const bool known =
        cudaGetDevice(&ordinal) == cudaSuccess &&
        cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal) == cudaSuccess &&
        cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal) == cudaSuccess;
    return known ? 10 * major + minor : 0;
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
    return NULL;
}

static size_t workspace(const tilemark_call *call) {
    (void)call;
    return WORKSPACE_BYTES;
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
    const cudaDataType type = types[p->precision].stored;
    const cublasComputeType_t computed = types[p->precision].computed;
    const int64_t k = alpha_is_zero(p) ? 0 : p->k;
    if (p->batch == 1)
        return cublasGemmEx_64(handle, transposes[p->transa], transposes[p->transb], p->m, p->n, k, alpha,
                               p->a, type, p->lda, p->b, type, p->ldb, beta, p->c, type, p->ldc, computed,
                               CUBLAS_GEMM_DEFAULT);
    return cublasGemmStridedBatchedEx_64(handle, transposes[p->transa], transposes[p->transb], p->m, p->n, k,
                                         alpha, p->a, type, p->lda, p->stride_a, p->b, type, p->ldb,
                                         p->stride_b, beta, p->c, type, p->ldc, p->stride_c, p->batch,
                                         computed, CUBLAS_GEMM_DEFAULT);
}

// Puts alpha, and a beta of 1, on the device. Only the first call on a case has anything to send.
static bool send_scalars(session *self, float alpha) {
    const float both[] = {alpha, 1};
    if (self->scalars && self->sent_alpha == alpha)
        return true;
    self->sent_alpha = alpha;
    return (self->scalars || cudaMalloc((void **)&self->scalars, sizeof both) == cudaSuccess) &&
           cudaMemcpyAsync(self->scalars, both, sizeof both, cudaMemcpyDefault, self->stream) == cudaSuccess;
}

// If cuBLAS can see that beta is 1, it may round a product to 16 bits and then add that to C, which rounds
// twice. It cannot see scalars that are on the device.
static cublasStatus_t multiply(session *self, const tilemark_problem *p) {
    const peer_scalar alpha = peer_scalar_of(p, p->alpha), beta = peer_scalar_of(p, p->beta);
    if (FORMATS[p->precision].result == FORMATS[p->precision].accumulator || beta.singles[0] != 1 ||
        alpha_is_zero(p))
        return call_gemm(self->handle, p, &alpha, &beta);
    if (!send_scalars(self, alpha.singles[0]))
        return CUBLAS_STATUS_ALLOC_FAILED;
    cublasStatus_t status = cublasSetPointerMode(self->handle, CUBLAS_POINTER_MODE_DEVICE);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = call_gemm(self->handle, p, self->scalars, self->scalars + 1);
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
        p->uplo == TILEMARK_LOWER ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER, transposes[p->transa],  \
        p->diag == TILEMARK_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, p->m, p->n, alpha, a, p->lda, b, \
        p->ldb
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

// cuBLAS does not say what it ran, so its peak is that of the fastest unit that it may use. Tensor cores take
// FP16 on every GPU here, TF32 and BF16 from sm_80, and FP64 at speed on the data-centre parts.
static tilemark_unit best_unit(int architecture, tilemark_precision type) {
    const tilemark_unit unit = types[type].unit;
    const bool present = unit == TILEMARK_UNIT_TENSOR_F64
                             ? architecture == 80 || architecture == 90 || architecture == 100
                             : architecture >= 80 || type == TILEMARK_F16;
    return present ? unit : TILEMARK_UNIT_CORES;
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    session *self = call->state;
    const tilemark_problem problem = geometry_column_major(call->problem);
    choice->arithmetic.unit = best_unit(self->architecture, problem.precision);
    cublasStatus_t status = bind(self, call);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = problem.op == TILEMARK_GEMM ? multiply(self, &problem) : solve(self, &problem, choice);
    return message_of(status);
}

#define FUNCTIONS .create = create, .destroy = destroy, .accepts = accepts, .workspace = workspace, .run = run

#else

static const char *decline(const tilemark_call *call) {
    (void)call;
    return "this build has no CUDA";
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    return decline(call);
}

#define FUNCTIONS .accepts = decline, .run = run

#endif

#define ROW(operation, mask, text)                                                                           \
    {                                                                                                        \
        .name = "cublas", .summary = (text), .op = (operation), .precisions = (mask),                        \
        .device = TILEMARK_CUDA, .flags = TILEMARK_PEER, .arithmetic = {TILEMARK_UNIT_CORES, 1}, FUNCTIONS   \
    }

variant_list cublas_variants(void) {
    static const tilemark_variant rows[] = {
        ROW(TILEMARK_GEMM, BLAS_PRECISIONS | 1 << TILEMARK_TF32 | 1 << TILEMARK_F16 | 1 << TILEMARK_BF16,
            "cublasGemmEx, or its strided batch, with a 32 MiB workspace; any size"),
        ROW(TILEMARK_TRSM, BLAS_PRECISIONS,
            "cuBLAS's trsm, or the faster of trsmBatched and a loop, with a 32 MiB workspace; any size, "
            "alpha not 0")};
    return (variant_list){rows, sizeof rows / sizeof *rows};
}
