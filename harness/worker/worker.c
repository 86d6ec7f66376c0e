// The worker's life: open the device, run each case that comes, close the device.
#include "worker.h"

#include "device/posing.h"
#include "device/sensors.h"
#include "trial/trial.h"
#include "variants/isolation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static exit_code open_device(rig *self, greeting *hello) {
    const run_settings *settings = &self->settings;
    const int ordinal = settings->device == DEVICE_HOST ? 0 : settings->ordinal;
    const char *failure = NULL;
    const int count = self->backend->count(&failure);
    hello->none_of_its_kind = count == 0;
    if (count <= 0)
        return fail(&hello->err, EXIT_UNMEASURED, "%s: %s", count ? "cannot start CUDA" : "no GPU", failure);
    if (ordinal < 0 || ordinal >= count)
        return fail(&hello->err, EXIT_UNMEASURED, "no GPU cuda:%d: the last is cuda:%d", ordinal, count - 1);
    if (settings->profile && !self->backend->begin_range)
        return fail(&hello->err, EXIT_UNMEASURED, "--profile needs a GPU");
    failure = self->backend->open(ordinal, &self->facts, &self->stream);
    if (failure)
        return fail(&hello->err, EXIT_UNMEASURED, "cannot open cuda:%d: %s", ordinal, failure);
    self->device = self->facts.device;
    if (self->device.kind == TILEMARK_CUDA)
        sensors_open(&self->facts);
    return settings->as_architecture ? pose_as(&self->device, settings->as_architecture, &hello->err)
                                     : EXIT_PASSED;
}

static void send_outcome(void *channel, int variant, const outcome *found, bool device_lost) {
    fflush(stdout);
    const outcome_message told = {variant, device_lost, *found};
    if (!send_message(*(const int *)channel, &told, sizeof told) || device_lost)
        _exit(0);
}

static bool serve_job(rig *self, int channel) {
    job_message asked;
    if (!receive_message(channel, &asked, sizeof asked))
        return false;
    const tilemark_variant **variants = calloc(asked.variant_count, sizeof(void *));
    pairing *pairings = calloc(asked.variant_count, sizeof *pairings);
    const bool served =
        variants && pairings && receive_message(channel, variants, asked.variant_count * sizeof(void *)) &&
        (!asked.has_pairings || receive_message(channel, pairings, asked.variant_count * sizeof *pairings)) &&
        run_trial(self, &asked.test, variants, asked.variant_count, pairings);
    free(pairings);
    free(variants);
    const outcome_message last = {.variant = NO_VARIANT};
    return served && send_message(channel, &last, sizeof last);
}

void worker_serve(const run_settings *settings, int channel, watch *shared) {
    rig self = {*settings, shared, send_outcome, &channel,
                .backend = settings->device == DEVICE_HOST ? &host_backend : &cuda_backend};
    greeting hello = {0};
    hello.code = open_device(&self, &hello);
    hello.facts = self.facts;
    hello.device = self.device;
    shared->deadline_s = INFINITY;
    if (!send_message(channel, &hello, sizeof hello) || hello.code != EXIT_PASSED)
        return;

    while (serve_job(&self, channel)) {
    }

    for (const variant_state *made = self.states; made; made = made->next) {
        femode_t *modes = modes_of(made->variant);
        enter_modes(modes);
        if (made->variant->destroy)
            made->variant->destroy(made->state);
        leave_modes(modes);
    }
    self.backend->close();
}
