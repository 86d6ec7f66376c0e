// What an operation tells the checker: its data and its equation.
#pragma once

#include "dataset.h"
#include "equation.h"

typedef struct oracle {
    // Whether BLAS allows the operand's contents to be read.
    bool (*reads)(const tilemark_problem *problem, operand which);
    // The operand as the equation sees it: after any transpose, and with a solve brought to the left side.
    matrix (*view)(const tilemark_problem *problem, operand which, void *memory);
    // Fills the operands that have memory. `scratch` is as large as the largest of them.
    void (*fill)(const dataset *data, void *scratch);
    // `answer` is a view of the output, and must outlive the equation.
    equation (*equation_for)(const dataset *data, const matrix *answer);
    // Whether its inputs are made to suit one another, so that their numbers cannot be drawn anew one by one.
    bool (*has_tied_inputs)(pattern_id data);
} oracle;

extern const oracle gemm_oracle, trsm_oracle;

// Indexed by tilemark_op.
extern const oracle *const oracles[];
