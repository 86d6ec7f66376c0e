// Makes a call, then checks what it wrote, what it should have left alone, and its answer.
#include "checks.h"

#include "buffers.h"
#include "calls.h"
#include "clock.h"
#include "emulator/emulator.h"
#include "last_call.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

// Long enough for a kernel on another stream to start.
enum { HEAD_START_US = 50 };

static const char *const operand_names[] = {"A", "B", "C"};

// ---- Calls ----

// The device is idle before and after, so the order of streams plays no part.
static void call_plainly(const trial *self, contender *who) {
    const backend *device = self->worker->backend;
    emulator_set_order(EMULATOR_FORWARD);
    lay_out_operands(self);
    end_watch(self, who);
    const double start_s = now_s();
    begin_watch(self, who);
    queue_call(self, who);
    end_watch(self, who);
    who->call_s = now_s() - start_s;
    device->gather(self->answer, &self->regions[self->output]);
}

// The stream is held while the operands, the call and the reading of the answer are queued behind one
// another. Work that a variant puts on another stream, and so outside the timed interval, runs before its
// operands are written. In the emulator, threads run in the opposite order.
static void call_under_strain(const trial *self, contender *who) {
    const backend *device = self->worker->backend;
    emulator_set_order(EMULATOR_REVERSE);
    begin_watch(self, who);
    device->hold();
    lay_out_operands(self);
    queue_call(self, who);
    device->gather(self->answer, &self->regions[self->output]);
    if (self->worker->device.kind == TILEMARK_CUDA)
        usleep(HEAD_START_US);
    device->resume();
    end_watch(self, who);
}

// ---- Memory ----

static void describe_change(const region *in, const char *name, size_t at, size_t element_bytes,
                            error *fault) {
    if (at < in->first) {
        fail(fault, EXIT_WRONG, "guard band: wrote %zu bytes before the start of %s", in->first - at, name);
    } else if (at >= region_end(in)) {
        fail(fault, EXIT_WRONG, "guard band: wrote %zu bytes past the end of %s",
             (at - region_end(in)) / element_bytes * element_bytes + element_bytes, name);
    } else {
        const size_t slot = (at - in->first) / in->pitch_bytes;
        const bool is_spare = in->spare_after && slot % (in->spare_after + 1) == in->spare_after;
        const bool is_padding = is_spare || (at - in->first) % in->pitch_bytes >= in->line_bytes;
        fail(fault, EXIT_WRONG,
             is_padding ? "padding: wrote to %s[%zu], which is outside the matrix"
                        : "inputs: changed %s[%zu]",
             name, (at - in->first) / element_bytes);
    }
}

static bool is_intact(const trial *self, const region *buffer, const void *input, bool writable,
                      const char *name, error *fault) {
    const size_t at = buffer->base ? self->worker->backend->find_change(buffer, input, writable) : UNCHANGED;
    if (at != UNCHANGED)
        describe_change(buffer, name, at, precisions[self->problem.precision].bytes, fault);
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

// The variant's own tile, or a common one if it has none.
static void name_element(const trial *self, const contender *who, const deviation *at, char *name,
                         size_t size) {
    enum { USUAL_TILE = 32 };
    const tilemark_variant *variant = who->call.variant;
    const int height = variant->tile_m > 0 ? variant->tile_m : USUAL_TILE;
    const int width = variant->tile_n > 0 ? variant->tile_n : USUAL_TILE;
    char entry[48] = "";
    if (self->problem.batch > 1)
        snprintf(entry, sizeof entry, " of matrix %" PRId64, at->entry);
    snprintf(name, size, "%s(%" PRId64 ", %" PRId64 ")%s, in tile (%" PRId64 ", %" PRId64 ") of %d x %d",
             operand_names[self->output], at->row, at->column, entry, at->row / height, at->column / width,
             height, width);
}

enum { NUMBER_TEXT_SIZE = 64 };

// With enough digits to tell the accumulator's numbers apart.
static const char *number_text(const precision *type, tilemark_scalar z, char text[static NUMBER_TEXT_SIZE]) {
    const int digits = (int)ceil(type->accumulator->digits * log10(2)) + 1;
    const int length = snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, z.real);
    if (type->parts > 1)
        snprintf(text + length, NUMBER_TEXT_SIZE - length, "%+.*gi", digits, z.imag);
    return text;
}

static void describe_error(const trial *self, const contender *who, const verdict *found, error *fault) {
    const deviation *worst = &found->worst;
    const precision *type = &precisions[self->problem.precision];
    char element[160], got[NUMBER_TEXT_SIZE], expected[NUMBER_TEXT_SIZE];
    name_element(self, who, worst, element, sizeof element);
    number_text(type, worst->got, got);
    number_text(type, worst->expected, expected);
    if (!is_finite(worst->got) && is_finite(worst->expected)) {
        fail(fault, EXIT_WRONG,
             "poison: %s: got %s, expected %s%s; it was not written, or something was read that must not be",
             element, got, found->of_residual ? "a solution for " : "", expected);
        return;
    }
    fail(fault, EXIT_WRONG, "accuracy: %s: got %s, expected %s%s; test ratio %.4g, limit %.4g", element, got,
         expected, found->of_residual ? " (the solution multiplied back, and alpha B)" : "", worst->ratio,
         self->checker.limit);
}

// Whether the first matrix of a batch's answer is the only one that is not as the call found it.
static bool ignored_batch(const trial *self, const char *answer) {
    const region *output = &self->regions[self->output];
    const char *before = self->checker.data.operands[self->output];
    const size_t bytes = packed_bytes(output);
    size_t changed_end = bytes;
    for (size_t at = bytes; at-- > 0 && answer[at] == (before ? before[at] : poison_byte(output, at));)
        changed_end = at;
    return self->problem.batch > 1 && changed_end > 0 && changed_end <= bytes / (size_t)self->problem.batch;
}

static void record_verdict(const trial *self, const verdict *found, outcome *into) {
    snprintf(into->check, sizeof into->check, "%s", found->fast ? "fast" : "full");
    into->error_ratio = found->worst.ratio;
    into->error_limit = self->checker.limit;
    into->relative_error = found->relative_error;
}

// A last call that passes leaves the first call's figures in the outcome.
static bool answer_is_right(trial *self, contender *who, error *fault) {
    void *answer = self->checker.staging;
    self->worker->backend->copy(answer, self->answer, packed_bytes(&self->regions[self->output]));
    if (self->inputs_changed)
        undo_change(&self->checker.data, answer);
    const uint64_t fingerprint = answer_fingerprint(&self->checker.data, answer);
    if (self->inputs_changed && fingerprint == who->fingerprint)
        return true;

    const verdict found = checker_judge(&self->checker, answer);
    if (!self->inputs_changed)
        who->fingerprint = fingerprint;
    if (!self->inputs_changed || !found.passed)
        record_verdict(self, &found, &who->outcome);
    if (found.passed)
        return true;
    if (!self->inputs_changed && ignored_batch(self, answer))
        fail(fault, EXIT_WRONG,
             "batch: wrote only the first of %" PRId64
             " matrices; follow the problem's `batch` and strides, or decline batches in `accepts`",
             self->problem.batch);
    else
        describe_error(self, who, &found, fault);
    return false;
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
        cause = self->worker->device.kind == TILEMARK_CUDA
                    ? "stream: right only on an idle device (is work on another stream, or is there a race?)"
                    : "order: right in some calls or thread orders only (is a barrier missing?)";
    who->outcome = failed;
    settle_as(self, who, ROW_WRONG, "%s; %s", cause, fault.message);
}
