// The timed plans of some results, case by case, in the form that the cost model takes.
#pragma once

#include "result.h"
#include "status.h"

typedef struct timed_plan {
    const tilemark_variant *plan;
    double time_us;
} timed_plan;

typedef struct timed_case {
    const test_case *test;
    tilemark_problem problem;
    timed_plan *items;
    size_t count;
} timed_case;

typedef struct timings {
    const char *gpu;
    tilemark_device device;
    timed_case *items;
    size_t count;
} timings;

// Fails unless the results come from one model of GPU and one timing mode, and have a timed plan.
exit_code gather_timings(const result *results, size_t count, timings *into, error *err);

// The call that asks the model about that plan on that case.
static inline tilemark_call call_for(const timings *all, const timed_case *of, const tilemark_variant *plan) {
    return (tilemark_call){.variant = plan, .device = &all->device, .problem = &of->problem};
}

const timed_plan *fastest_plan(const timed_case *of);
