// Judges a result against its baselines.
#pragma once

#include "rules.h"

typedef struct criteria {
    const result *baselines;
    size_t baseline_count;
    double max_slowdown;     // For cases without their own.
    const char *relative_to; // The variant whose time divides the others', or NULL to compare times.
} criteria;

void judge_against_baselines(const result *run, const criteria *by, verdict *to);

// Why the baseline cannot stand for a run on that device by that method, or NULL.
const char *baseline_objection(const result *run, const result *baseline, const criteria *by);
