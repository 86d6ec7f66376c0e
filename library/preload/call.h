// A call to cuBLAS or cuBLASLt, in tilemark's terms.
#pragma once

#include "ledger.h"

#include <stdbool.h>

typedef struct call {
    tilemark_problem problem;
    void *stream;
    fate outcome; // TAKEN until something stands in the way.
    unsigned guesses;
} call;

// The arguments that are still in NVIDIA's terms.
typedef struct arithmetic {
    int a_type, b_type, result_type, compute_type, math_mode, pointer_mode;
    const void *alpha, *beta;
    bool names_scalar_type; // Otherwise it is that of the sums.
    int scalar_type;
} arithmetic;

// A reason that leaves no case outweighs one that does. Otherwise the first stands.
void pass_on(call *self, fate reason);

// Sets the precision, the output and the scalars.
void read_arithmetic(call *self, const arithmetic *asked);

// Equal for calls that get the same plan and workspace, and make the same case but for the values of scalars
// that are neither 0 nor 1. Never zero.
uint64_t call_key(const call *self, uint64_t seed);
