// The library's functions: each checks a problem, plans it as `auto` does, and queues it.
#include "arguments.h"
#include "forecast.h"
#include "tuning.h"

#include <math.h>
#include <string.h>

enum { WORKSPACE_ALIGNMENT = 256 };

// The first tilemark_problem ended with `c`. Programs built then pass no size.
enum { FIRST_PROBLEM_BYTES = offsetof(tilemark_problem, c) + sizeof(void *) };

static tilemark_status fail(tilemark_context *context, tilemark_status status, const char *message) {
    context->message = message;
    return status;
}

// Members that the caller's structure lacks become zero. Those that the library's lacks must be zero, which
// always means what the call meant before they existed.
static const char *copy_problem(tilemark_problem *to, const tilemark_problem *from, size_t bytes) {
    if (!from)
        return "problem is NULL";
    if (bytes < FIRST_PROBLEM_BYTES)
        return "problem_bytes is less than the size of any tilemark_problem";
    for (size_t i = sizeof *to; i < bytes; i++)
        if (((const char *)from)[i] != 0)
            return "problem sets a member that this libtilemark is too old to know";
    *to = (tilemark_problem){0};
    memcpy(to, from, bytes < sizeof *to ? bytes : sizeof *to);
    return NULL;
}

// Clears what the last call left in the context, and copies and checks the problem.
static tilemark_status begin(tilemark_context *context, tilemark_problem *own,
                             const tilemark_problem *problem, size_t problem_bytes) {
    if (!context)
        return TILEMARK_BAD_ARGUMENT;
    context->needed_bytes = 0;
    const char *fault = copy_problem(own, problem, problem_bytes);
    context->message = fault ? fault : fault_in_problem(own);
    return context->message ? TILEMARK_BAD_ARGUMENT : TILEMARK_SUCCESS;
}

static tilemark_status run_auto(tilemark_context *context, const tilemark_problem *problem, bool queue) {
    const target *on = NULL;
    const char *failure = find_target(&on);
    if (failure)
        return fail(context, TILEMARK_DEVICE_FAILED, failure);
    failure = tuning_fault(on);
    if (failure)
        return fail(context, TILEMARK_BAD_TUNING, failure);
    const tilemark_call call = {.device = &on->device,
                                .problem = problem,
                                .workspace = context->workspace,
                                .workspace_bytes = context->workspace ? context->workspace_bytes : 0,
                                .stream = context->stream};
    failure = on->kernels->run_auto(&call, queue, &context->needed_bytes);
    if (failure)
        return fail(context, TILEMARK_DEVICE_FAILED, failure);
    if (queue && context->needed_bytes > call.workspace_bytes)
        return fail(context, TILEMARK_NEEDS_WORKSPACE, "workspace is smaller than needed_bytes");
    return TILEMARK_SUCCESS;
}

tilemark_status tilemark_workspace_sized(tilemark_context *context, const tilemark_problem *problem,
                                         size_t problem_bytes) {
    tilemark_problem own;
    const tilemark_status status = begin(context, &own, problem, problem_bytes);
    return status ? status : run_auto(context, &own, false);
}

tilemark_status tilemark_private_forecast(tilemark_context *context, const tilemark_problem *problem,
                                          size_t problem_bytes, double *time_us) {
    tilemark_problem own;
    tilemark_status status = begin(context, &own, problem, problem_bytes);
    status = status ? status : run_auto(context, &own, false);
    const target *on = NULL;
    *time_us = INFINITY;
    if (status || find_target(&on))
        return status;
    const double *constants = on->kernels->constants(&(size_t){0});
    tilemark_call call = {.device = &on->device, .problem = &own};
    call.variant = on->kernels->choose(&call, constants);
    if (call.variant)
        *time_us = on->kernels->predict_us(&call, constants);
    return TILEMARK_SUCCESS;
}

tilemark_status tilemark_run_sized(tilemark_context *context, const tilemark_problem *problem,
                                   size_t problem_bytes) {
    tilemark_problem own;
    const tilemark_status status = begin(context, &own, problem, problem_bytes);
    if (status)
        return status;
    const char *missing = missing_operand(&own);
    if (missing)
        return fail(context, TILEMARK_BAD_ARGUMENT, missing);
    if ((uintptr_t)context->workspace % WORKSPACE_ALIGNMENT != 0)
        return fail(context, TILEMARK_BAD_ARGUMENT, "workspace is not aligned to 256 bytes");
    // Kernels form addresses even in an operand that they never read, which C++ does not allow with NULL.
    own.b = own.b ? own.b : own.c;
    own.a = own.a ? own.a : own.b;
    return run_auto(context, &own, true);
}

// The parentheses keep the header's macros off these two.
tilemark_status(tilemark_workspace)(tilemark_context *context, const tilemark_problem *problem) {
    return tilemark_workspace_sized(context, problem, FIRST_PROBLEM_BYTES);
}

tilemark_status(tilemark_run)(tilemark_context *context, const tilemark_problem *problem) {
    return tilemark_run_sized(context, problem, FIRST_PROBLEM_BYTES);
}

tilemark_status tilemark_gemm(tilemark_context *context, tilemark_precision precision, tilemark_layout layout,
                              tilemark_trans transa, tilemark_trans transb, int64_t m, int64_t n, int64_t k,
                              tilemark_scalar alpha, const void *a, int64_t lda, const void *b, int64_t ldb,
                              tilemark_scalar beta, void *c, int64_t ldc) {
    // clang-format off
    const tilemark_problem problem = {
        .op = TILEMARK_GEMM, .precision = precision, .layout = layout, .transa = transa, .transb = transb,
        .m = m, .n = n, .k = k, .alpha = alpha, .beta = beta, .batch = 1,
        .a = a, .lda = lda, .b = (void *)b, .ldb = ldb, .c = c, .ldc = ldc};
    // clang-format on
    return tilemark_run(context, &problem);
}

tilemark_status tilemark_trsm(tilemark_context *context, tilemark_precision precision, tilemark_layout layout,
                              tilemark_side side, tilemark_uplo uplo, tilemark_trans transa,
                              tilemark_diag diag, int64_t m, int64_t n, tilemark_scalar alpha, const void *a,
                              int64_t lda, void *b, int64_t ldb) {
    // clang-format off
    const tilemark_problem problem = {
        .op = TILEMARK_TRSM, .precision = precision, .layout = layout, .side = side, .uplo = uplo,
        .transa = transa, .diag = diag, .m = m, .n = n, .alpha = alpha, .batch = 1,
        .a = a, .lda = lda, .b = b, .ldb = ldb};
    // clang-format on
    return tilemark_run(context, &problem);
}
