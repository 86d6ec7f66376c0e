// Checks what a call wrote, what it should have left alone, and its answer.
#include "answers.h"

#include "buffers.h"
#include "inputs.h"
#include "random.h"
#include "reasons.h"
#include "screen_setup.h"
#include "stray_writes.h"

#include <stdio.h>
#include <string.h>

// ---- Memory ----

// The workspace is operand OPERAND_COUNT.
static bool is_intact(const trial *self, const contender *who, operand which, fault *into) {
    const bool is_operand = which < OPERAND_COUNT, writable = !is_operand || which == self->output;
    const region *buffer = is_operand ? &self->regions[which] : &who->workspace;
    const void *input = is_operand ? self->inputs[which] : NULL;
    const size_t at = buffer->base ? self->rig->backend->find_change(buffer, input, writable) : UNCHANGED;
    if (at != UNCHANGED)
        describe_stray_write(self, who, which, at, into);
    return at == UNCHANGED;
}

// The output and the workspace come first, since a long overrun of them lands in other buffers. It may also
// have reached the copies that other variants' operands are written from, so they are renewed.
static bool memory_is_intact(trial *self, const contender *who, fault *into) {
    bool intact = is_intact(self, who, self->output, into) && is_intact(self, who, OPERAND_COUNT, into);
    for (operand which = OPERAND_A; which < OPERAND_COUNT && intact; which++)
        intact = which == self->output || is_intact(self, who, which, into);
    if (!intact)
        recover_inputs(self);
    return intact;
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
    download_answer(self);
    return checker_assess_suspect(&self->checker, self->checker.staging, suspect);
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

bool first_call_was_right(trial *self, contender *who, fault *into) {
    const assessment found = ask_oracle(self, (submatrix){0});
    record_assessment(self, &found, &who->outcome);
    into->has_wrong_answer = !found.passed, into->worst = found.worst;
    if (!found.passed)
        describe_first_answer(self, who, &found, self->checker.staging, &into->reason);
    // A stray write is the likelier cause of both, so its message stands.
    return memory_is_intact(self, who, into) && found.passed;
}

bool call_was_right(trial *self, contender *who, fault *into) {
    submatrix suspect = {0};
    if (!memory_is_intact(self, who, into))
        return false;
    if (passes_screen(self, &suspect))
        return true;
    const assessment found = ask_oracle(self, suspect);
    into->has_wrong_answer = !found.passed, into->worst = found.worst;
    if (!found.passed) {
        record_assessment(self, &found, &who->outcome);
        describe_answer(self, who, &found, &into->reason);
    }
    return found.passed;
}
