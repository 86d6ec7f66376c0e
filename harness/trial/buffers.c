// Sizes, allocates and fills a trial's buffers.
#include "buffers.h"

#include "device/host.h"
#include "oracle.h"
#include "policy.h"
#include "regions.h"
#include "screen_setup.h"

#include <math.h>
#include <sys/mman.h>

// NaN in every floating-point format.
static const uint32_t WORKSPACE_POISON = 0xFFFFFFFF;
static const double GIB = 1 << 30;
// Asking what is free takes longer than a small case. If one fails to fit after all, its allocation says so.
static const double SURE_TO_FIT_BYTES = 64 << 20;

// ---- Sizes ----

static double device_bytes_needed(const test_case *test, const tilemark_problem *problem) {
    double total = 0;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        const int copies =
            oracles[problem->op]->reads(problem, which) + (which == operations[problem->op].output);
        if (has_operand(problem, which))
            total += buffer_bytes(test, which) + copies * copy_bytes_of(test, which);
    }
    return total;
}

static bool fits(const char *where, double needed, double available, error *why_not) {
    if (needed > available)
        fail(why_not, EXIT_UNMEASURED, "needs %.4g GiB of %s memory, and %.4g GiB is free", needed / GIB,
             where, available / GIB);
    return needed <= available;
}

static size_t screen_bytes(const rig *in, const dataset *data) {
    const screening described = screening_for(data, NULL);
    return in->backend->screen ? (size_t)folded_bytes(&described) : 0;
}

static double host_bytes_needed(const rig *in, const dataset *data) {
    return fmax(checker_bytes(data, checks_fast(&in->settings, &data->problem)),
                checker_bytes(data, checks_later_calls_fast(&in->settings, &data->problem)));
}

static bool case_fits(const rig *in, const dataset *data, const test_case *test, error *why_not) {
    const double on_device = device_bytes_needed(test, &data->problem), on_host = host_bytes_needed(in, data);
    if (on_device + on_host < SURE_TO_FIT_BYTES)
        return true;
    const double host_free = host_free_bytes() + (double)in->host_bytes;
    if (in->device.kind == TILEMARK_HOST)
        return fits("host", on_device + on_host, host_free, why_not);
    const double device_free = in->backend->free_bytes();
    return fits("device", on_device, device_free, why_not) && fits("host", on_host, host_free, why_not) &&
           fits("device", on_device + (double)screen_bytes(in, data), device_free, why_not);
}

bool size_buffers(trial *self, const dataset *data, const test_case *test, error *why_not) {
    if (!case_fits(self->rig, data, test, why_not))
        return false;
    self->problem = data->problem;
    self->output = operations[data->problem.op].output;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        if (has_operand(&data->problem, which))
            self->regions[which] = region_of(test, which);
    point_at_regions(&self->problem, self->regions);
    return true;
}

// ---- Allocation ----

static bool reserve_host_memory(rig *in, size_t bytes) {
    if (bytes <= in->host_bytes)
        return true;
    void *grown = in->host_memory
                      ? mremap(in->host_memory, in->host_bytes, bytes, MREMAP_MAYMOVE)
                      : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (grown == MAP_FAILED)
        return false;
    madvise(grown, bytes, MADV_HUGEPAGE);
    in->host_memory = grown;
    in->host_bytes = bytes;
    return true;
}

static void *allocate_on_device(const trial *self, size_t bytes, error *why_not) {
    void *memory = self->rig->backend->allocate(bytes);
    if (!memory)
        fail(why_not, EXIT_UNMEASURED, "cannot allocate a buffer of %.4g GiB", (double)bytes / GIB);
    return memory;
}

// A copy of an empty operand still has an address.
static size_t copy_bytes(const region *of) { return packed_bytes(of) + 1; }

static bool allocate_operands(trial *self, error *why_not) {
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        if (!has_operand(&self->problem, which))
            continue;
        region *buffer = &self->regions[which];
        buffer->base = allocate_on_device(self, buffer->bytes, why_not);
        if (!buffer->base)
            return false;
        if (!oracles[self->problem.op]->reads(&self->problem, which))
            continue;
        self->inputs[which] = allocate_on_device(self, copy_bytes(buffer), why_not);
        if (!self->inputs[which])
            return false;
    }
    self->answer = allocate_on_device(self, copy_bytes(&self->regions[self->output]), why_not);
    return self->answer != NULL;
}

bool fill_buffers(trial *self, const dataset *data, error *why_not) {
    const double host_bytes = host_bytes_needed(self->rig, data);
    if (!reserve_host_memory(self->rig, (size_t)host_bytes)) {
        fail(why_not, EXIT_UNMEASURED, "cannot allocate %.4g GiB of host memory", host_bytes / GIB);
        return false;
    }
    if (!allocate_operands(self, why_not))
        return false;
    self->folded_bytes = screen_bytes(self->rig, data);
    if (self->folded_bytes && !(self->folded = allocate_on_device(self, self->folded_bytes, why_not)))
        return false;
    point_at_regions(&self->problem, self->regions);
    const run_settings *settings = &self->rig->settings;
    checker_open(&self->checker, data, checks_fast(settings, &data->problem), self->rig->host_memory);
    self->checks_later_fast = checks_later_calls_fast(settings, &data->problem);
    upload_inputs(self);
    return true;
}

bool allocate_workspace(const trial *self, contender *who, error *why_not) {
    const backend *device = self->rig->backend;
    const size_t wanted = who->call.workspace_bytes;
    if (wanted == 0)
        return true;
    if ((double)wanted >= SURE_TO_FIT_BYTES &&
        !fits("workspace", (double)wanted, device->free_bytes(), why_not))
        return false;
    const size_t bytes = (wanted + sizeof(uint32_t) - 1) / sizeof(uint32_t) * sizeof(uint32_t);
    region *space = &who->workspace;
    *space = (region){.bytes = bytes + 2 * GUARD_STEP_BYTES,
                      .first = GUARD_STEP_BYTES,
                      .lines = 1,
                      .line_bytes = bytes,
                      .pitch_bytes = bytes,
                      .poison = WORKSPACE_POISON};
    space->base = allocate_on_device(self, space->bytes, why_not);
    if (!space->base)
        return false;
    who->call.workspace = first_element(space);
    device->lay_out(space, NULL);
    return true;
}

static void release(const trial *self, void *memory, size_t bytes) {
    if (memory)
        self->rig->backend->release(memory, bytes);
}

void release_buffers(trial *self) {
    for (size_t i = 0; i < self->contender_count; i++)
        release(self, self->contenders[i].workspace.base, self->contenders[i].workspace.bytes);
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        release(self, self->regions[which].base, self->regions[which].bytes);
        release(self, self->inputs[which], copy_bytes(&self->regions[which]));
    }
    release(self, self->folded, self->folded_bytes);
    release(self, self->answer, copy_bytes(&self->regions[self->output]));
}

// ---- Contents ----

void upload_inputs(const trial *self) {
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        if (self->inputs[which])
            self->rig->backend->copy(self->inputs[which], self->checker.data.operands[which],
                                     packed_bytes(&self->regions[which]));
}

void lay_out_operands(const trial *self) {
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        if (self->regions[which].base)
            self->rig->backend->lay_out(&self->regions[which], self->inputs[which]);
}

void restore_output(const trial *self) {
    if (needs_restoring(self))
        self->rig->backend->lay_out(&self->regions[self->output], self->inputs[self->output]);
}

// The answer's buffer lends its room.
void lay_out_used_output(const trial *self) {
    const region *output = &self->regions[self->output];
    const size_t bytes = packed_bytes(output);
    const region spare = {self->answer, bytes, .lines = 1, bytes, bytes, LEFTOVER, 0, 0};
    if (!needs_restoring(self))
        self->rig->backend->lay_out(&spare, NULL);
    self->rig->backend->lay_out(output, needs_restoring(self) ? self->inputs[self->output] : self->answer);
}

void gather_answer(const trial *self) {
    self->rig->backend->gather(self->answer, &self->regions[self->output]);
}

void download_answer(const trial *self) {
    self->rig->backend->copy(self->checker.staging, self->answer, packed_bytes(&self->regions[self->output]));
}
