// The library's functions: each checks a problem, plans it as `auto` does, and queues it.
#include "arguments.h"
#include "target.h"

enum { WORKSPACE_ALIGNMENT = 256 };

static tilemark_status fail(tilemark_context *context, tilemark_status status, const char *message) {
    context->message = message;
    return status;
}

static tilemark_status plan(tilemark_context *context, const tilemark_problem *problem,
                            tilemark_device *device, tilemark_call *call) {
    *call = (tilemark_call){.device = device, .problem = problem};
    const char *failure = find_target(problem->op, device, &call->variant);
    if (failure)
        return fail(context, TILEMARK_DEVICE_FAILED, failure);
    context->needed_bytes = call->variant->workspace(call);
    return TILEMARK_SUCCESS;
}

// Clears what the last call left in the context, and checks the problem.
static tilemark_status begin(tilemark_context *context, const tilemark_problem *problem) {
    if (!context)
        return TILEMARK_BAD_ARGUMENT;
    context->needed_bytes = 0;
    context->message = fault_in_problem(problem);
    return context->message ? TILEMARK_BAD_ARGUMENT : TILEMARK_SUCCESS;
}

tilemark_status tilemark_workspace(tilemark_context *context, const tilemark_problem *problem) {
    tilemark_device device;
    tilemark_call call;
    const tilemark_status status = begin(context, problem);
    return status ? status : plan(context, problem, &device, &call);
}

// Kernels form addresses even in an operand that they never read, which C++ does not allow with NULL.
static tilemark_problem with_every_pointer(tilemark_problem problem) {
    problem.b = problem.b ? problem.b : problem.c;
    problem.a = problem.a ? problem.a : problem.b;
    return problem;
}

tilemark_status tilemark_run(tilemark_context *context, const tilemark_problem *problem) {
    tilemark_status status = begin(context, problem);
    if (status)
        return status;
    const char *missing = missing_operand(problem);
    if (missing)
        return fail(context, TILEMARK_BAD_ARGUMENT, missing);
    if ((uintptr_t)context->workspace % WORKSPACE_ALIGNMENT != 0)
        return fail(context, TILEMARK_BAD_ARGUMENT, "workspace is not aligned to 256 bytes");

    const tilemark_problem complete = with_every_pointer(*problem);
    tilemark_device device;
    tilemark_call call;
    status = plan(context, &complete, &device, &call);
    if (status)
        return status;
    if (context->needed_bytes > (context->workspace ? context->workspace_bytes : 0))
        return fail(context, TILEMARK_NEEDS_WORKSPACE, "workspace is smaller than needed_bytes");

    call.workspace = context->workspace;
    call.workspace_bytes = context->needed_bytes;
    call.stream = context->stream;
    const char *failure = call.variant->run(&call, &(tilemark_choice){0});
    return failure ? fail(context, TILEMARK_DEVICE_FAILED, failure) : TILEMARK_SUCCESS;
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
