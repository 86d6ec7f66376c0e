// Exports Fortran's GEMM and TRSM and routes them to a variant, so that Netlib's testers can judge it.
//
//   TILEMARK_VARIANT  NAME, or a name for each operation: gemm=NAME,trsm=NAME
//   TILEMARK_DEVICE   auto (the default: the first GPU, or else the host), cuda, cuda:N or host
//
// Whatever stops the variant from running ends the process: there is no other BLAS to fall back on.
#include "direct.h"
#include "fortran.h"
#include "precision.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void xerbla_(const char *routine, const int *argument, size_t routine_length);

static _Noreturn void stop(const char *subject, const char *reason) {
    fprintf(stderr, "netlib adapter: %s: %s\n", subject, reason);
    abort();
}

// ---- The variant and its device ----

static int chosen_gpu(void) {
    const char *device = getenv("TILEMARK_DEVICE");
    if (!device || strcmp(device, "auto") == 0)
        return direct_gpu_count() > 0 ? 0 : DIRECT_HOST;
    if (strcmp(device, "host") == 0)
        return DIRECT_HOST;
    if (strcmp(device, "cuda") == 0)
        return 0;
    int gpu = 0, length = 0;
    if (sscanf(device, "cuda:%4d%n", &gpu, &length) != 1 || device[length] != '\0' || gpu < 0)
        stop(device, "TILEMARK_DEVICE must be auto, cuda, cuda:N or host");
    return gpu;
}

// A name given for the operation beats one given for all.
static void choose_name(const char *op, char *name, size_t size) {
    const char *setting = getenv("TILEMARK_VARIANT");
    const size_t op_length = strlen(op);
    name[0] = '\0';
    for (const char *item = setting ? setting : ""; *item; item += strspn(item, ", ")) {
        const int length = (int)strcspn(item, ", ");
        if (strncmp(item, op, op_length) == 0 && item[op_length] == '=')
            snprintf(name, size, "%.*s", length - (int)op_length - 1, item + op_length + 1);
        else if (!name[0] && !memchr(item, '=', length))
            snprintf(name, size, "%.*s", length, item);
        item += length;
    }
    if (!name[0])
        stop(op, "TILEMARK_VARIANT names no variant: set it to NAME or to gemm=NAME,trsm=NAME");
}

static direct *variant_for(tilemark_op op) {
    static direct opened[TILEMARK_TRSM + 1];
    direct *self = &opened[op];
    if (self->variant)
        return self;
    char name[128];
    choose_name(operations[op].name, name, sizeof name);
    const int gpu = chosen_gpu();
    const char *failure = direct_open(self, name, op, gpu);
    if (failure)
        stop(name, failure);
    fprintf(stderr, "netlib adapter: %s runs %s on %s\n", operations[op].name, name,
            gpu == DIRECT_HOST ? "host" : "cuda");
    return self;
}

// ---- Arguments ----

// The letter's place among the choices, which are in the order of the enumeration, or -1.
static int letter(const char *argument, const char *choices) {
    const char *found = *argument ? strchr(choices, toupper((unsigned char)*argument)) : NULL;
    return found ? (int)(found - choices) : -1;
}

static bool is_too_short(const tilemark_problem *problem, operand which) {
    return leading_dimension(problem, which) < tight_leading_dimension(problem, which);
}

static tilemark_scalar scalar_at(tilemark_precision type, const void *address) {
    double parts[2] = {0};
    precisions[type].stored->load(parts, address, (size_t)precisions[type].parts);
    return (tilemark_scalar){parts[0], parts[1]};
}

// Reports the first bad argument, by its place in the call, or else runs the problem.
static void call(const char *routine, const tilemark_problem *problem, const bool *is_bad, int count) {
    for (int argument = 1; argument < count; argument++)
        if (is_bad[argument]) {
            xerbla_(routine, &argument, strlen(routine));
            return;
        }
    direct *self = variant_for(problem->op);
    tilemark_choice choice;
    const char *failure = direct_run(self, problem, &choice);
    if (failure)
        stop(self->variant->name, failure);
}

static void gemm(const char *routine, tilemark_precision type, GEMM_PARAMETERS) {
    const int op_a = letter(transa, "NTC"), op_b = letter(transb, "NTC");
    const tilemark_problem problem = {.op = TILEMARK_GEMM,
                                      .precision = type,
                                      .transa = op_a,
                                      .transb = op_b,
                                      .m = *m,
                                      .n = *n,
                                      .k = *k,
                                      .alpha = scalar_at(type, alpha),
                                      .beta = scalar_at(type, beta),
                                      .lda = *lda,
                                      .ldb = *ldb,
                                      .ldc = *ldc,
                                      .batch = 1,
                                      .a = a,
                                      .b = (void *)b,
                                      .c = c};
    const bool is_bad[] = {[1] = op_a < 0,
                           [2] = op_b < 0,
                           [3] = *m < 0,
                           [4] = *n < 0,
                           [5] = *k < 0,
                           [8] = is_too_short(&problem, OPERAND_A),
                           [10] = is_too_short(&problem, OPERAND_B),
                           [13] = is_too_short(&problem, OPERAND_C)};
    call(routine, &problem, is_bad, sizeof is_bad / sizeof *is_bad);
}

static void trsm(const char *routine, tilemark_precision type, TRSM_PARAMETERS) {
    const int hand = letter(side, "LR"), half = letter(uplo, "LU"), op_a = letter(transa, "NTC"),
              unit = letter(diag, "NU");
    const tilemark_problem problem = {.op = TILEMARK_TRSM,
                                      .precision = type,
                                      .side = hand,
                                      .uplo = half,
                                      .transa = op_a,
                                      .diag = unit,
                                      .m = *m,
                                      .n = *n,
                                      .alpha = scalar_at(type, alpha),
                                      .lda = *lda,
                                      .ldb = *ldb,
                                      .batch = 1,
                                      .a = a,
                                      .b = b};
    const bool is_bad[] = {[1] = hand < 0,
                           [2] = half < 0,
                           [3] = op_a < 0,
                           [4] = unit < 0,
                           [5] = *m < 0,
                           [6] = *n < 0,
                           [9] = is_too_short(&problem, OPERAND_A),
                           [11] = is_too_short(&problem, OPERAND_B)};
    call(routine, &problem, is_bad, sizeof is_bad / sizeof *is_bad);
}

void sgemm_(GEMM_PARAMETERS) { gemm("SGEMM ", TILEMARK_F32, GEMM_ARGUMENTS); }
void dgemm_(GEMM_PARAMETERS) { gemm("DGEMM ", TILEMARK_F64, GEMM_ARGUMENTS); }
void cgemm_(GEMM_PARAMETERS) { gemm("CGEMM ", TILEMARK_C32, GEMM_ARGUMENTS); }
void zgemm_(GEMM_PARAMETERS) { gemm("ZGEMM ", TILEMARK_C64, GEMM_ARGUMENTS); }

void strsm_(TRSM_PARAMETERS) { trsm("STRSM ", TILEMARK_F32, TRSM_ARGUMENTS); }
void dtrsm_(TRSM_PARAMETERS) { trsm("DTRSM ", TILEMARK_F64, TRSM_ARGUMENTS); }
void ctrsm_(TRSM_PARAMETERS) { trsm("CTRSM ", TILEMARK_C32, TRSM_ARGUMENTS); }
void ztrsm_(TRSM_PARAMETERS) { trsm("ZTRSM ", TILEMARK_C64, TRSM_ARGUMENTS); }
