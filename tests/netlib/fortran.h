// The routines that the adapter exports. Fortran passes everything by address, and then the length of each
// string, which these have no use for.
#pragma once

#define GEMM_PARAMETERS                                                                                      \
    const char *transa, const char *transb, const int *m, const int *n, const int *k, const void *alpha,     \
        const void *a, const int *lda, const void *b, const int *ldb, const void *beta, void *c,             \
        const int *ldc
#define GEMM_ARGUMENTS transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc

#define TRSM_PARAMETERS                                                                                      \
    const char *side, const char *uplo, const char *transa, const char *diag, const int *m, const int *n,    \
        const void *alpha, const void *a, const int *lda, void *b, const int *ldb
#define TRSM_ARGUMENTS side, uplo, transa, diag, m, n, alpha, a, lda, b, ldb

typedef void fortran_gemm(GEMM_PARAMETERS);
typedef void fortran_trsm(TRSM_PARAMETERS);

fortran_gemm sgemm_, dgemm_, cgemm_, zgemm_;
fortran_trsm strsm_, dtrsm_, ctrsm_, ztrsm_;
