// Makes a call, then checks what it wrote, what it should have left alone, and its answer.
#include "checks.h"

#include "buffers.h"
#include "calls.h"
#include "diagnosis.h"
#include "host_time.h"
#include "last_call.h"
#include "platform/emulator/emulator.h"
#include "support/clock.h"

#include <stdio.h>
#include <unistd.h>

// Long enough for a kernel on another stream to start.
enum { HEAD_START_US = 50 };

// ---- Calls ----

// The device is idle before and after, so the order of streams plays no part.
static void call_plainly(const trial *self, contender *who) {
    const backend *device = self->rig->backend;
    emulator_set_order(EMULATOR_FORWARD);
    lay_out_operands(self);
    end_watch(self, who);
    const double start_s = now_s();
    begin_watch(self, who);
    queue_clocked_call(self, who);
    end_watch(self, who);
    who->call_s = now_s() - start_s;
    device->gather(self->answer, &self->regions[self->output]);
}

// The stream is held while the operands, the call and the reading of the answer are queued behind one
// another. Work that a variant puts on another stream, and so outside the timed interval, runs before its
// operands are written. In the emulator, threads run in the opposite order.
static void call_under_strain(const trial *self, contender *who) {
    const backend *device = self->rig->backend;
    emulator_set_order(EMULATOR_REVERSE);
    begin_watch(self, who);
    device->hold();
    lay_out_operands(self);
    queue_call(self, who);
    device->gather(self->answer, &self->regions[self->output]);
    if (self->rig->device.kind == TILEMARK_CUDA)
        usleep(HEAD_START_US);
    device->resume();
    end_watch(self, who);
}

// ---- Memory ----

static bool is_intact(const trial *self, const region *buffer, const void *input, bool writable,
                      const char *name, error *fault) {
    const size_t at = buffer->base ? self->rig->backend->find_change(buffer, input, writable) : UNCHANGED;
    if (at != UNCHANGED)
        diagnose_change(buffer, name, at, precisions[self->problem.precision].bytes, fault);
    return at == UNCHANGED;
}

static bool memory_is_intact(const trial *self, const contender *who, error *fault) {
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        if (!is_intact(self, &self->regions[which], self->inputs[which], which == self->output,
                       operand_names[which], fault))
            return false;
    return is_intact(self, &who->workspace, NULL, true, "the workspace", fault);
}

// ---- The answer ----

static void record_assessment(const trial *self, const assessment *found, outcome *into) {
    snprintf(into->check, sizeof into->check, "%s", found->fast ? "fast" : "full");
    into->error_ratio = found->worst.ratio;
    into->error_limit = self->checker.limit;
    into->relative_error = found->relative_error;
}

// A last call that passes leaves the first call's figures in the outcome.
static bool answer_is_right(trial *self, contender *who, error *fault) {
    void *answer = self->checker.staging;
    self->rig->backend->copy(answer, self->answer, packed_bytes(&self->regions[self->output]));
    if (self->inputs_changed)
        undo_change(&self->checker.data, answer);
    const uint64_t fingerprint = answer_fingerprint(&self->checker.data, answer);
    if (self->inputs_changed && fingerprint == who->fingerprint)
        return true;

    const assessment found = checker_assess(&self->checker, answer);
    if (!self->inputs_changed)
        who->fingerprint = fingerprint;
    if (!self->inputs_changed || !found.passed)
        record_assessment(self, &found, &who->outcome);
    if (!found.passed)
        diagnose_answer(self, who, &found, answer, fault);
    return found.passed;
}

static bool call_was_right(trial *self, contender *who, error *fault) {
    const bool answered = answer_is_right(self, who, fault);
    // A stray write is the likelier cause of both, so its message stands.
    if (memory_is_intact(self, who, fault))
        return answered;
    // It may have reached the copies that other variants' operands are written from.
    upload_inputs(self);
    return false;
}

void check_first_call(trial *self, contender *who) {
    error fault;
    call_plainly(self, who);
    if (!who->settled && !call_was_right(self, who, &fault))
        settle_as(self, who, ROW_WRONG, "%s", fault.message);
}

void check_last_call(trial *self, contender *who) {
    error fault, again;
    call_under_strain(self, who);
    if (who->settled || call_was_right(self, who, &fault))
        return;

    // A plain call on the same inputs tells a fault of ordering from one of memory.
    const outcome failed = who->outcome;
    call_plainly(self, who);
    if (who->settled)
        return;
    const char *cause =
        "last call: wrong once its inputs changed in place (is something kept from an earlier call?)";
    if (call_was_right(self, who, &again))
        cause = self->rig->device.kind == TILEMARK_CUDA
                    ? "stream: right only on an idle device (is work on another stream, or is there a race?)"
                    : "order: right in some calls or thread orders only (is a barrier missing?)";
    who->outcome = failed;
    settle_as(self, who, ROW_WRONG, "%s; %s", cause, fault.message);
}
