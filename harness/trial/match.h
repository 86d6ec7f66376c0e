// Builds of one variant, timed against one of them until each is known to be within its limit or past it.
//
// A block is a turn of every build in a random order, and then a turn in the reverse order. Within a block
// each build is as often before another as after it, and a steady drift cancels.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TURNS_IN_A_BLOCK = 2, FEWEST_BLOCKS = 4, MOST_BLOCKS = 512 };

// A build's time over the reference's, and an interval that holds the true ratio 999 times in 1000.
typedef struct ratio_estimate {
    double ratio, low, high;
} ratio_estimate;

// The geometric mean of independent estimates, and its interval.
ratio_estimate pool_estimates(const ratio_estimate *parts, size_t count);

// It starts zeroed, but for its limit and its margin.
typedef struct rival {
    double limit;
    double margin; // If not zero, it plays until its interval reaches no further than this, on any side.
    bool is_done;
    int block_count;
    double log_ratios[MOST_BLOCKS];
    double block_log_us; // The sum over the turns of the block in progress.
    ratio_estimate estimate;
} rival;

typedef struct match {
    rival *rivals; // The first is the reference.
    size_t count;
    double tick_us; // Of the timer.
    uint64_t key;   // Of the orders.
    // Takes one sample of that rival. NaN says that it has failed, and it is then asked no more.
    double (*sample_us)(void *context, size_t rival);
    void *context;
} match;

// Whether any verdict is open.
bool match_is_open(const match *self);

// `spent_s` is the time that the match has cost so far.
void play_block(match *self, double spent_s);
