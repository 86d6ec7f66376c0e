// A cuBLAS and cuBLASLt of release VERSION that compute nothing. Each thread keeps the name and the arguments
// of its last GEMM or TRSM.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { NOT_INITIALIZED = 1, INVALID_VALUE = 7, MOST_ARGUMENTS = 23, ATTRIBUTES = 40 };

typedef struct handle {
    int version, pointer_mode, math_mode, multiprocessors;
    void *stream;
} handle;

int cublasCreate_v2(handle **made) {
    *made = calloc(1, sizeof **made);
    (*made)->version = VERSION;
    return 0;
}
int cublasLtCreate(handle **made) { return cublasCreate_v2(made); }

static int check(const handle *of) { return of && of->version == VERSION ? 0 : NOT_INITIALIZED; }

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type.
#define SETTING(setter, getter, type, member)                                                                \
    int setter(handle *of, type value) { return of->member = value, check(of); }                             \
    int getter(const handle *of, type *value) { return *value = of->member, check(of); }
// NOLINTEND(bugprone-macro-parentheses)

SETTING(cublasSetStream_v2, cublasGetStream_v2, void *, stream)
SETTING(cublasSetPointerMode_v2, cublasGetPointerMode_v2, int, pointer_mode)
SETTING(cublasSetMathMode, cublasGetMathMode, int, math_mode)
SETTING(cublasSetSmCountTarget, cublasGetSmCountTarget, int, multiprocessors)

// ---- Descriptors: each attribute's size, as a digit, and their values ----

typedef struct descriptor {
    const char *sizes;
    int64_t values[ATTRIBUTES];
} descriptor;

static int make(descriptor **made, descriptor from) {
    *made = memcpy(malloc(sizeof from), &from, sizeof from);
    return 0;
}

int cublasLtMatmulDescCreate(descriptor **made, int compute_type, int scale_type) {
    const char *sizes =
        VERSION == 12 ? "4444444480888884488888488144488" : "444444448088888448888848814000044";
    return make(made, (descriptor){sizes, {compute_type, scale_type, [6] = 2, [7] = 1, [26] = -1}});
}

int cublasLtMatrixLayoutCreate(descriptor **made, int type, int64_t rows, int64_t columns, int64_t ld) {
    return make(made,
                (descriptor){VERSION == 12 ? "44888488" : "448884884", {type, 0, rows, columns, ld, 1}});
}

static int copy(const descriptor *of, size_t name, void *to, const void *from, size_t bytes) {
    if (name >= strlen(of->sizes) || (size_t)(of->sizes[name] - '0') != bytes)
        return INVALID_VALUE;
    memcpy(to, from, bytes);
    return 0;
}

#define ATTRIBUTES_OF(setter, getter)                                                                        \
    int setter(descriptor *of, unsigned name, const void *value, size_t bytes) {                             \
        return copy(of, name, &of->values[name], value, bytes);                                              \
    }                                                                                                        \
    int getter(const descriptor *of, unsigned name, void *value, size_t bytes, size_t *written) {            \
        *written = bytes;                                                                                    \
        return copy(of, name, value, &of->values[name], bytes);                                              \
    }

ATTRIBUTES_OF(cublasLtMatmulDescSetAttribute, cublasLtMatmulDescGetAttribute)
ATTRIBUTES_OF(cublasLtMatrixLayoutSetAttribute, cublasLtMatrixLayoutGetAttribute)

// ---- Calls ----

static _Thread_local struct last_call {
    const char *name;
    intptr_t arguments[MOST_ARGUMENTS];
} last;

struct last_call *mock_last_call(void) {
    return &last;
}

// Every argument is a whole number or a pointer, so each has a word of its own. The words past a function's
// last mean nothing.
// clang-format off
#define WORDS(word) word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, \
    word m, word n, word o, word p, word q, word r, word s, word t, word u, word v, word w
#define CALL(function) \
    int function(WORDS(intptr_t)) { return last = (struct last_call){#function, {WORDS()}}, check((handle *)a); }
#define BOTH(function) CALL(function) CALL(function##_64)
#define GEMMS(letter, plain) BOTH(plain) BOTH(cublas##letter##gemmStridedBatched) BOTH(cublas##letter##gemmBatched)
#define GEMMS_AND_TRSMS(letter) \
    GEMMS(letter, cublas##letter##gemm_v2) BOTH(cublas##letter##trsm_v2) BOTH(cublas##letter##trsmBatched)

GEMMS(H, cublasHgemm) GEMMS_AND_TRSMS(S) GEMMS_AND_TRSMS(D) GEMMS_AND_TRSMS(C) GEMMS_AND_TRSMS(Z)
BOTH(cublasSgemmEx) BOTH(cublasCgemmEx) BOTH(cublasGemmEx) BOTH(cublasGemmStridedBatchedEx) BOTH(cublasGemmBatchedEx)
CALL(cublasLtMatmul)
