// What the steps of a trial share: its buffers, its checker and its contenders.
#pragma once

#include "checker.h"
#include "pairing.h"
#include "rig.h"
#include "status.h"
#include "variants/isolation.h"

// One variant in a trial.
typedef struct contender {
    int index;        // In the job.
    const char *name; // With its build's prefix, which the variant in `call` lacks.
    bool settled;     // Its outcome has been delivered, and it is called no more.
    pairing pairing;
    bool in_family; // It takes its samples with the other builds of its variant.
    tilemark_call call;
    region workspace;
    outcome outcome;
    femode_t *modes;
    long calls;            // So far, on this case.
    double call_s;         // Roughly how long one call takes.
    double least_host_s;   // The least that a clocked call has kept the host, or NaN.
    double sampling_s;     // What its samples have taken so far.
    double least_lone_us;  // The least that a call on new inputs has taken beside back-to-back ones, or NaN.
    bool gains_by_repeats; // It is faster on inputs that it has just seen, so no two calls get the same.
    bool outwaits_hold;    // It synchronises, so a hold only idles the device.
    // The bytes of the problem that a Python variant has arrays for.
    unsigned char prepared_for[sizeof(tilemark_problem)];
} contender;

typedef struct trial {
    rig *rig;
    checker checker;
    tilemark_problem problem; // As variants get it.
    operand output;
    region regions[OPERAND_COUNT];
    // On the device, without padding: each pristine input (NULL if it must not be read), and the answer.
    void *inputs[OPERAND_COUNT], *answer;
    void *folded; // The screen's workspace.
    size_t folded_bytes;
    // Keys of inputs: those on the device, the last that were drawn as a whole, those that the checker has,
    // and the next to be drawn.
    uint64_t inputs_key, drawn_key, checker_key, next_key;
    bool checks_later_fast; // Whether the oracle judges later calls by its fast check.
    contender *contenders;
    size_t contender_count;
} trial;

#define FOR_EACH_CONTENDER(each, in)                                                                         \
    for (contender * (each) = (in)->contenders; (each) < (in)->contenders + (in)->contender_count; (each)++) \
        if (!(each)->settled)
