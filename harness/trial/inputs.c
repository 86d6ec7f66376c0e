// Keeps track of which inputs are where, by their keys.
#include "inputs.h"

#include "buffers.h"
#include "new_inputs.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>

// The streams of A, B and C take the first indices, and those of the other operands the last.
enum { FIRST_FREE_INDEX = OPERAND_C + 1 };

static uint64_t derived_key(uint64_t from, uint64_t index) { return random_bits(from, index) | 1; }

bool choose_keys(trial *self, error *why_not) {
    uint64_t secret = 0;
    if (getentropy(&secret, sizeof secret) != 0) {
        fail(why_not, EXIT_UNMEASURED, "cannot draw a random key: %s", strerror(errno));
        return false;
    }
    const uint64_t given = self->rig->settings.inputs_key;
    self->next_key = given ? given : derived_key(secret, 0);
    return true;
}

// With a place key, only a few numbers change.
static void queue_redrawing(trial *self, uint64_t key, uint64_t place_key) {
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        if (!self->inputs[which])
            continue;
        const redrawing all = redrawing_for(&self->checker.data, which, self->inputs_key, key);
        const redrawing how = place_key ? only_a_few(all, place_key) : all;
        self->rig->backend->redraw(&self->regions[which], self->inputs[which], &how);
    }
    self->inputs_key = key;
}

void queue_new_inputs(trial *self) {
    queue_redrawing(self, self->next_key, 0);
    self->drawn_key = self->next_key;
    self->next_key = derived_key(self->next_key, FIRST_FREE_INDEX);
}

void queue_small_change(trial *self, uint64_t change) {
    const uint64_t base = self->drawn_key == SEED_INPUTS
                              ? dataset_key(&self->checker.data, STREAM_SMALL_CHANGE) | 1
                              : self->drawn_key;
    const uint64_t key = change ? derived_key(base, FIRST_FREE_INDEX + change) : base;
    if (key != self->inputs_key)
        queue_redrawing(self, key, base);
}

void download_inputs(trial *self) {
    if (self->checker_key == self->inputs_key)
        return;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        if (self->inputs[which])
            self->rig->backend->copy(self->checker.data.operands[which], self->inputs[which],
                                     packed_bytes(&self->regions[which]));
    checker_renew(&self->checker, self->checks_later_fast);
    self->checker_key = self->inputs_key;
}

void recover_inputs(trial *self) {
    upload_inputs(self);
    lay_out_operands(self);
    self->inputs_key = self->checker_key;
}
