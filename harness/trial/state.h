// What the steps of a trial share: its buffers, its checker and its contenders.
#pragma once

#include "checker.h"
#include "rig.h"
#include "status.h"

// One variant in a trial.
typedef struct contender {
    int index;    // In the job.
    bool settled; // Its outcome has been delivered, and it is called no more.
    tilemark_call call;
    region workspace;
    outcome outcome;
    uint64_t fingerprint; // Of its first answer.
    double call_s;        // Roughly how long one call takes.
    double least_host_s;  // The least that a clocked call has kept the host, or NaN.
    double sampling_s;    // What its samples have taken so far.
} contender;

typedef struct trial {
    rig *rig;
    checker checker;
    tilemark_problem problem; // As variants get it.
    operand output;
    region regions[OPERAND_COUNT];
    // On the device, without padding: each pristine input (NULL if it must not be read), and the answer.
    void *inputs[OPERAND_COUNT], *answer;
    bool inputs_changed; // They are those of the last call.
    contender *contenders;
    size_t contender_count;
} trial;

#define FOR_EACH_CONTENDER(each, in)                                                                         \
    for (contender * (each) = (in)->contenders; (each) < (in)->contenders + (in)->contender_count; (each)++) \
        if (!(each)->settled)
