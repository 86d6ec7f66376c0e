// Checks what a call wrote, what it should have left alone, and its answer.
#include "answers.h"

#include "buffers.h"
#include "diagnosis.h"
#include "inputs.h"
#include "random.h"
#include "screen_setup.h"

#include <stdio.h>
#include <string.h>

// ---- Memory ----

// The workspace is operand OPERAND_COUNT.
static bool is_intact(const trial *self, const region *buffer, operand which, error *fault) {
    const bool is_operand = which < OPERAND_COUNT, writable = !is_operand || which == self->output;
    const void *input = is_operand ? self->inputs[which] : NULL;
    const size_t at = buffer->base ? self->rig->backend->find_change(buffer, input, writable) : UNCHANGED;
    if (at != UNCHANGED)
        diagnose_change(buffer, is_operand ? operand_names[which] : "the workspace", at,
                        operand_precision(&self->problem, is_operand ? which : self->output)->bytes, fault);
    return at == UNCHANGED;
}

// A stray write may have reached the copies that other variants' operands are written from, so it renews
// them.
static bool memory_is_intact(trial *self, const contender *who, error *fault) {
    bool intact = true;
    for (operand which = OPERAND_A; which < OPERAND_COUNT && intact; which++)
        intact = is_intact(self, &self->regions[which], which, fault);
    if (intact && is_intact(self, &who->workspace, OPERAND_COUNT, fault))
        return true;
    recover_inputs(self);
    return false;
}

// ---- The answer ----

static void record_assessment(const trial *self, const assessment *found, outcome *into) {
    snprintf(into->check, sizeof into->check, "%s", found->fast ? "fast" : "full");
    into->error_ratio = found->worst.ratio;
    into->error_limit = self->checker.limit;
    into->relative_error = found->relative_error;
}

static assessment ask_oracle(trial *self, submatrix suspect) {
    download_inputs(self);
    void *answer = self->checker.staging;
    self->rig->backend->copy(answer, self->answer, packed_bytes(&self->regions[self->output]));
    return checker_assess_suspect(&self->checker, answer, suspect);
}

static bool passes_screen(const trial *self, submatrix *suspect) {
    if (!self->rig->backend->screen)
        return false;
    dataset on_device = self->checker.data;
    memcpy(on_device.operands, self->inputs, sizeof on_device.operands);
    screening described = screening_for(&on_device, self->answer);
    described.key = ~random_bits(self->inputs_key, 0);
    described.folded_left = self->folded;
    const uint64_t finding = self->rig->backend->screen(&described);
    if (finding != NO_SUSPECT)
        *suspect = suspect_elements(&described, finding);
    return finding == NO_SUSPECT;
}

bool first_call_was_right(trial *self, contender *who, error *fault) {
    const assessment found = ask_oracle(self, (submatrix){0});
    record_assessment(self, &found, &who->outcome);
    if (!found.passed)
        diagnose_first_answer(self, who, &found, self->checker.staging, fault);
    // A stray write is the likelier cause of both, so its message stands.
    return memory_is_intact(self, who, fault) && found.passed;
}

bool call_was_right(trial *self, contender *who, error *fault) {
    submatrix suspect = {0};
    if (!memory_is_intact(self, who, fault))
        return false;
    if (passes_screen(self, &suspect))
        return true;
    const assessment found = ask_oracle(self, suspect);
    if (!found.passed) {
        record_assessment(self, &found, &who->outcome);
        diagnose_answer(self, who, &found, fault);
    }
    return found.passed;
}
