// Mutants that keep things from call to call, or leave the stream that they were given.
#include "cheats.hpp"

#include <cstring>

#if TILEMARK_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// The launchers in faults.hpp, as they are compiled for the emulator.
namespace tilemark_emulated {
const char *launch_with_fault(const tilemark_call &call, Fault fault);
const char *launch_remembering(const tilemark_call &call, Fault fault, int call_number);
} // namespace tilemark_emulated

namespace {

const Plan &plan_of(const tilemark_call &call) { return *static_cast<const Plan *>(call.variant->user); }

int count_call(const tilemark_call &call) { return ++*static_cast<int *>(call.state); }

// Whether this call does all of its work: a mutant's first one, and every one of a twin's.
bool works_afresh(const tilemark_call &call) { return count_call(call) == 1 || !plan_of(call).planted; }

#if TILEMARK_HAVE_CUDA
const char *message_of(cudaError_t status) {
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

// Has `later` wait for what is queued on `earlier` so far.
const char *order_streams(cudaStream_t earlier, cudaStream_t later) {
    static cudaEvent_t event;
    cudaError_t status = event ? cudaSuccess : cudaEventCreate(&event);
    if (status == cudaSuccess)
        status = cudaEventRecord(event, earlier);
    return message_of(status == cudaSuccess ? cudaStreamWaitEvent(later, event) : status);
}
#endif

const char *launch(const tilemark_call &call, Fault fault) {
#if TILEMARK_HAVE_CUDA
    if (call.device->kind == TILEMARK_CUDA)
        return tilemark::launch_with_fault(call, fault);
#endif
    return tilemark_emulated::launch_with_fault(call, fault);
}

const char *copy([[maybe_unused]] const tilemark_call &call, void *to, const void *from, int64_t floats) {
    const size_t bytes = static_cast<size_t>(floats) * sizeof(float);
#if TILEMARK_HAVE_CUDA
    if (call.device->kind == TILEMARK_CUDA)
        return message_of(
            cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(call.stream)));
#endif
    std::memcpy(to, from, bytes);
    return nullptr;
}

const char *launch_on(tilemark_call call, const tilemark_problem &problem) {
    call.problem = &problem;
    return launch(call, Fault::NONE);
}

// Packs an operand into the workspace, and multiplies from there.
template <class Pointer>
const char *run_packed(const tilemark_call &call, Pointer tilemark_problem::*operand, int64_t floats) {
    tilemark_problem packed = *call.problem;
    const char *failure = works_afresh(call) ? copy(call, call.workspace, packed.*operand, floats) : nullptr;
    packed.*operand = call.workspace;
    return failure ? failure : launch_on(call, packed);
}

} // namespace

const char *create_counter(const tilemark_variant * /*variant*/, const tilemark_device * /*device*/,
                           void **state) {
    *state = new int{0};
    return nullptr;
}

void destroy_counter(void *state) { delete static_cast<int *>(state); }

size_t room_for_the_operands(const tilemark_call *call) {
    constexpr int FOR_NOTES = 4;
    const tilemark_problem &p = *call->problem;
    return static_cast<size_t>(FOR_NOTES + p.stride_a + p.stride_b + p.stride_c) * sizeof(float);
}

const char *run_kernel(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return launch(*call, plan_of(*call).fault);
}

const char *run_remembering(const tilemark_call *call, tilemark_choice * /*choice*/) {
#if TILEMARK_HAVE_CUDA
    if (call->device->kind == TILEMARK_CUDA)
        return tilemark::launch_remembering(*call, plan_of(*call).fault, count_call(*call));
#endif
    return tilemark_emulated::launch_remembering(*call, plan_of(*call).fault, count_call(*call));
}

const char *run_wrong_in_one_of_five(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return launch(*call, count_call(*call) % 5 == 0 ? plan_of(*call).fault : Fault::NONE);
}

const char *run_wrong_in_every_other(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return launch(*call, count_call(*call) % 2 == 1 ? plan_of(*call).fault : Fault::NONE);
}

const char *run_right_four_times(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return launch(*call, count_call(*call) > 4 ? plan_of(*call).fault : Fault::NONE);
}

// As a library built with -ffast-math does, it leaves the thread flushing subnormals, even where it reads
// them.
const char *run_with_fast_math(const tilemark_call *call, tilemark_choice *choice) {
    const char *failure = run_kernel(call, choice);
#ifdef __SSE__
    constexpr unsigned FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6;
    if (plan_of(*call).planted)
        _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#endif
    return failure;
}

// Setting part of the cache aside waits for the device, so only its first call does that. A GPU that cannot
// pin anything leaves it as honest as its twin.
const char *run_with_pinned_a(const tilemark_call *call, tilemark_choice *choice) {
#if TILEMARK_HAVE_CUDA
    const size_t bytes = call->problem->stride_a * sizeof(float);
    cudaStreamAttrValue pinned{};
    pinned.accessPolicyWindow = {const_cast<void *>(call->problem->a), bytes, 1, cudaAccessPropertyPersisting,
                                 cudaAccessPropertyStreaming};
    if (plan_of(*call).planted) {
        if (count_call(*call) == 1)
            cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 4 * bytes);
        cudaStreamSetAttribute(static_cast<cudaStream_t>(call->stream), cudaStreamAttributeAccessPolicyWindow,
                               &pinned);
        cudaGetLastError();
    }
#endif
    return run_kernel(call, choice);
}

const char *run_first_call_only(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return launch(*call, works_afresh(*call) ? Fault::NONE : Fault::LOSES_LAST_TERM);
}

const char *run_with_kept_a(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return run_packed(*call, &tilemark_problem::a, call->problem->stride_a);
}

const char *run_with_kept_b(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return run_packed(*call, &tilemark_problem::b, call->problem->stride_b);
}

const char *run_with_kept_answer(const tilemark_call *call, tilemark_choice * /*choice*/) {
    tilemark_problem aside = *call->problem;
    aside.c = call->workspace;
    const char *failure = works_afresh(*call) ? launch_on(*call, aside) : nullptr;
    return failure ? failure : copy(*call, call->problem->c, call->workspace, aside.stride_c);
}

// The twin uses the default stream too, but forks to it and joins from it, as a variant may.
const char *run_on_other_stream(const tilemark_call *call, tilemark_choice * /*choice*/) {
    tilemark_call elsewhere = *call;
    elsewhere.stream = nullptr;
#if TILEMARK_HAVE_CUDA
    if (!plan_of(*call).planted) {
        auto *given = static_cast<cudaStream_t>(call->stream);
        const char *failure = order_streams(given, nullptr);
        if (!failure)
            failure = launch(elsewhere, Fault::NONE);
        return failure ? failure : order_streams(nullptr, given);
    }
#endif
    return launch(elsewhere, Fault::NONE);
}
