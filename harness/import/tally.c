// Counts calls by case, and settles what several logs say of one call.
#include "tally.h"

#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A config of so many cases stays below its limit in size.
enum { MOST_ENTRIES = 40000, MOST_REASONS = 100, LONGEST_KEY = 1024 };

void tally_omit(tally *self, const char *reason, int64_t calls) {
    const char *const overflow = "other reasons";
    FOR_EACH_ITEM (omission, known, self->omissions)
        if (strcmp(known->reason, reason) == 0) {
            known->calls += calls;
            return;
        }
    if (self->omissions.count >= MOST_REASONS && strcmp(reason, overflow) != 0)
        tally_omit(self, overflow, calls);
    else if (calls)
        APPEND(self->omissions, (omission){copy_text(reason), calls});
}

static void count(tally *self, const char *key, const tally_entry *more, bool repeats) {
    tally_entry *known = lookup_find(&self->by_key, key);
    if (!known && self->entries.count == MOST_ENTRIES) {
        tally_omit(self, "there are more than 40000 different cases", more->test.calls);
    } else if (!known) {
        APPEND(self->entries, known = memcpy(allocate(1, sizeof *more), more, sizeof *more));
        known->test.id = copy_text(more->test.id);
        known->order = self->entries.count;
        *lookup_slot(&self->by_key, copy_text(key)) = known;
    } else {
        const int64_t most = known->test.calls > more->test.calls ? known->test.calls : more->test.calls;
        known->test.calls = repeats ? most : known->test.calls + more->test.calls;
        known->assumed |= more->assumed;
    }
}

void tally_add(tally *self, const sighting *seen) {
    if (seen->kind != SAW_CASE) {
        tally_omit(self, seen->reason, seen->test.calls);
        return;
    }
    char key[LONGEST_KEY];
    snprintf(key, sizeof key, "%d %d %ld %s", seen->from, seen->repeats, seen->process, seen->test.id);
    count(self, key, &(tally_entry){seen->test, seen->assumed, seen->from, seen->process, 0}, seen->repeats);
}

// ---- Settling ----

// What cuBLAS's own log holds.
typedef struct cublas_calls {
    tally unmatched;
    lookup processes;
    bool has_solves;
} cublas_calls;

static cublas_calls gather_cublas_calls(const tally *self) {
    cublas_calls found = {0};
    for (size_t i = 0; i < self->entries.count; i++) {
        tally_entry *next = self->entries.items[i];
        if (next->from != FROM_CUBLAS_LOG)
            continue;
        count(&found.unmatched, next->test.id, next, false);
        *lookup_slot(&found.processes, format("%ld", next->process)) = next;
        found.has_solves |= next->test.problem.op == TILEMARK_TRSM;
    }
    return found;
}

// Of a call in both logs, cuBLASLt's line is kept, since it has beta. Any other product that cuBLAS asked for
// is part of a call in cuBLAS's log if the process is the same. The logs may be of two runs, though, and then
// a solve's updates are known by their scalars, which are on the device.
static void settle_inner(tally_entry inner, cublas_calls *outer, tally *settled) {
    test_case without_beta = inner.test;
    without_beta.problem.beta = (tilemark_scalar){0};
    tally_entry *twin = lookup_find(&outer->unmatched.by_key, case_id(&without_beta));
    const int64_t all = inner.test.calls, matched = !twin                    ? 0
                                                    : twin->test.calls < all ? twin->test.calls
                                                                             : all;
    const bool is_part = lookup_find(&outer->processes, format("%ld", inner.process)) ||
                         (outer->has_solves && inner.assumed >> ASSUMED_DEVICE_SCALARS & 1);
    if (twin)
        twin->test.calls -= matched;
    tally_omit(settled, "both logs show the call, which counts once", matched);
    if (is_part) {
        tally_omit(settled, "the product is a part of a solve, or of another call in cuBLAS's log",
                   all - matched);
        inner.test.calls = matched;
    } else if (matched < all && inner.assumed >> ASSUMED_DEVICE_SCALARS & 1) {
        inner.assumed |= 1U << ASSUMED_OWN_CALL;
    }
    if (inner.test.calls)
        count(settled, inner.test.id, &inner, false);
}

static int most_flops_first(const void *a, const void *b) {
    const tally_entry *first = *(tally_entry *const *)a, *second = *(tally_entry *const *)b;
    const double more = problem_flops(&second->test.problem) * (double)second->test.calls -
                        problem_flops(&first->test.problem) * (double)first->test.calls;
    return more != 0 ? (more > 0) - (more < 0)
                     : (first->order > second->order) - (first->order < second->order);
}

tally tally_settle(const tally *self) {
    tally settled = {0};
    cublas_calls outer = gather_cublas_calls(self);
    FOR_EACH_ITEM (const omission, next, self->omissions)
        tally_omit(&settled, next->reason, next->calls);
    for (size_t i = 0; i < self->entries.count; i++) {
        const tally_entry *next = self->entries.items[i];
        if (next->from == FROM_INSIDE_CUBLAS)
            settle_inner(*next, &outer, &settled);
        else if (next->from == FROM_LIST)
            count(&settled, next->test.id, next, false);
    }
    for (size_t i = 0; i < outer.unmatched.entries.count; i++) {
        const tally_entry *next = outer.unmatched.entries.items[i];
        if (next->test.calls)
            count(&settled, next->test.id, next, false);
    }
    if (settled.entries.count)
        qsort((void *)settled.entries.items, settled.entries.count, sizeof(tally_entry *), most_flops_first);
    return settled;
}
