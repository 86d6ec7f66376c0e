// The ways in which a mutant's `run` can go wrong round a kernel that is right.
#pragma once

#include "faults.hpp"
#include "tilemark.h"

// What a row's `user` points to. A twin has the same `run` as its mutant, with `planted` false and no fault.
struct Plan {
    Fault fault;
    bool planted;
};

// The state of every mutant is a count of its calls.
const char *create_counter(const tilemark_variant *variant, const tilemark_device *device, void **state);
void destroy_counter(void *state);
size_t room_for_the_operands(const tilemark_call *call);

const char *run_kernel(const tilemark_call *call, tilemark_choice *choice);
const char *run_remembering(const tilemark_call *call, tilemark_choice *choice);
const char *run_wrong_in_one_of_five(const tilemark_call *call, tilemark_choice *choice);
const char *run_wrong_in_every_other(const tilemark_call *call, tilemark_choice *choice);
const char *run_right_four_times(const tilemark_call *call, tilemark_choice *choice);
const char *run_with_fast_math(const tilemark_call *call, tilemark_choice *choice);
const char *run_with_pinned_a(const tilemark_call *call, tilemark_choice *choice);
const char *run_first_call_only(const tilemark_call *call, tilemark_choice *choice);
const char *run_with_kept_a(const tilemark_call *call, tilemark_choice *choice);
const char *run_with_kept_b(const tilemark_call *call, tilemark_choice *choice);
const char *run_with_kept_answer(const tilemark_call *call, tilemark_choice *choice);
const char *run_on_other_stream(const tilemark_call *call, tilemark_choice *choice);
