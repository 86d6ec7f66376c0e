// One fully resolved case: a problem without its memory, and its data.
#pragma once

#include "footprint.h"
#include "string_list.h"
#include "tilemark.h"

typedef struct test_case {
    // Leading dimensions and strides are resolved. Pointers are left to whoever lays out memory.
    tilemark_problem problem;
    int64_t offset[OPERAND_COUNT];
    int data;      // A pattern, from reference/pattern.h.
    int64_t calls; // How often a program makes this call, or zero if nothing says.
    const char *id;
    bool has_wide_guards; // It is run to see how far a variant strays, and ends after the first calls.
} test_case;

static inline int64_t call_count(const test_case *test) { return test->calls ? test->calls : 1; }
