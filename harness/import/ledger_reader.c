// What the preload layer's ledger says, once the program has ended.
#include "ledger_reader.h"

#include <math.h>

const char *const fate_reasons[FATE_COUNT] = {
    [TAKEN] = "taken",
    [PASSED_ON_REQUEST] = (TAKE_VARIABLE " is none"),
    [PASSED_NOT_FASTER] = "our kernels are not expected to be faster",
    [PASSED_UNKNOWN_GPU] = "cuBLAS's speed on this generation of GPU is not known; see --all",
    [PASSED_DEVICE_SCALARS] = "alpha or beta is on the device",
    [PASSED_POINTER_ARRAYS] = "the batch is an array of pointers",
    [PASSED_CHOSEN_ARITHMETIC] = "the math mode or compute type asks for arithmetic that only cuBLAS has",
    [PASSED_PART_OF_GPU] = "the program asks for only some of the multiprocessors",
    [PASSED_SEPARATE_RESULT] = "beta is not 0, and C is not D",
    [PASSED_NO_MEMORY] = "there was no memory for a workspace",
    [PASSED_NO_KERNELS] = "our kernels could not be used",
    [FAILED_TO_LAUNCH] = "a launch failed, and the program was told",
    [PASSED_BAD_ARGUMENT] = "an argument is bad, or beyond our limits",
    [PASSED_EMPTY] = "the result is empty",
    [PASSED_TYPES] = "tilemark lacks this combination of types",
    [PASSED_EPILOGUE] = "the epilogue is more than a plain bias",
    [PASSED_DESCRIPTOR] = "tilemark lacks an order, a scale or another option of the descriptors",
};

static bool is_wanted(fate found, fate wanted) {
    return found < FATE_COUNT && (wanted == FATE_COUNT || found == wanted);
}

static bool holds(const ledger_entry *entry, fate wanted) {
    return entry->is_written && entry->calls && is_wanted(entry->outcome, wanted);
}

uint64_t ledger_calls(const ledger *book, fate met) {
    uint64_t calls = 0;
    for (fate each = 0; each < FATE_COUNT; each++)
        calls += is_wanted(each, met) ? book->calls[each] : 0;
    for (const ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++)
        calls += holds(entry, met) ? entry->calls : 0;
    return calls;
}

// Only a problem that was passed on unchecked can fail this.
static bool has_known_choices(const tilemark_problem *p) {
    return (unsigned)p->transa <= TILEMARK_CONJ_TRANS && (unsigned)p->transb <= TILEMARK_CONJ_TRANS &&
           (unsigned)(p->side | p->uplo | p->diag) <= 1 && p->m > 0 && p->n > 0 && p->k >= 0 && p->batch > 0;
}

static sighting sighting_of(const ledger_entry *entry) {
    sighting seen = {.test = {.problem = entry->problem, .calls = (int64_t)entry->calls}};
    tilemark_problem *problem = &seen.test.problem;
    if (!has_known_choices(problem)) {
        leave_out(&seen, "%s", fate_reasons[PASSED_BAD_ARGUMENT]);
        return seen;
    }
    if (!isfinite(problem->alpha.real + problem->alpha.imag + problem->beta.real + problem->beta.imag)) {
        leave_out(&seen, "alpha or beta is not finite");
        return seen;
    }
    const void *const starts[] = {problem->a, problem->b, problem->c};
    for (operand which = OPERAND_A; which <= (problem->op == TILEMARK_GEMM ? OPERAND_C : OPERAND_B); which++)
        seen.test.offset[which] =
            (int64_t)((uintptr_t)starts[which] / operand_precision(problem, which)->bytes);
    problem->a = problem->bias = problem->b = problem->c = NULL;
    problem->scale_a = problem->scale_b = NULL;
    if (entry->guesses & GUESSED_STRIDES || problem->op == TILEMARK_TRSM)
        problem->stride_a = problem->stride_b = problem->stride_c = NOT_GIVEN;
    seen.assumed = (entry->guesses & GUESSED_STRIDES && problem->batch > 1 ? 1U << ASSUMED_STRIDES : 0) |
                   (entry->guesses & GUESSED_SCALARS ? 1U << ASSUMED_DEVICE_SCALARS : 0) |
                   (entry->guesses & GUESSED_WIDE_SUMS ? 1U << ASSUMED_WIDE_SUMS : 0);
    resolve_sighting(&seen);
    return seen;
}

tally ledger_tally(const ledger *book, fate met) {
    tally calls = {0};
    for (const ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++)
        if (holds(entry, met)) {
            const sighting seen = sighting_of(entry);
            tally_add(&calls, &seen);
        }
    for (fate each = 0; each < FATE_COUNT; each++)
        if (is_wanted(each, met))
            tally_omit(&calls,
                       each < FIRST_FATE_WITHOUT_CASE ? "there are too many different cases"
                                                      : fate_reasons[each],
                       (int64_t)book->calls[each]);
    return calls;
}
