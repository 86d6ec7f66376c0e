// Lends a match its samples. Builds already share operands and a stream; here they also get one workspace and
// one length of burst.
#include "namesakes.h"

#include "buffers.h"
#include "match.h"
#include "regions.h"
#include "sampler.h"
#include "samples.h"
#include "support/clock.h"

#include <math.h>
#include <stdlib.h>

// The steps of CUDA's events, and of a sample as it is kept.
static const double GPU_TICK_US = 0.032, HOST_TICK_US = 0.001;

struct family {
    family *next;
    trial *in;
    match game;
    contender **members; // In the order of its rivals.
    // Where a buffer lies decides which slices of the cache and banks of memory it meets, and so a kernel's
    // time. This one has room for any member's workspace, or no base if that could not be had.
    region workspace;
    double call_s; // The longest member's. It decides how many calls a sample has, and how they are marked.
    double spent_s;
};

// ---- Samples ----

static void move_workspace(contender *who, char *base) {
    who->workspace.base = base;
    who->call.workspace = first_element(&who->workspace);
}

static double sample_on_equal_terms(const family *self, contender *who) {
    char *const own = who->workspace.base;
    const bool moves = own && self->workspace.base;
    if (moves) {
        move_workspace(who, self->workspace.base);
        // A member with a larger workspace has written over this one's guard band.
        self->in->rig->backend->lay_out(&who->workspace, NULL);
    }
    who->call_s = self->call_s;
    const double sample_us = take_sample(self->in, who);
    if (moves)
        move_workspace(who, own);
    return sample_us;
}

static double sample_member(void *context, size_t index) {
    const family *self = context;
    contender *who = self->members[index];
    const double sample_us = who->settled ? NAN : sample_on_equal_terms(self, who);
    if (who->settled)
        return NAN;
    if (who->outcome.sample_count < MAX_SAMPLES)
        add_sample(&who->outcome, sample_us);
    return fmax(sample_us, HOST_TICK_US);
}

// Those that are left without a partner go back to being timed alone.
static void conclude(const family *self) {
    const bool is_broken = self->members[0]->settled;
    bool has_pair = false;
    for (size_t i = 1; i < self->game.count; i++) {
        const rival *played = &self->game.rivals[i];
        outcome *row = &self->members[i]->outcome;
        self->members[i]->in_family = !is_broken;
        if (is_broken || self->members[i]->settled)
            continue;
        has_pair = true;
        row->time_ratio = played->estimate.ratio;
        row->time_ratio_low = played->estimate.low;
        row->time_ratio_high = played->estimate.high;
        row->pairs = TURNS_IN_A_BLOCK * played->block_count;
    }
    self->members[0]->in_family = has_pair;
}

bool sample_families(family *first) {
    bool took_any = false;
    for (family *self = first; self; self = self->next) {
        if (!match_is_open(&self->game))
            continue;
        const double start_s = now_s();
        play_block(&self->game, self->spent_s);
        self->spent_s += now_s() - start_s;
        if (!match_is_open(&self->game))
            conclude(self);
        took_any = true;
    }
    return took_any;
}

// ---- Families ----

static bool is_judged_against(const contender *who, const contender *reference) {
    return is_timed(who) && who->pairing.is_judged && who->pairing.reference == reference->index;
}

static void enlist(family *self, contender *who) {
    self->game.rivals[self->game.count].limit = who->pairing.limit;
    self->game.rivals[self->game.count].margin = who->pairing.margin;
    self->members[self->game.count++] = who;
    self->call_s = fmax(self->call_s, who->call_s);
    if (who->workspace.base && who->workspace.bytes > self->workspace.bytes)
        self->workspace = who->workspace;
    who->in_family = true;
}

static family *family_around(trial *in, contender *reference, size_t count) {
    family *self = or_out_of_memory(calloc(1, sizeof *self));
    self->in = in;
    self->members = or_out_of_memory(calloc(count, sizeof(contender *)));
    self->game = (match){.rivals = or_out_of_memory(calloc(count, sizeof(rival))),
                         .tick_us = in->rig->device.kind == TILEMARK_CUDA ? GPU_TICK_US : HOST_TICK_US,
                         .key = in->next_key + (uint64_t)reference->index,
                         .sample_us = sample_member,
                         .context = self};
    enlist(self, reference);
    FOR_EACH_CONTENDER (who, in)
        if (is_judged_against(who, reference))
            enlist(self, who);
    if (self->workspace.base)
        self->workspace.base = in->rig->backend->allocate(self->workspace.bytes);
    return self;
}

family *gather_families(trial *self) {
    family *first = NULL;
    FOR_EACH_CONTENDER (reference, self) {
        size_t judged = 0;
        FOR_EACH_CONTENDER (who, self)
            judged += is_judged_against(who, reference);
        if (judged && is_timed(reference)) {
            family *made = family_around(self, reference, judged + 1);
            made->next = first;
            first = made;
        }
    }
    return first;
}

void release_families(family *first) {
    while (first) {
        family *self = first;
        first = self->next;
        if (self->workspace.base)
            self->in->rig->backend->release(self->workspace.base, self->workspace.bytes);
        free(self->game.rivals);
        free(self->members);
        free(self);
    }
}
