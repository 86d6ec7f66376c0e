// Further calls of a variant whose row has failed, to learn why. Nothing that they do changes its verdict.
#pragma once

#include "causes/theory.h"
#include "state.h"

typedef struct follow_up {
    trial *trial;
    contender *who;
    evidence *evidence;
    int calls;
    double spent_s;
} follow_up;

// What the witnesses read in one call's answer.
typedef struct testimony {
    reading readings[MOST_WITNESSES];
} testimony;

// Whether there is time for another call, and the variant has not failed to make one.
bool may_follow_up(const follow_up *self);

// Calls it on the buffers as they have been laid out. Returns false if the call failed.
bool call_again(follow_up *self);

// Of the answer that the evidence holds.
testimony hear_witnesses(evidence *from);
// Gives the evidence the last call's answer, and hears them on that.
testimony hear_again(const follow_up *self);

// Whether two readings of an element differ by more than the order of its sum can explain.
bool readings_differ(const evidence *from, const reading *one, const reading *other);
bool has_unexpected_nan(const evidence *from, const testimony *heard);
bool are_all_right(const evidence *from, const testimony *heard);
