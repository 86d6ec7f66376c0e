// The openblas rows: the peer on the host.
#include "peers.h"

#include <cblas.h>
#include <limits.h>
#include <stdbool.h>

static const enum CBLAS_TRANSPOSE transposes[] = {[TILEMARK_NO_TRANS] = CblasNoTrans,
                                                  [TILEMARK_TRANS] = CblasTrans,
                                                  [TILEMARK_CONJ_TRANS] = CblasConjTrans};
static const enum CBLAS_ORDER layouts[] = {
    [TILEMARK_COL_MAJOR] = CblasColMajor, [TILEMARK_ROW_MAJOR] = CblasRowMajor};

static const char *accepts(const tilemark_call *call) {
    const tilemark_problem *p = call->problem;
    if (p->lda > INT_MAX || p->ldb > INT_MAX || p->ldc > INT_MAX)
        return "takes leading dimensions below 2^31";
    return NULL;
}

// BLAS reads neither A nor B when alpha is zero, but OpenBLAS's kernels for small matrices multiply their
// product by that zero, which keeps a NaN. An empty sum means the same and reads nothing.
static void multiply(const tilemark_problem *p) {
    const bool has_product = !alpha_is_zero(p) && p->k != 0;
    const peer_scalar alpha = peer_scalar_of(p, has_product ? p->alpha : (tilemark_scalar){0, 0});
    const peer_scalar beta = peer_scalar_of(p, p->beta);
#define ARGUMENTS(alpha, beta)                                                                               \
    layouts[p->layout], transposes[p->transa], transposes[p->transb], (int)p->m, (int)p->n,                  \
        has_product ? (int)p->k : 0, (alpha), p->a, (int)p->lda, p->b, (int)p->ldb, (beta), p->c,            \
        (int)p->ldc
    if (p->precision == TILEMARK_F32)
        cblas_sgemm(ARGUMENTS(alpha.singles[0], beta.singles[0]));
    else if (p->precision == TILEMARK_F64)
        cblas_dgemm(ARGUMENTS(alpha.doubles[0], beta.doubles[0]));
    else
        (p->precision == TILEMARK_C32 ? cblas_cgemm : cblas_zgemm)(ARGUMENTS(&alpha, &beta));
#undef ARGUMENTS
}

// BLAS has no such call, so a program makes a pass of its own.
static void add_bias(const tilemark_problem *problem) {
    const tilemark_problem p = geometry_column_major(problem);
    const int64_t parts = FORMATS[p.precision].is_complex ? 2 : 1;
    for (int64_t column = 0; column < p.n; column++) {
        void *line = batch_entry(&p, p.c, p.ldc, column);
        if (accumulates_in_double(p.precision))
            cblas_daxpy((int)(p.m * parts), 1, p.bias, 1, line, 1);
        else
            cblas_saxpy((int)(p.m * parts), 1, p.bias, 1, line, 1);
    }
}

static void solve(const tilemark_problem *p) {
    const peer_scalar alpha = peer_scalar_of(p, p->alpha);
#define ARGUMENTS(alpha)                                                                                     \
    layouts[p->layout], p->side == TILEMARK_LEFT ? CblasLeft : CblasRight,                                   \
        p->uplo == TILEMARK_LOWER ? CblasLower : CblasUpper, transposes[p->transa],                          \
        p->diag == TILEMARK_UNIT ? CblasUnit : CblasNonUnit, (int)p->m, (int)p->n, (alpha), p->a,            \
        (int)p->lda, p->b, (int)p->ldb
    if (p->precision == TILEMARK_F32)
        cblas_strsm(ARGUMENTS(alpha.singles[0]));
    else if (p->precision == TILEMARK_F64)
        cblas_dtrsm(ARGUMENTS(alpha.doubles[0]));
    else
        (p->precision == TILEMARK_C32 ? cblas_ctrsm : cblas_ztrsm)(ARGUMENTS(&alpha));
#undef ARGUMENTS
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    const tilemark_problem *all = call->problem;
    tilemark_problem one = *all;
    for (int64_t entry = 0; entry < all->batch; entry++) {
        one.a = batch_entry(all, all->a, all->stride_a, entry);
        one.b = batch_entry(all, all->b, all->stride_b, entry);
        one.c = batch_entry(all, all->c, all->stride_c, entry);
        (one.op == TILEMARK_GEMM ? multiply : solve)(&one);
        if (one.has_bias)
            add_bias(&one);
    }
    return NULL;
}

#define ROW(operation, text)                                                                                 \
    {                                                                                                        \
        .name = "openblas", .summary = (text), .op = (operation), .precisions = BLAS_PRECISIONS,             \
        .device = TILEMARK_HOST, .flags = TILEMARK_PEER | TILEMARK_TAKES_BIAS, .accepts = accepts,           \
        .run = run                                                                                           \
    }

variant_list openblas_variants(void) {
    static const tilemark_variant rows[] = {
        ROW(TILEMARK_GEMM, "OpenBLAS's GEMM on the host's cores; any size, a batch in a loop"),
        ROW(TILEMARK_TRSM, "OpenBLAS's TRSM on the host's cores; any size, a batch in a loop")};
    return (variant_list){rows, sizeof rows / sizeof *rows};
}
