// Puts a wrong answer into words.
#include "reasons.h"

#include "buffers.h"

#include <inttypes.h>
#include <stdio.h>

const char *const operand_names[] = {"A", "B", "C", "scale_a", "scale_b", "bias"};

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

void describe_answer(const trial *self, const contender *who, const assessment *found, error *reason) {
    const deviation *worst = &found->worst;
    const precision *type = &precisions[self->problem.precision];
    char element[160], got[NUMBER_TEXT_SIZE], expected[NUMBER_TEXT_SIZE];
    name_element(self, who, worst, element, sizeof element);
    number_text(type, worst->got, got);
    number_text(type, worst->expected, expected);
    const bool is_poison =
        is_integer(type) ? residue(worst->got.real) == type->accumulator->poison : !is_finite(worst->got);
    if (is_poison && is_finite(worst->expected)) {
        fail(reason, EXIT_WRONG, "poison: %s: got %s, expected %s%s", element, got,
             found->of_residual ? "a solution for " : "", expected);
        return;
    }
    if (!is_finite(worst->got) && !is_finite(worst->expected)) {
        fail(reason, EXIT_WRONG, "infinity: %s: got %s, expected %s, which no order of the sum could change",
             element, got, expected);
        return;
    }
    fail(reason, EXIT_WRONG, "accuracy: %s: got %s, expected %s%s; test ratio %.4g, limit %.4g", element, got,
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

void describe_first_answer(const trial *self, const contender *who, const assessment *found,
                           const void *answer, error *reason) {
    if (ignored_batch(self, answer))
        fail(reason, EXIT_WRONG,
             "batch: wrote only the first of %" PRId64
             " matrices; follow the problem's `batch` and strides, or decline batches in `accepts`",
             self->problem.batch);
    else
        describe_answer(self, who, found, reason);
}
