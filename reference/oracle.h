// What an operation tells the checker: its data, its equation, and how its answer follows changed inputs.
#pragma once

#include "dataset.h"
#include "equation.h"

// An exact change to a matrix: a power of two, and perhaps a sign that alternates along rows or columns.
typedef struct rescaling {
    double factor;
    bool alternate_rows, alternate_columns;
} rescaling;

// The inputs of the last call, and the rescaling that turns its answer back into the first one.
typedef struct input_change {
    rescaling operands[OPERAND_COUNT], undo_answer;
} input_change;

typedef struct oracle {
    // Whether BLAS allows the operand's contents to be read.
    bool (*reads)(const tilemark_problem *problem, operand which);
    // The operand as the equation sees it: after any transpose, and with a solve brought to the left side.
    matrix (*view)(const tilemark_problem *problem, operand which, void *memory);
    // Fills the operands that have memory. `scratch` is as large as the largest of them.
    void (*fill)(const dataset *data, void *scratch);
    // `answer` is a view of the output, and must outlive the equation.
    equation (*equation_for)(const dataset *data, const matrix *answer);
    input_change (*change)(const tilemark_problem *problem);
} oracle;

extern const oracle gemm_oracle, trsm_oracle;

// Indexed by tilemark_op.
extern const oracle *const oracles[];
