// The border between the runner and a variant's code.
#include "calls.h"

#include "support/clock.h"
#include "variants/emulation.h"
#include "variants/peers/candidates.h"
#include "variants/python.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void deliver(const trial *self, contender *who, bool device_lost) {
    const watch *shared = self->rig->watch;
    who->settled = true;
    self->rig->deliver(self->rig->recipient, who->index, shared->has_pledge ? &shared->pledge : &who->outcome,
                       device_lost);
}

static void withdraw_times(outcome *from, row_status status) {
    outcome kept = blank_outcome(status);
    snprintf(kept.check, sizeof kept.check, "%s", from->check);
    snprintf(kept.inputs_key, sizeof kept.inputs_key, "%s", from->inputs_key);
    kept.wants_wide_guards = from->wants_wide_guards;
    kept.choice = from->choice;
    kept.error_ratio = from->error_ratio;
    kept.error_limit = from->error_limit;
    kept.relative_error = from->relative_error;
    *from = kept;
}

void settle(const trial *self, contender *who) { deliver(self, who, false); }

void settle_as(const trial *self, contender *who, row_status status, const char *reason, ...) {
    withdraw_times(&who->outcome, status);
    va_list arguments;
    va_start(arguments, reason);
    vsnprintf(who->outcome.reason, sizeof who->outcome.reason, reason, arguments);
    va_end(arguments);
    settle(self, who);
}

outcome *pledge_as_wrong(const trial *self, contender *who) {
    watch *shared = self->rig->watch;
    withdraw_times(&who->outcome, ROW_WRONG);
    shared->pledge = who->outcome;
    shared->suspect = who->index;
    shared->has_pledge = true;
    return &shared->pledge;
}

void honour_pledge(const trial *self, contender *who) {
    if (!who->settled)
        settle(self, who);
    self->rig->watch->has_pledge = false;
}

void begin_watch(const trial *self, const contender *who) {
    self->rig->watch->suspect = who->index;
    self->rig->watch->deadline_s = now_s() + self->rig->settings.timeout_s;
}

void end_watch(const trial *self, contender *who) {
    const char *failure = self->rig->backend->finish();
    self->rig->watch->deadline_s = INFINITY;
    if (!failure)
        return;
    // After a bad access, CUDA fails every later call in the process. The runner starts another.
    withdraw_times(&who->outcome, ROW_CRASHED);
    snprintf(who->outcome.reason, sizeof who->outcome.reason, "device error: %s", failure);
    who->outcome.wants_wide_guards = true;
    deliver(self, who, true);
}

const char *ask_variant(const trial *self, contender *who, size_t *workspace_bytes) {
    const tilemark_variant *variant = who->call.variant;
    begin_watch(self, who);
    enter_modes(who->modes);
    const char *reason = variant->accepts ? variant->accepts(&who->call) : NULL;
    if (!reason && variant->flags & TILEMARK_EMULATED)
        reason = emulator_declines(who->call.problem);
    *workspace_bytes = !reason && variant->workspace ? variant->workspace(&who->call) : 0;
    leave_modes(who->modes);
    end_watch(self, who);
    return reason;
}

// A Python variant's first call on a problem may import, compile and autotune, and has a time-out of its own
// until it returns.
static const char *run_python(const trial *self, contender *who, const tilemark_call *call,
                              tilemark_choice *choice) {
    const void *problem = who->call.problem;
    if (memcmp(who->prepared_for, problem, sizeof who->prepared_for) == 0)
        return python_host->run(call, choice);
    memcpy(who->prepared_for, problem, sizeof who->prepared_for);
    watch *shared = self->rig->watch;
    shared->compiling = true;
    shared->deadline_s = now_s() + self->rig->settings.compile_timeout_s;
    const char *failure = python_host->prepare(call, self->rig->settings.ordinal);
    if (!failure)
        failure = python_host->run(call, choice);
    begin_watch(self, who);
    shared->compiling = false;
    return failure;
}

void queue_bare_call(const trial *self, contender *who) {
    tilemark_choice *choice = &who->outcome.choice;
    *choice = (tilemark_choice){.arithmetic = who->call.variant->arithmetic};
    // A variant that rewrites its arguments, const or not, must not change the case for the others.
    tilemark_problem problem = *who->call.problem;
    tilemark_call call = who->call;
    call.problem = &problem;
    who->calls++;
    enter_modes(who->modes);
    const bool is_python = is_python_variant(call.variant);
    const char *failure = is_python ? run_python(self, who, &call, choice) : call.variant->run(&call, choice);
    leave_modes(who->modes);
    choice->kernel[sizeof choice->kernel - 1] = '\0';
    if (failure == PEER_HAS_NO_KERNEL)
        settle_as(self, who, ROW_SKIPPED, "%s", failure);
    else if (failure && is_python)
        settle_as(self, who, python_host->status, "%s", failure);
    else if (failure)
        settle_as(self, who, ROW_CRASHED, "launch: %s", failure);
}

void collect_result(const trial *self, contender *who) {
    if (who->settled || !is_python_variant(who->call.variant))
        return;
    enter_modes(who->modes);
    const char *failure = python_host->collect(&who->call);
    leave_modes(who->modes);
    if (failure)
        settle_as(self, who, python_host->status, "%s", failure);
}

void queue_call(const trial *self, contender *who) {
    queue_bare_call(self, who);
    collect_result(self, who);
}
