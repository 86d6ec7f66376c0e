// Notices about what a verdict rests on. None of them fails anything.
#pragma once

#include "verdict.h"

// That the result is a shard, or only what its flags selected.
void note_narrowing(const result *run, verdict *to);

// That its parts were measured in different conditions.
void note_mixture(const result *run, const char *called, verdict *to);

// That the baseline is the result itself, or was measured in other conditions or under other thresholds.
void note_baseline(const result *run, const result *baseline, verdict *to);

// For a run with --against, in which one file may stand on both sides.
void note_equal_builds(const result *run, verdict *to);
