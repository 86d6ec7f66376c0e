// The cublaslt row: one of the kernels that cuBLASLt suggests, which the trial picks.
#include "nvidia.h"

#if TILEMARK_HAVE_CUDA

#include <cublasLt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Scales for lines and for blocks came with cuBLAS 12.9.
#define HAS_SCALE_MODES (CUBLAS_VERSION >= 120900)

enum { A, B, C, MATRICES, MOST_ALIGNMENT = 256 };

// A case is described once, as a program would describe it.
typedef struct session {
    cublasLtHandle_t handle;
    int architecture;
    hidden_scalars hidden;
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t layouts[MATRICES];
    cublasLtMatmulPreference_t wishes;
    cublasLtMatmulHeuristicResult_t suggestions[MOST_CANDIDATES];
    int count, chosen;
    char kernel[32];
} session;

static void forget_case(session *self) {
    if (self->product)
        cublasLtMatmulDescDestroy(self->product);
    for (int i = 0; i < MATRICES; i++)
        if (self->layouts[i])
            cublasLtMatrixLayoutDestroy(self->layouts[i]);
    if (self->wishes)
        cublasLtMatmulPreferenceDestroy(self->wishes);
    *self = (session){self->handle, self->architecture, .hidden = self->hidden};
}

static void destroy(void *state) {
    session *self = state;
    forget_case(self);
    if (self->handle)
        cublasLtDestroy(self->handle);
    cudaFree(self->hidden.on_device);
    free(self);
}

static const char *create(const tilemark_variant *variant, const tilemark_device *device, void **state) {
    (void)variant, (void)device;
    session *self = calloc(1, sizeof *self);
    if (!self)
        return "out of memory";
    self->architecture = real_architecture();
    const cublasStatus_t status = cublasLtCreate(&self->handle);
    if (status == CUBLAS_STATUS_SUCCESS)
        *state = self;
    else
        destroy(self);
    return message_of(status);
}

static const char *accepts(const tilemark_call *call) {
    const tilemark_problem *p = call->problem;
    if (p->m == 0 || p->n == 0 || p->k == 0 || alpha_is_zero(p))
        return "takes only a product that has terms, and an alpha that is not 0";
    if (p->scale != TILEMARK_SCALE_TENSOR && !HAS_SCALE_MODES)
        return "takes scales for lines or blocks only from cuBLAS 12.9";
    if (p->scale != TILEMARK_SCALE_TENSOR && p->batch > 1)
        return "cannot share scales for lines or blocks among a batch";
    return NULL;
}

// ---- Describing a case ----

static bool set_pointer(session *self, cublasLtMatmulDescAttributes_t name, const void *value) {
    return cublasLtMatmulDescSetAttribute(self->product, name, &value, sizeof value) == CUBLAS_STATUS_SUCCESS;
}

static bool set_number(session *self, cublasLtMatmulDescAttributes_t name, int32_t value) {
    return cublasLtMatmulDescSetAttribute(self->product, name, &value, sizeof value) == CUBLAS_STATUS_SUCCESS;
}

// The square blocks belong to the caller's A, which is the second operand once a row-major call is turned.
static bool describe_scales(session *self, const tilemark_problem *p, bool is_turned) {
#if HAS_SCALE_MODES
    const bool by_lines = p->scale == TILEMARK_SCALE_LINE;
    const int32_t of_a = by_lines ? CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F
                                  : CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F,
                  of_b = by_lines ? CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F
                                  : CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F;
    if (p->scale != TILEMARK_SCALE_TENSOR &&
        !(set_number(self, CUBLASLT_MATMUL_DESC_A_SCALE_MODE, is_turned ? of_b : of_a) &&
          set_number(self, CUBLASLT_MATMUL_DESC_B_SCALE_MODE, is_turned ? of_a : of_b)))
        return false;
#endif
    (void)is_turned;
    return set_pointer(self, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, p->scale_a) &&
           set_pointer(self, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, p->scale_b);
}

// With FP8 inputs, the bias of an FP32 result would be read as bf16 unless it is told otherwise.
static bool describe_bias(session *self, const tilemark_problem *p) {
    return set_number(self, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS) &&
           set_pointer(self, CUBLASLT_MATMUL_DESC_BIAS_POINTER, p->bias) &&
           (!has_scales(p->precision) ||
            set_number(self, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, stored_type(result_format(p))));
}

// Fast accumulation stays off, as it is by default: FP8 sums would not move to FP32 until the end.
static bool describe_product(session *self, const tilemark_problem *p, bool is_turned) {
    return cublasLtMatmulDescCreate(&self->product, computed_type(p->precision),
                                    stored_type(FORMATS[p->precision].accumulator)) ==
               CUBLAS_STATUS_SUCCESS &&
           set_number(self, CUBLASLT_MATMUL_DESC_TRANSA, transpose_of(p, p->transa)) &&
           set_number(self, CUBLASLT_MATMUL_DESC_TRANSB, transpose_of(p, p->transb)) &&
           (!must_hide_scalars(p) ||
            set_number(self, CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE)) &&
           (!has_scales(p->precision) || describe_scales(self, p, is_turned)) &&
           (!p->has_bias || describe_bias(self, p));
}

static bool wish(session *self, cublasLtMatmulPreferenceAttributes_t name, uint32_t value) {
    return cublasLtMatmulPreferenceSetAttribute(self->wishes, name, &value, sizeof value) ==
           CUBLAS_STATUS_SUCCESS;
}

typedef struct described_matrix {
    const void *data;
    tilemark_precision format;
    tilemark_trans trans;
    int64_t rows, columns, ld, stride; // The sizes are those after the transpose.
} described_matrix;

// A suggestion must suit the alignment of every line.
static bool describe_matrix(session *self, int which, described_matrix of, int32_t batch) {
    const cublasLtMatmulPreferenceAttributes_t alignments[] = {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES,
                                                               CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
                                                               CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES};
    const uintptr_t places = (uintptr_t)of.data |
                             (uintptr_t)(of.ld | (batch > 1 ? of.stride : 0)) * FORMATS[of.format].bytes |
                             MOST_ALIGNMENT;
    const uint32_t alignment = (uint32_t)(places & -places);
    const bool is_plain = of.trans == TILEMARK_NO_TRANS;
    cublasLtMatrixLayout_t *layout = &self->layouts[which];
    if (cublasLtMatrixLayoutCreate(
            layout, stored_type(of.format), (uint64_t)(is_plain ? of.rows : of.columns),
            (uint64_t)(is_plain ? of.columns : of.rows), of.ld) != CUBLAS_STATUS_SUCCESS)
        return false;
    if (batch > 1 && (cublasLtMatrixLayoutSetAttribute(*layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch,
                                                       sizeof batch) ||
                      cublasLtMatrixLayoutSetAttribute(*layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                                       &of.stride, sizeof of.stride)))
        return false;
    return wish(self, alignments[which], alignment) &&
           (which != C || wish(self, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment));
}

// The parts of a split sum must not be added in a narrow result's format, so no suggestion is spent on that.
static bool describe_case(session *self, const tilemark_call *call) {
    const tilemark_problem p = geometry_column_major(call->problem);
    const tilemark_precision result = result_format(&p);
    const described_matrix matrices[MATRICES] = {
        {p.a, p.precision, p.transa, p.m, p.k, p.lda, p.stride_a},
        {p.b, p.precision, p.transb, p.k, p.n, p.ldb, p.stride_b},
        {p.c, result, TILEMARK_NO_TRANS, p.m, p.n, p.ldc, p.stride_c}};
    const uint64_t room = call->workspace_bytes;
    bool is_described =
        cublasLtMatmulPreferenceCreate(&self->wishes) == CUBLAS_STATUS_SUCCESS &&
        cublasLtMatmulPreferenceSetAttribute(self->wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room,
                                             sizeof room) == CUBLAS_STATUS_SUCCESS &&
        (result == FORMATS[p.precision].accumulator ||
         wish(self, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE)) &&
        describe_product(self, &p, call->problem->layout == TILEMARK_ROW_MAJOR);
    for (int which = A; which < MATRICES && is_described; which++)
        is_described = describe_matrix(self, which, matrices[which], (int32_t)p.batch);
    return is_described && (!must_hide_scalars(&p) || hide_scalars(&self->hidden, &p, call->stream));
}

// ---- Its candidates ----

static int list(const tilemark_call *call) {
    session *self = call->state;
    forget_case(self);
    if (!describe_case(self, call) ||
        cublasLtMatmulAlgoGetHeuristic(self->handle, self->product, self->layouts[A], self->layouts[B],
                                       self->layouts[C], self->layouts[C], self->wishes, MOST_CANDIDATES,
                                       self->suggestions, &self->count) != CUBLAS_STATUS_SUCCESS)
        self->count = 0;
    return self->count;
}

static void choose(const tilemark_call *call, int candidate) {
    session *self = call->state;
    self->chosen = candidate;
    snprintf(self->kernel, sizeof self->kernel, "suggestion %d of %d", candidate + 1, self->count);
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    session *self = call->state;
    if (self->chosen >= self->count)
        return PEER_HAS_NO_KERNEL;
    const tilemark_problem p = geometry_column_major(call->problem);
    const peer_scalar alpha = peer_scalar_of(&p, p.alpha), beta = peer_scalar_of(&p, p.beta);
    const bool is_hidden = must_hide_scalars(&p);
    memcpy(choice->kernel, self->kernel, sizeof self->kernel);
    choice->arithmetic.unit = best_unit(self->architecture, p.precision);
    return message_of(cublasLtMatmul(
        self->handle, self->product, is_hidden ? self->hidden.on_device : (const void *)&alpha, p.a,
        self->layouts[A], p.b, self->layouts[B], is_hidden ? self->hidden.on_device + 1 : (const void *)&beta,
        p.c, self->layouts[C], p.c, self->layouts[C], &self->suggestions[self->chosen].algo, call->workspace,
        call->workspace_bytes, call->stream));
}

static const audition candidates = {list, choose};

#define FUNCTIONS                                                                                            \
    .user = &candidates, .create = create, .destroy = destroy, .accepts = accepts,                           \
    .workspace = library_workspace, .run = run

#else

#define FUNCTIONS .accepts = accepts_without_cuda, .run = run_without_cuda

#endif

variant_list cublaslt_variants(void) {
    static const tilemark_variant row = {
        .name = "cublaslt",
        .summary = "the fastest of cuBLASLt's suggestions that passes the check, with a 32 MiB workspace; "
                   "what it has a kernel for",
        .op = TILEMARK_GEMM,
        .precisions = (1U << TILEMARK_I32) - 1,
        .device = TILEMARK_CUDA,
        .flags = TILEMARK_PEER | TILEMARK_TAKES_OUTPUT | TILEMARK_TAKES_SCALE | TILEMARK_TAKES_BIAS,
        .arithmetic = {TILEMARK_UNIT_CORES, 1},
        FUNCTIONS};
    return (variant_list){&row, 1};
}
