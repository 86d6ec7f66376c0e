// Stands in for cuBLAS's GEMM and TRSM.
#include "stand_in.h"

// A function's name gives one type for all, or leaves them to its arguments.
typedef struct types {
    int a, b, result, compute;
} types;

static const types HALF = {NV_F16, NV_F16, NV_F16, NV_COMPUTE_16F},
                   SINGLE = {NV_F32, NV_F32, NV_F32, NV_COMPUTE_32F},
                   DOUBLE = {NV_F64, NV_F64, NV_F64, NV_COMPUTE_64F},
                   SINGLE_COMPLEX = {NV_C32, NV_C32, NV_C32, NV_COMPUTE_32F},
                   DOUBLE_COMPLEX = {NV_C64, NV_C64, NV_C64, NV_COMPUTE_64F};

typedef enum batching { STRIDED, POINTER_ARRAYS } batching;

static bool ask(original *known, int library, const char *name, void *handle, void *answer) {
    int (*const get)(void *, void *) = find_original(known, library, name);
    return get && get(handle, answer) == NV_SUCCESS;
}

static int attempt(int library, void *handle, types of, const void *alpha, const void *beta, batching kind,
                   tilemark_problem problem) {
    static original stream, pointer_mode, math_mode, multiprocessor_target;
    call self = {.problem = problem};
    arithmetic asked = {of.a, of.b, of.result, of.compute, .alpha = alpha, .beta = beta};
    int multiprocessors = 0;
    if (handle && ask(&stream, library, "cublasGetStream_v2", handle, (void *)&self.stream) &&
        ask(&pointer_mode, library, "cublasGetPointerMode_v2", handle, &asked.pointer_mode) &&
        ask(&math_mode, library, "cublasGetMathMode", handle, &asked.math_mode) &&
        ask(&multiprocessor_target, library, "cublasGetSmCountTarget", handle, &multiprocessors))
        read_arithmetic(&self, &asked);
    else
        pass_on(&self, PASSED_BAD_ARGUMENT);
    if (multiprocessors)
        pass_on(&self, PASSED_PART_OF_GPU);
    if (kind == POINTER_ARRAYS) {
        pass_on(&self, PASSED_POINTER_ARRAYS);
        self.guesses |= GUESSED_STRIDES;
        self.problem.a = self.problem.b = self.problem.c = NULL;
    }
    return route(&self);
}

// ---- The signatures, for sizes of either width ----

// NOLINTBEGIN(bugprone-macro-parentheses): `whole` is a type.
// clang-format off
#define GEMM_ATTEMPT(of, kind, ...) \
    attempt(library, handle, of, alpha, beta, kind, (tilemark_problem){ \
        .op = TILEMARK_GEMM, .transa = transa, .transb = transb, .m = m, .n = n, .k = k, \
        .a = a, .lda = lda, .b = b, .ldb = ldb, .c = c, .ldc = ldc, __VA_ARGS__})
#define TRSM_ATTEMPT(of, kind, count) \
    attempt(library, handle, of, alpha, NULL, kind, (tilemark_problem){ \
        .op = TILEMARK_TRSM, .side = side, .uplo = uplo, .transa = transa, .diag = diag, .m = m, .n = n, \
        .a = a, .lda = lda, .b = b, .ldb = ldb, .batch = count})

#define GEMM_HEAD(whole) void *handle, int transa, int transb, whole m, whole n, whole k, const void *alpha
#define GEMM_HEAD_ARGUMENTS handle, transa, transb, m, n, k, alpha
#define STRIDES .batch = batch, .stride_a = stride_a, .stride_b = stride_b, .stride_c = stride_c
#define NAMED_TYPES(compute) ((types){a_type, b_type, c_type, compute})

#define PLAIN_GEMM(whole, name, of) STAND_IN(name, CUBLAS, \
    (GEMM_HEAD(whole), void *a, whole lda, void *b, whole ldb, const void *beta, void *c, whole ldc), \
    (GEMM_HEAD_ARGUMENTS, a, lda, b, ldb, beta, c, ldc), GEMM_ATTEMPT(of, STRIDED, .batch = 1))

#define BATCHED_GEMM(whole, name, of) STAND_IN(name, CUBLAS, \
    (GEMM_HEAD(whole), void *a, whole lda, void *b, whole ldb, const void *beta, void *c, whole ldc, whole batch), \
    (GEMM_HEAD_ARGUMENTS, a, lda, b, ldb, beta, c, ldc, batch), GEMM_ATTEMPT(of, POINTER_ARRAYS, .batch = batch))

#define STRIDED_GEMM(whole, name, of) STAND_IN(name, CUBLAS, \
    (GEMM_HEAD(whole), void *a, whole lda, long long stride_a, void *b, whole ldb, long long stride_b, \
     const void *beta, void *c, whole ldc, long long stride_c, whole batch), \
    (GEMM_HEAD_ARGUMENTS, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, batch), \
    GEMM_ATTEMPT(of, STRIDED, STRIDES))

// The name gives the type of the scalars. In any other, cuBLAS would read them as another type than we do.
#define TYPED_GEMM_EX(whole, name, is_complex) STAND_IN(name, CUBLAS, \
    (GEMM_HEAD(whole), void *a, int a_type, whole lda, void *b, int b_type, whole ldb, const void *beta, \
     void *c, int c_type, whole ldc), \
    (GEMM_HEAD_ARGUMENTS, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc), \
    GEMM_ATTEMPT(NAMED_TYPES((c_type == NV_C32) == is_complex ? NV_COMPUTE_32F : 0), STRIDED, .batch = 1))

#define GEMM_EX(whole, name, unused) STAND_IN(name, CUBLAS, \
    (GEMM_HEAD(whole), void *a, int a_type, whole lda, void *b, int b_type, whole ldb, const void *beta, \
     void *c, int c_type, whole ldc, int compute, int algorithm), \
    (GEMM_HEAD_ARGUMENTS, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, compute, algorithm), \
    GEMM_ATTEMPT(NAMED_TYPES(compute), STRIDED, .batch = 1))

#define BATCHED_GEMM_EX(whole, name, unused) STAND_IN(name, CUBLAS, \
    (GEMM_HEAD(whole), void *a, int a_type, whole lda, void *b, int b_type, whole ldb, const void *beta, \
     void *c, int c_type, whole ldc, whole batch, int compute, int algorithm), \
    (GEMM_HEAD_ARGUMENTS, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, batch, compute, algorithm), \
    GEMM_ATTEMPT(NAMED_TYPES(compute), POINTER_ARRAYS, .batch = batch))

#define STRIDED_GEMM_EX(whole, name, unused) STAND_IN(name, CUBLAS, \
    (GEMM_HEAD(whole), void *a, int a_type, whole lda, long long stride_a, void *b, int b_type, whole ldb, \
     long long stride_b, const void *beta, void *c, int c_type, whole ldc, long long stride_c, whole batch, \
     int compute, int algorithm), \
    (GEMM_HEAD_ARGUMENTS, a, a_type, lda, stride_a, b, b_type, ldb, stride_b, beta, c, c_type, ldc, stride_c, \
     batch, compute, algorithm), \
    GEMM_ATTEMPT(NAMED_TYPES(compute), STRIDED, STRIDES))

#define TRSM_PARAMETERS(whole) void *handle, int side, int uplo, int transa, int diag, whole m, whole n, \
    const void *alpha, void *a, whole lda, void *b, whole ldb
#define TRSM_ARGUMENTS handle, side, uplo, transa, diag, m, n, alpha, a, lda, b, ldb

#define PLAIN_TRSM(whole, name, of) \
    STAND_IN(name, CUBLAS, (TRSM_PARAMETERS(whole)), (TRSM_ARGUMENTS), TRSM_ATTEMPT(of, STRIDED, 1))

#define BATCHED_TRSM(whole, name, of) STAND_IN(name, CUBLAS, \
    (TRSM_PARAMETERS(whole), whole batch), (TRSM_ARGUMENTS, batch), TRSM_ATTEMPT(of, POINTER_ARRAYS, batch))

#define BOTH(signature, name, name_64, of) signature(int, name, of) signature(int64_t, name_64, of)
// NOLINTEND(bugprone-macro-parentheses)

// ---- The functions ----

BOTH(PLAIN_GEMM, cublasHgemm, cublasHgemm_64, HALF)
BOTH(PLAIN_GEMM, cublasSgemm_v2, cublasSgemm_v2_64, SINGLE)
BOTH(PLAIN_GEMM, cublasDgemm_v2, cublasDgemm_v2_64, DOUBLE)
BOTH(PLAIN_GEMM, cublasCgemm_v2, cublasCgemm_v2_64, SINGLE_COMPLEX)
BOTH(PLAIN_GEMM, cublasZgemm_v2, cublasZgemm_v2_64, DOUBLE_COMPLEX)

BOTH(STRIDED_GEMM, cublasHgemmStridedBatched, cublasHgemmStridedBatched_64, HALF)
BOTH(STRIDED_GEMM, cublasSgemmStridedBatched, cublasSgemmStridedBatched_64, SINGLE)
BOTH(STRIDED_GEMM, cublasDgemmStridedBatched, cublasDgemmStridedBatched_64, DOUBLE)
BOTH(STRIDED_GEMM, cublasCgemmStridedBatched, cublasCgemmStridedBatched_64, SINGLE_COMPLEX)
BOTH(STRIDED_GEMM, cublasZgemmStridedBatched, cublasZgemmStridedBatched_64, DOUBLE_COMPLEX)

BOTH(TYPED_GEMM_EX, cublasSgemmEx, cublasSgemmEx_64, false)
BOTH(TYPED_GEMM_EX, cublasCgemmEx, cublasCgemmEx_64, true)
BOTH(GEMM_EX, cublasGemmEx, cublasGemmEx_64, )
BOTH(STRIDED_GEMM_EX, cublasGemmStridedBatchedEx, cublasGemmStridedBatchedEx_64, )

BOTH(PLAIN_TRSM, cublasStrsm_v2, cublasStrsm_v2_64, SINGLE)
BOTH(PLAIN_TRSM, cublasDtrsm_v2, cublasDtrsm_v2_64, DOUBLE)
BOTH(PLAIN_TRSM, cublasCtrsm_v2, cublasCtrsm_v2_64, SINGLE_COMPLEX)
BOTH(PLAIN_TRSM, cublasZtrsm_v2, cublasZtrsm_v2_64, DOUBLE_COMPLEX)

// These are only counted.
BOTH(BATCHED_GEMM, cublasHgemmBatched, cublasHgemmBatched_64, HALF)
BOTH(BATCHED_GEMM, cublasSgemmBatched, cublasSgemmBatched_64, SINGLE)
BOTH(BATCHED_GEMM, cublasDgemmBatched, cublasDgemmBatched_64, DOUBLE)
BOTH(BATCHED_GEMM, cublasCgemmBatched, cublasCgemmBatched_64, SINGLE_COMPLEX)
BOTH(BATCHED_GEMM, cublasZgemmBatched, cublasZgemmBatched_64, DOUBLE_COMPLEX)
BOTH(BATCHED_GEMM_EX, cublasGemmBatchedEx, cublasGemmBatchedEx_64, )
BOTH(BATCHED_TRSM, cublasStrsmBatched, cublasStrsmBatched_64, SINGLE)
BOTH(BATCHED_TRSM, cublasDtrsmBatched, cublasDtrsmBatched_64, DOUBLE)
BOTH(BATCHED_TRSM, cublasCtrsmBatched, cublasCtrsmBatched_64, SINGLE_COMPLEX)
BOTH(BATCHED_TRSM, cublasZtrsmBatched, cublasZtrsmBatched_64, DOUBLE_COMPLEX)
