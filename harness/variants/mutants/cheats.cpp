// Mutants that keep things from call to call, or leave the stream that they were given.
#include "cheats.hpp"

#include <algorithm>
#include <cstring>

#if TILEMARK_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

// The launcher in faulty_kernels.cu, as it is compiled for the emulator.
namespace tilemark_emulated {
const char *launch_with_fault(const tilemark_call &call, Fault fault);
}

namespace {

const Plan &plan_of(const tilemark_call &call) { return *static_cast<const Plan *>(call.variant->user); }

// Whether this call does all of its work: a mutant's first one, and every one of a twin's.
bool works_afresh(const tilemark_call &call) {
    return (*static_cast<int *>(call.state))++ == 0 || !plan_of(call).planted;
}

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

size_t room_for_any_operand(const tilemark_call *call) {
    const tilemark_problem &p = *call->problem;
    return static_cast<size_t>(std::max({p.stride_a, p.stride_b, p.stride_c})) * sizeof(float);
}

const char *run_kernel(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return launch(*call, plan_of(*call).planted ? plan_of(*call).fault : Fault::NONE);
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
