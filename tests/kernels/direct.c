// Calls a variant on arrays in host memory: in place on the host, and through copies on a GPU.
#include "direct.h"

#include "device/backend.h"
#include "precision.h"

static const backend *backend_of(const direct *self) {
    return self->variant->device == TILEMARK_CUDA ? &cuda_backend : &host_backend;
}

int direct_gpu_count(void) {
    const char *why_none;
    return cuda_backend.count(&why_none);
}

static const char *open_device(direct *self, int ordinal) {
    static struct opened {
        bool is_open;
        device_facts facts;
        void *stream;
    } devices[TILEMARK_HOST + 1];
    struct opened *device = &devices[self->variant->device];
    const char *failure =
        device->is_open ? NULL : backend_of(self)->open(ordinal, &device->facts, &device->stream);
    device->is_open = !failure;
    self->device = device->facts.device;
    self->stream = device->stream;
    return failure;
}

const char *direct_open(direct *self, const char *name, tilemark_op op, int gpu) {
    const bool on_host = gpu == DIRECT_HOST;
    const tilemark_device_kind kind = on_host ? TILEMARK_HOST : TILEMARK_CUDA;
    const tilemark_variant *plan = registry_find_plan(name, kind);
    *self = (direct){.variant = plan ? plan : registry_find(name, op, kind)};
    if (!on_host && gpu >= direct_gpu_count())
        return "there is no such GPU";
    if (!self->variant)
        return "no variant of that name serves this operation on this device";
    const char *failure = open_device(self, on_host ? 0 : gpu);
    if (failure || !self->variant->create)
        return failure;
    return self->variant->create(self->variant, &self->device, &self->state);
}

static void release(const direct *self, struct scratch *scratch) {
    if (scratch->memory)
        backend_of(self)->release(scratch->memory, scratch->bytes);
}

void direct_close(direct *self) {
    if (self->variant->destroy)
        self->variant->destroy(self->state);
    for (int which = 0; which < OPERAND_COUNT; which++)
        release(self, &self->copies[which]);
    release(self, &self->workspace);
}

const char *direct_declines(const direct *self, const tilemark_problem *problem) {
    const tilemark_call call = {.variant = self->variant, .device = &self->device, .problem = problem};
    if (!(self->variant->precisions & 1U << problem->precision))
        return "it lacks this precision";
    return self->variant->accepts ? self->variant->accepts(&call) : NULL;
}

static bool reserve(const direct *self, struct scratch *scratch, size_t bytes) {
    if (bytes > scratch->bytes) {
        release(self, scratch);
        scratch->memory = backend_of(self)->allocate(bytes);
        scratch->bytes = scratch->memory ? bytes : 0;
    }
    return bytes <= scratch->bytes;
}

static const char *queue(direct *self, const tilemark_problem *problem, tilemark_choice *choice) {
    tilemark_call call = {.variant = self->variant, .device = &self->device, .problem = problem};
    const char *reason = direct_declines(self, problem);
    if (reason)
        return reason;
    call.workspace_bytes = self->variant->workspace ? self->variant->workspace(&call) : 0;
    if (!reserve(self, &self->workspace, call.workspace_bytes))
        return "out of memory";
    call.workspace = self->workspace.memory;
    call.state = self->state;
    call.stream = self->stream;
    *choice = (tilemark_choice){.arithmetic = self->variant->arithmetic};
    return self->variant->run(&call, choice);
}

// From the operand's first element to its last.
static size_t span_bytes(const tilemark_problem *problem, operand which) {
    const shape size = operations[problem->op].shape_of(problem, which);
    const bool by_rows = problem->layout == TILEMARK_ROW_MAJOR;
    const int64_t lines = by_rows ? size.rows : size.columns, length = by_rows ? size.columns : size.rows;
    const int64_t elements = lines && length ? (lines - 1) * leading_dimension(problem, which) + length : 0;
    const int64_t strides[] = {problem->stride_a, problem->stride_b, problem->stride_c};
    const int64_t to_last_entry = elements && problem->batch > 1 ? (problem->batch - 1) * strides[which] : 0;
    return (to_last_entry + elements) * operand_precision(problem, which)->bytes;
}

const char *direct_run(direct *self, const tilemark_problem *problem, tilemark_choice *choice) {
    if (self->device.kind == TILEMARK_HOST)
        return queue(self, problem, choice);

    const operation *op = &operations[problem->op];
    void *const arrays[] = {(void *)problem->a, problem->b, problem->c};
    for (int which = 0; which < op->operands && which <= OPERAND_C; which++) {
        const size_t bytes = span_bytes(problem, which);
        if (!reserve(self, &self->copies[which], bytes))
            return "out of memory";
        cuda_backend.copy(self->copies[which].memory, arrays[which], bytes);
    }
    tilemark_problem on_gpu = *problem;
    on_gpu.a = self->copies[OPERAND_A].memory;
    on_gpu.b = self->copies[OPERAND_B].memory;
    on_gpu.c = self->copies[OPERAND_C].memory;
    const char *failure = queue(self, &on_gpu, choice);
    if (failure)
        return failure;
    cuda_backend.copy(arrays[op->output], self->copies[op->output].memory, span_bytes(problem, op->output));
    return cuda_backend.finish();
}
