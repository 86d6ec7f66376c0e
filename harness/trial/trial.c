// The order of a trial: admit, fill, check, time, check again.
#include "trial.h"

#include "audition.h"
#include "buffers.h"
#include "calls.h"
#include "checks.h"
#include "extrapolation.h"
#include "inputs.h"
#include "policy.h"
#include "rates.h"
#include "timing.h"
#include "variants/catalog.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void skip_all(const trial *self, const char *reason) {
    FOR_EACH_CONTENDER (who, self)
        settle_as(self, who, ROW_SKIPPED, "%s", reason);
}

static bool any_left(const trial *self) {
    FOR_EACH_CONTENDER (who, self)
        return true;
    return false;
}

// ---- Admission ----

// By what its row says.
static void skip_if_unsuited(const trial *self, contender *who, const test_case *test) {
    char reason[sizeof who->outcome.reason];
    if (is_unsuited(who->call.variant, test, self->rig->device.kind, reason, sizeof reason))
        settle_as(self, who, ROW_SKIPPED, "%s", reason);
}

// By what its functions say.
static void skip_if_declined(const trial *self, contender *who) {
    const char *reason = ask_variant(self, who, &who->call.workspace_bytes);
    if (reason)
        settle_as(self, who, ROW_SKIPPED, "%s", reason);
}

// Finds the variant's state, which is created the first time that this worker needs it.
static void attach_state(const trial *self, contender *who) {
    const tilemark_variant *variant = who->call.variant;
    variant_state *made = self->rig->states;
    while (made && made->variant != variant)
        made = made->next;
    if (!made && variant->create) {
        made = or_out_of_memory(calloc(1, sizeof *made));
        begin_watch(self, who);
        enter_modes(who->modes);
        const char *failure = variant->create(variant, who->call.device, &made->state);
        leave_modes(who->modes);
        end_watch(self, who);
        if (failure) {
            free(made);
            settle_as(self, who, ROW_CRASHED, "create: %s", failure);
            return;
        }
        made->variant = variant;
        made->next = self->rig->states;
        self->rig->states = made;
    }
    who->call.state = made ? made->state : NULL;
}

static void equip(const trial *self, contender *who) {
    error why_not;
    who->call.stream = self->rig->stream;
    attach_state(self, who);
    if (!who->settled && !allocate_workspace(self, who, &why_not))
        settle_as(self, who, ROW_SKIPPED, "%s", why_not.message);
}

// Leaves unsettled only the contenders that will be called, and allocates nothing unless there is one.
static void prepare(trial *self, const test_case *test) {
    const dataset data = dataset_for(&test->problem, test->data, self->rig->settings.seed);
    error why_not;

    FOR_EACH_CONTENDER (who, self)
        skip_if_unsuited(self, who, test);
    if (any_left(self) && !size_buffers(self, &data, test, &why_not))
        skip_all(self, why_not.message);
    FOR_EACH_CONTENDER (who, self)
        skip_if_declined(self, who);

    self->rig->watch->suspect = NO_VARIANT;
    FOR_EACH_CONTENDER (who, self)
        if (self->rig->settings.only_asks)
            settle(self, who);
    if (any_left(self) && !(choose_keys(self, &why_not) && fill_buffers(self, &data, &why_not)))
        skip_all(self, why_not.message);
}

// ---- The contest ----

static void conclude(const trial *self, contender *who) {
    error impossible;
    if (rate_outcome(&who->outcome, &self->problem, &self->rig->facts,
                     self->rig->settings.timing == TIMING_COLD, &impossible))
        settle(self, who);
    else
        settle_as(self, who, ROW_WRONG, "%s", impossible.message);
}

static void compete(trial *self, bool only_first_calls) {
    FOR_EACH_CONTENDER (who, self)
        equip(self, who);
    FOR_EACH_CONTENDER (who, self) {
        if (audition_of(who->call.variant))
            choose_candidate(self, who);
        else
            skip_if_too_slow(self, who);
    }
    FOR_EACH_CONTENDER (who, self)
        check_first_calls(self, who);
    if (only_first_calls)
        skip_all(self, "its first calls were right");
    FOR_EACH_CONTENDER (who, self)
        check_small_change(self, who);
    if (!any_left(self))
        return;

    time_contenders(self);
    FOR_EACH_CONTENDER (who, self)
        check_last_call(self, who);
    FOR_EACH_CONTENDER (who, self)
        conclude(self, who);
}

// A failure of the device that no variant can have caused.
static bool device_is_sound(const rig *in) {
    const char *failure = in->backend->finish();
    if (failure)
        fprintf(stderr, "tilemark: device error: %s\n", failure);
    return !failure;
}

bool run_trial(rig *in, const test_case *test, const tilemark_variant *const *variants, size_t variant_count,
               const pairing *pairings) {
    trial self = {.rig = in, .contenders = calloc(variant_count, sizeof(contender))};
    if (!self.contenders)
        return false;
    for (size_t i = 0; i < variant_count; i++)
        if (variants[i])
            self.contenders[self.contender_count++] =
                (contender){.index = (int)i,
                            .name = variants[i]->name,
                            .pairing = pairings ? pairings[i] : (pairing){0},
                            .call = {.variant = as_declared(variants[i]),
                                     .device = &in->device,
                                     .problem = &self.problem},
                            .outcome = blank_outcome(ROW_PASS),
                            .modes = modes_of(as_declared(variants[i])),
                            .least_host_s = NAN,
                            .least_lone_us = NAN};

    prepare(&self, test);
    const bool sound = device_is_sound(in);
    if (sound)
        compete(&self, test->has_wide_guards);
    release_buffers(&self);
    free(self.contenders);
    return sound;
}
