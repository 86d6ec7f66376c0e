// The order in which causes are considered: what the numbers fit, whether the answer repeats, which poison
// was read, and where the wrong elements lie.
#include "inquest.h"

#include "answers.h"
#include "buffers.h"
#include "calls.h"
#include "causes/fit.h"
#include "causes/location.h"
#include "inputs.h"
#include "poison_trace.h"

#include <inttypes.h>
#include <stdio.h>

// Calls on the inputs that failed, and at most on new ones.
enum { REPEATS = 2, MOST_RENEWALS = 6 };
// Other inputs of the same pattern may take a poor kernel over the limit, but not by this factor.
static const double GROSS_EXCESS = 1000;
// Stale operands, and work that runs before its operands exist, spoil at least this share of the answer.
static const double MOSTLY = 0.5;

typedef struct inquest {
    follow_up calls;
    evidence evidence;
    occasion when;
    // Of the answer that failed.
    testimony first;
    fit numbers;
    cause location;

    bool varies, repeats_are_right; // On the same inputs.
    bool is_right_on_new_inputs;    // In a plain call that followed those.
} inquest;

// ---- Follow-up calls ----

static bool had_used_output(const inquest *self) {
    return self->when == SMALL_CHANGE || self->when == TIMED_CALL;
}

// A first call must find the workspace as that one did.
static void lay_out_as_before(const inquest *self) {
    const trial *in = self->calls.trial;
    lay_out_operands(in);
    if (had_used_output(self))
        lay_out_used_output(in);
    if (self->when == FIRST_CALL && self->calls.who->workspace.base)
        in->rig->backend->lay_out(&self->calls.who->workspace, NULL);
}

static bool was_right(const inquest *self) {
    return call_was_right(self->calls.trial, self->calls.who, &(fault){0});
}

static void repeat_call(inquest *self, int most) {
    for (int i = 0; i < most && may_follow_up(&self->calls); i++) {
        lay_out_as_before(self);
        if (!call_again(&self->calls))
            return;
        const testimony heard = hear_again(&self->calls);
        for (int j = 0; j < self->evidence.witness_count; j++)
            self->varies |= readings_differ(&self->evidence, &self->first.readings[j], &heard.readings[j]);
        self->repeats_are_right = (i == 0 || self->repeats_are_right) && self->when != FIRST_CALL &&
                                  are_all_right(&self->evidence, &heard) && was_right(self);
    }
}

// The evidence is of no use after this. Variants that have yet to meet the small change must still find it
// small.
static void renew_inputs(inquest *self) {
    trial *in = self->calls.trial;
    for (int i = 0; i < MOST_RENEWALS && !self->is_right_on_new_inputs && may_follow_up(&self->calls); i++) {
        if (self->when == SMALL_CHANGE)
            queue_small_change(in, 2 + (uint64_t)i);
        else
            queue_new_inputs(in);
        lay_out_as_before(self);
        self->is_right_on_new_inputs = call_again(&self->calls) && was_right(self);
    }
}

static bool needs_poison_in_output(inquest *self) {
    if (!had_used_output(self) || self->calls.trial->output != OPERAND_C ||
        needs_restoring(self->calls.trial) || !may_follow_up(&self->calls))
        return false;
    lay_out_operands(self->calls.trial);
    return call_again(&self->calls) && was_right(self);
}

// ---- Conclusions ----

static void blame_race(const inquest *self, cause *into) {
    if (self->numbers.by_size.name) {
        append_cause(into, &self->numbers.by_size);
        add_cause(into, NULL, "They change from call to call, as they would with atomic additions");
    } else {
        add_cause(into, "race", "The answer changes from call to call on the same inputs, so likely a race%s",
                  self->when == REPEATED_CALL && !self->repeats_are_right ? ", or something that builds up"
                                                                          : "");
    }
}

static void blame_what_is_seen(const inquest *self, cause *into) {
    append_cause(into, &self->numbers.theory);
    if (!self->numbers.is_whole)
        append_cause(into, &self->location);
    if (!into->name)
        append_cause(into, &self->numbers.by_size);
}

static void explain_first_call(inquest *self, cause *into) {
    if (!self->numbers.is_whole) {
        // Poison is the likelier source of a NaN, and tracing it takes calls too.
        const bool has_nan = has_unexpected_nan(&self->evidence, &self->first);
        repeat_call(self, has_nan ? 1 : REPEATS);
        if (self->varies) {
            blame_race(self, into);
            return;
        }
        if (trace_poison(&self->calls, &self->first, into))
            return;
    }
    blame_what_is_seen(self, into);
}

// Whether the inputs that passed would have shown the fault, had it been one of arithmetic or indexing. Some
// patterns hide those by chance, and constant data hide many until a few numbers change.
static bool has_changed_its_ways(const inquest *self, const deviation *worst) {
    const pattern *data = &patterns[self->evidence.data->pattern];
    const bool can_hide = data->uneven || data->is_whole || data->is_constant;
    if (self->when == REPEATED_CALL)
        return true;
    return !self->numbers.theory.name && worst->ratio > GROSS_EXCESS * self->evidence.yardstick.limit &&
           (!can_hide || (wrong_share(&self->evidence) > MOSTLY && self->when != SMALL_CHANGE));
}

static void explain_steady_failure(inquest *self, const deviation *worst, cause *into) {
    if (needs_poison_in_output(self))
        add_cause(into, "reads-c",
                  "It is right when C holds NaN before the call, so C was read although beta is 0");
    else if (!has_changed_its_ways(self, worst))
        blame_what_is_seen(self, into);
    else
        add_cause(
            into, "kept-state",
            "It now gives the same wrong answer each time, so likely something is kept from an earlier call");
}

static void explain_later_call(inquest *self, const deviation *worst, cause *into) {
    const bool on_gpu = self->calls.trial->rig->device.kind == TILEMARK_CUDA;
    repeat_call(self, REPEATS);
    if (self->calls.calls == 0 || self->calls.who->settled) {
        blame_what_is_seen(self, into);
        return;
    }
    if (!self->varies) {
        explain_steady_failure(self, worst, into);
        return;
    }
    const bool tries_new_inputs = self->repeats_are_right && self->when != REPEATED_CALL;
    if (tries_new_inputs)
        renew_inputs(self);
    if (tries_new_inputs && !self->is_right_on_new_inputs)
        add_cause(
            into, "kept-state",
            "It is wrong on each change of inputs, and right when they come again, so likely something is "
            "kept from the call before");
    else if (tries_new_inputs && self->when == LAST_CALL && on_gpu && wrong_share(&self->evidence) > MOSTLY)
        add_cause(into, "other-stream",
                  "Most of the answer is wrong behind queued work, so likely the work is on another stream");
    else
        blame_race(self, into);
}

static void find_cause(inquest *self, const fault *found, cause *into) {
    trial *in = self->calls.trial;
    if (open_evidence(&self->evidence, &in->checker, in->regions, in->checker.staging, &found->worst)) {
        self->numbers = fit_answer(&self->evidence);
        // A variant that writes where it should not is called no more.
        if (found->is_stray) {
            append_cause(into, &self->numbers.theory);
        } else {
            self->first = hear_witnesses(&self->evidence);
            locate_errors(&self->evidence, self->calls.who->call.variant, &self->location);
            if (self->when == FIRST_CALL)
                explain_first_call(self, into);
            else
                explain_later_call(self, &found->worst, into);
        }
    }
    close_evidence(&self->evidence);
    if (self->calls.calls)
        recover_inputs(in);
}

// ---- The verdict ----

static const char *check_of(const inquest *self) {
    static const char *const checks[] = {
        [REPEATED_CALL] = "repeat: wrong when called again on the same inputs",
        [SMALL_CHANGE] = "small change: wrong once a few inputs had changed, and the output held no NaN",
        [TIMED_CALL] = "timed call: wrong on new inputs",
        [LAST_CALL] = "last call: wrong on new inputs"};
    if (self->when != LAST_CALL || !self->is_right_on_new_inputs)
        return checks[self->when];
    return self->calls.trial->rig->device.kind == TILEMARK_CUDA
               ? "stream: right only on an idle device"
               : "order: right in some calls or thread orders only";
}

static void word_verdict(const inquest *self, const fault *found, long call, const cause *why,
                         outcome *into) {
    char lead[128] = "";
    if (self->when != FIRST_CALL)
        snprintf(lead, sizeof lead, "%s; call %ld: ", check_of(self), call);
    set_reason(into, "%s%s%s%s", lead, found->reason.message, *why->text ? "." : "", why->text);
    snprintf(into->cause, sizeof into->cause, "%s", why->name ? why->name : "");
}

void hold_inquest(trial *self, contender *who, occasion when, const fault *found) {
    inquest held = {.calls = {self, who, &held.evidence, 0, 0}, .when = when};
    const long call = who->calls;
    cause why = found->cause;
    if (when != FIRST_CALL && self->drawn_key != SEED_INPUTS)
        snprintf(who->outcome.inputs_key, sizeof who->outcome.inputs_key, "%" PRIu64, self->drawn_key);
    who->outcome.wants_wide_guards = found->outruns_guard && when == FIRST_CALL;

    outcome *verdict = pledge_as_wrong(self, who);
    word_verdict(&held, found, call, &why, verdict);
    if (found->has_wrong_answer)
        find_cause(&held, found, &why);
    word_verdict(&held, found, call, &why, verdict);
    honour_pledge(self, who);
}
