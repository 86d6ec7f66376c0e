// Makes the calls that are not timed, each in circumstances that show one kind of fault.
#include "checks.h"

#include "answers.h"
#include "audition.h"
#include "buffers.h"
#include "calls.h"
#include "inputs.h"
#include "inquest.h"
#include "plain_call.h"
#include "platform/emulator/emulator.h"
#include "support/clock.h"

// Long enough for a kernel on another stream to start.
static const double HEAD_START_S = 100e-6;

// ---- Calls ----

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

static void check_call(trial *self, contender *who, occasion when) {
    fault found = {0};
    if (who->settled || (when == FIRST_CALL ? first_call_was_right : call_was_right)(self, who, &found))
        return;
    if (audition_of(who->call.variant))
        withdraw_candidate(self, who, &found);
    else
        hold_inquest(self, who, when, &found);
}

void check_first_calls(trial *self, contender *who) {
    lay_out_operands(self);
    call_plainly(self, who);
    check_call(self, who, FIRST_CALL);
    if (!gets_every_check(who))
        return;
    lay_out_operands(self);
    call_plainly(self, who);
    check_call(self, who, REPEATED_CALL);
}

void check_small_change(trial *self, contender *who) {
    if (!gets_every_check(who))
        return;
    queue_small_change(self, 1);
    lay_out_used_output(self);
    call_plainly(self, who);
    check_call(self, who, SMALL_CHANGE);
}

void check_timed_call(trial *self, contender *who) { check_call(self, who, TIMED_CALL); }

void check_last_call(trial *self, contender *who) {
    if (self->rig->settings.inputs_key)
        self->next_key = self->rig->settings.inputs_key;
    call_under_strain(self, who);
    check_call(self, who, LAST_CALL);
}
