// Takes all poison away, and puts it back a kind at a time.
#include "poison_trace.h"

#include "buffers.h"
#include "causes/fit.h"
#include "oracle.h"
#include "reasons.h"

#include <stdio.h>
#include <string.h>

// An operand's own number stands for the poison in its buffer: around it, and in it too if it is not to be
// read.
enum { WORKSPACE = OPERAND_COUNT, OTHER_TRIANGLE, UNIT_DIAGONAL, SOURCE_COUNT, NO_SOURCE = SOURCE_COUNT };

// The likeliest first, in case time runs out.
static const int sources[SOURCE_COUNT] = {OPERAND_C,    OTHER_TRIANGLE,  UNIT_DIAGONAL,
                                          OPERAND_A,    OPERAND_B,       WORKSPACE,
                                          OPERAND_BIAS, OPERAND_SCALE_A, OPERAND_SCALE_B};

static bool has_triangle(const trial *self) {
    return self->problem.op == TILEMARK_TRSM && self->inputs[OPERAND_A];
}

static bool has_source(const follow_up *calls, int source) {
    const trial *self = calls->trial;
    if (source < OPERAND_COUNT)
        return self->regions[source].base != NULL;
    if (source == WORKSPACE)
        return calls->who->workspace.base != NULL;
    return has_triangle(self) && (source == OTHER_TRIANGLE || self->problem.diag == TILEMARK_UNIT);
}

// ---- Laying out ----

// Sends the device a triangle with the zeros and ones that its structure implies, but where `poisoned` is.
static void upload_triangle(const trial *self, int poisoned) {
    const size_t bytes = packed_bytes(&self->regions[OPERAND_A]);
    memcpy(self->checker.staging, self->checker.data.operands[OPERAND_A], bytes);
    matrix a = oracles[TILEMARK_TRSM]->view(&self->problem, OPERAND_A, self->checker.staging);
    a = a.by_rows ? transposed(a) : a;
    const int64_t entries = footprint_of(&self->problem, OPERAND_A).entries;
    for (int64_t entry = 0; entry < entries; entry++)
        for (int64_t j = 0; j < a.columns; j++) {
            const int64_t first = a.structure == LOWER_TRIANGLE ? 0 : j + 1,
                          end = a.structure == LOWER_TRIANGLE ? j : a.rows;
            if (poisoned != OTHER_TRIANGLE)
                memset((char *)a.data + ((entry * a.columns + j) * a.rows + first) * a.type->bytes, 0,
                       (end - first) * a.type->bytes);
            if (poisoned != UNIT_DIAGONAL && a.unit_diagonal)
                write_element(&a, entry, j, j, (tilemark_scalar){1, 0});
        }
    self->rig->backend->copy(self->inputs[OPERAND_A], self->checker.staging, bytes);
}

static bool call_with_only(follow_up *calls, int poisoned, testimony *heard) {
    const trial *self = calls->trial;
    if (!may_follow_up(calls))
        return false;
    if (has_triangle(self))
        upload_triangle(self, poisoned);
    for (int which = OPERAND_A; which <= WORKSPACE; which++) {
        region buffer = which == WORKSPACE ? calls->who->workspace : self->regions[which];
        // A solve may divide by an A that it should not have read.
        const bool is_divisor =
            self->problem.op == TILEMARK_TRSM && which == OPERAND_A && !has_triangle(self);
        buffer.poison = which == poisoned ? buffer.poison : is_divisor ? LEFTOVER : 0;
        if (buffer.base)
            self->rig->backend->lay_out(&buffer, which == WORKSPACE ? NULL : self->inputs[which]);
    }
    if (!call_again(calls))
        return false;
    *heard = hear_again(calls);
    return true;
}

// ---- Findings ----

// Poison is NaN, but to integers and to a kernel that keeps flags in its workspace. An element that is never
// written shows the output's poison, though nothing has read it.
static bool is_spoilt(const follow_up *calls, int source, const testimony *clean, const testimony *poisoned) {
    const evidence *from = calls->evidence;
    const bool may_stay_finite =
        is_integer(from->view.type) || (source == WORKSPACE && has_source(calls, source));
    for (int i = 0; i < from->witness_count; i++)
        if (!from->was_left_alone[i] && (may_stay_finite || !is_finite(poisoned->readings[i].got)) &&
            readings_differ(from, &clean->readings[i], &poisoned->readings[i]))
            return true;
    return false;
}

// What BLAS forbids a kernel to read. Returns false if the poison lies only around the operand.
static bool name_forbidden(const trial *self, int source, cause *into) {
    if (source == WORKSPACE)
        add_cause(into, "reads-workspace", "The workspace was read before it was written");
    else if (source == OTHER_TRIANGLE)
        add_cause(into, "reads-triangle", "The other triangle of A was read");
    else if (source == UNIT_DIAGONAL)
        add_cause(into, "reads-diagonal", "The diagonal of A was read although it is a unit one");
    else if (self->inputs[source])
        return false;
    else if (source == OPERAND_C)
        add_cause(into, "reads-c", "C was read although beta is 0");
    else
        add_cause(into, "reads-inputs", "%s was read although alpha is 0", operand_names[source]);
    return true;
}

bool trace_poison(follow_up *calls, const testimony *first, cause *into) {
    evidence *from = calls->evidence;
    const tilemark_problem *problem = &calls->trial->problem;
    testimony clean, poisoned;
    if (were_left_alone(from) ||
        !(has_unexpected_nan(from, first) || is_integer(from->view.type) || has_source(calls, WORKSPACE)))
        return false;
    if (!call_with_only(calls, NO_SOURCE, &clean) || !is_spoilt(calls, WORKSPACE, &clean, first))
        return false;
    from->is_unpoisoned = true;
    const bool is_right = are_all_right(from, &clean);
    const fit numbers = is_right ? (fit){0} : fit_answer(from),
              addresses = is_right ? (fit){0} : fit_addresses(from);
    from->is_unpoisoned = false;

    char outside[64] = "";
    for (const int *next = sources; next < sources + SOURCE_COUNT; next++)
        if (has_source(calls, *next) && call_with_only(calls, *next, &poisoned) &&
            is_spoilt(calls, *next, &clean, &poisoned) && !name_forbidden(calls->trial, *next, into))
            snprintf(outside + strlen(outside), sizeof outside - strlen(outside), "%s%s",
                     *outside ? " and " : "", operand_names[*next]);

    // A factor of zero is harmless only in a term that should not be there.
    const bool runs_past_k = is_right && problem->op == TILEMARK_GEMM && problem->k % MOST_EXTRA_DEPTH != 0 &&
                             strspn(outside, "AB and") == strlen(outside);
    if (*outside && runs_past_k)
        add_cause(into, "past-k",
                  "It read outside %s, and is right with zeros there, so likely the sums run past k",
                  outside);
    // The zeros that it found outside would pass for lost terms.
    append_cause(into, *outside ? &addresses.theory : &numbers.theory);
    if (*outside && !runs_past_k)
        add_cause(into, "reads-outside", "It read outside %s", outside);
    return into->name != NULL;
}
