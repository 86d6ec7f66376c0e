// The table of operations: what each calls its operands, how they are shaped, and its flops.
#pragma once

#include "precision.h"

// BLAS's three matrices come first. The others serve a whole batch.
typedef enum operand {
    OPERAND_A,
    OPERAND_B,
    OPERAND_C,
    OPERAND_SCALE_A,
    OPERAND_SCALE_B,
    OPERAND_BIAS,
    OPERAND_COUNT
} operand;

static inline bool is_blas_matrix(operand which) { return which <= OPERAND_C; }

// Rows and columns of an operand as it is stored, before any transpose.
typedef struct shape {
    int64_t rows, columns;
} shape;

typedef struct operation {
    const char *name;
    int operands; // A and B, or A, B and C.
    operand output;
    shape (*shape_of)(const tilemark_problem *problem, operand which);
    // For one real matrix of a batch.
    double (*flops)(const tilemark_problem *problem);
    // The most terms in any one of its sums: k, or the triangle's order.
    int64_t (*depth)(const tilemark_problem *problem);
} operation;

// Indexed by tilemark_op.
extern const operation operations[];
extern const int operation_count;

bool has_operand(const tilemark_problem *problem, operand which);
const precision *operand_precision(const tilemark_problem *problem, operand which);

// Whether its lines, whose elements are neighbours in memory, are rows.
bool is_stored_by_rows(const tilemark_problem *problem, operand which);

// The smallest leading dimension that BLAS allows for the operand, in the problem's layout.
int64_t tight_leading_dimension(const tilemark_problem *problem, operand which);

// Of A, B or C.
int64_t leading_dimension(const tilemark_problem *problem, operand which);

// The whole problem's nominal flops, whatever a kernel does inside.
double problem_flops(const tilemark_problem *problem);
