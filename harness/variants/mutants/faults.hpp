// The faults that can be planted in plain kernels, which take column-major operands.
#pragma once

#include "tilemark.h"

enum class Fault {
    NONE,
    // GEMM on one FP32 matrix.
    DOES_NOTHING,
    ONE_NAN,
    SKIPS_EDGE_TILE,
    LOSES_LAST_TERM,
    ONE_WRONG_ELEMENT,
    ROUNDS_TO_TF32,
    READS_C,
    READS_A,
    IGNORES_LEADING_DIMENSION,
    WRITES_PAST_END,
    OVERRUNS_WORKSPACE,
    TOUCHES_PADDING,
    CHANGES_A,
    MISSES_BARRIER,
    BAD_LAUNCH,
    ILLEGAL_ACCESS,
    HANGS,
    NAN_FOR_INFINITY,
    FLIPS_INFINITY,
    FLUSHES_SUBNORMALS,
    OVERWRITES_C,
    ADDS_INTO_C, // As Netlib's does, so it is no fault.
    // The same, by what it remembers of earlier calls.
    HALF_K_IF_UNCHANGED,
    KEEPS_ANSWER_BY_SAMPLE,
    KEEPS_ANSWER_IF_UNCHANGED,
    RESCALES_ANSWER,
    NEEDS_NAN_IN_C,
    // TRSM likewise, with a lower triangle on the left.
    READS_OTHER_TRIANGLE,
    READS_UNIT_DIAGONAL,
    INVERTS_BLOCKS,
    // Other precisions.
    SUMS_IN_FP32,
    SUMS_IN_FP16,
    ROUNDS_TWICE,
    TRUNCATES_RESULT,
    ROUNDS_TIES_AWAY,
    FP32_RECIPROCAL,
    MISSES_CONJUGATE,
    REAL_ALPHA,
    NEVER_MOVES_SUMS,
    WRONG_SCALE_BLOCK,
    WIDENS_AFTER_ROUNDING,
    // Launchers that misread a problem, in any precision but FP32.
    IGNORES_ALPHA,
    IGNORES_TRANSPOSE,
    CUTS_K,
    RUNS_PAST_K,
    COVERS_ONE_TILE,
    STORES_WHOLE_TILES,
    // Biases.
    BIAS_ON_WRONG_SIDE,
    BIAS_AFTER_ROUNDING,
    CHANGES_BIAS,
    // Batches.
    IGNORES_BATCH,
    SKIPS_LAST_ENTRY,
    REPEATS_ENTRY,
    IGNORES_STRIDE,
    WRITES_BETWEEN_ENTRIES
};

// The first takes any problem, and passes to the second what is not one FP32 matrix.
namespace tilemark {
const char *launch_with_fault(const tilemark_call &call, Fault fault);
const char *launch_elements_with_fault(const tilemark_call &call, Fault fault);
// For one FP32 GEMM. It keeps A, B and the answer in the workspace, and counts its calls from 1.
const char *launch_remembering(const tilemark_call &call, Fault fault, int call_number);
} // namespace tilemark
