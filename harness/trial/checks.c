// Makes the calls that are not timed, each in circumstances that show one kind of fault.
#include "checks.h"

#include "answers.h"
#include "buffers.h"
#include "calls.h"
#include "host_time.h"
#include "inputs.h"
#include "platform/emulator/emulator.h"
#include "support/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// Long enough for a kernel on another stream to start.
static const double HEAD_START_S = 100e-6;

// ---- Calls ----

// The device is idle before and after, so the order of streams plays no part.
static void call_plainly(const trial *self, contender *who) {
    emulator_set_order(EMULATOR_FORWARD);
    end_watch(self, who);
    const double start_s = now_s();
    begin_watch(self, who);
    queue_clocked_call(self, who);
    end_watch(self, who);
    who->call_s = now_s() - start_s;
    gather_answer(self);
}

// The stream is held while the operands, the call and the reading of the answer are queued behind one
// another. Work that a variant puts on another stream, and so outside the timed interval, runs before its
// operands are written. In the emulator, threads run in the opposite order.
static void call_under_strain(trial *self, contender *who) {
    const backend *device = self->rig->backend;
    emulator_set_order(EMULATOR_REVERSE);
    begin_watch(self, who);
    device->hold();
    queue_new_inputs(self);
    lay_out_operands(self);
    queue_call(self, who);
    gather_answer(self);
    // A sleep can last a millisecond longer than it was asked to.
    for (const double end_s = now_s() + HEAD_START_S;
         self->rig->device.kind == TILEMARK_CUDA && now_s() < end_s;) {
    }
    device->resume();
    end_watch(self, who);
}

// ---- Checks ----

// Only the project's own kernels are emulated, and there each call is slow.
static bool gets_every_check(const contender *who) {
    return !who->settled && !(who->call.variant->flags & TILEMARK_EMULATED);
}

static void settle_as_wrong(const trial *self, contender *who, uint64_t key, const char *cause,
                            const error *fault) {
    if (key != SEED_INPUTS)
        snprintf(who->outcome.inputs_key, sizeof who->outcome.inputs_key, "%" PRIu64, key);
    settle_as(self, who, ROW_WRONG, "%s; call %ld: %s", cause, who->calls, fault->message);
}

static void check_call(trial *self, contender *who, const char *cause) {
    error fault;
    if (!who->settled && !call_was_right(self, who, &fault))
        settle_as_wrong(self, who, self->drawn_key, cause, &fault);
}

void check_first_calls(trial *self, contender *who) {
    error fault;
    lay_out_operands(self);
    call_plainly(self, who);
    if (!who->settled && !first_call_was_right(self, who, &fault))
        settle_as(self, who, ROW_WRONG, "%s", fault.message);
    if (!gets_every_check(who))
        return;
    lay_out_operands(self);
    call_plainly(self, who);
    check_call(self, who, "repeat: wrong when called again on the same inputs");
}

void check_small_change(trial *self, contender *who) {
    if (!gets_every_check(who))
        return;
    queue_small_change(self, 1);
    lay_out_used_output(self);
    call_plainly(self, who);
    check_call(self, who, "small change: wrong once a few inputs had changed, and the output held no NaN");
}

void check_timed_call(trial *self, contender *who) {
    check_call(self, who, "timed call: wrong on new inputs (is something kept, or is there a race?)");
}

void check_last_call(trial *self, contender *who) {
    error fault, again;
    if (self->rig->settings.inputs_key)
        self->next_key = self->rig->settings.inputs_key;
    call_under_strain(self, who);
    if (who->settled || call_was_right(self, who, &fault))
        return;

    // A plain call tells a fault of ordering from one of memory.
    const contender failed = *who;
    const uint64_t failed_key = self->drawn_key;
    queue_new_inputs(self);
    lay_out_operands(self);
    call_plainly(self, who);
    if (who->settled)
        return;
    const char *cause = "last call: wrong on new inputs (is something kept from an earlier call?)";
    if (call_was_right(self, who, &again))
        cause = self->rig->device.kind == TILEMARK_CUDA
                    ? "stream: right only on an idle device (is work on another stream, or is there a race?)"
                    : "order: right in some calls or thread orders only (is a barrier missing?)";
    *who = failed;
    settle_as_wrong(self, who, failed_key, cause, &fault);
}
