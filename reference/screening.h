// An equation as plain data, for the check that runs where the operands lie. That check is only a screen: the
// oracle judges any answer that it suspects.
#pragma once

#include "scaling.h"
#include "yardstick.h"

// Steps count elements.
typedef struct strided_matrix {
    const void *data;
    int64_t row_step, column_step, entry_step;
    bool conjugated;
    scaling scales;
} strided_matrix;

// A weighted sum of some elements, and the root sum of their squares.
typedef struct folded_element {
    tilemark_scalar sum;
    double size;
} folded_element;

// alpha left right + beta addend + bias = gamma target, as in equation.h.
typedef struct screening {
    tilemark_precision precision, result; // Of the factors, and of the other matrices.
    tilemark_scalar alpha, beta, gamma;
    strided_matrix left, right, addend, bias, target;
    int64_t rows, columns, depth, batch; // The depth is zero if alpha is.
    bool has_bias, wraps, is_solve, is_lower, is_upper, has_unit_diagonal;
    double addend_weight;
    yardstick by;

    // A large equation's rows are taken in groups. Each group is summed with random weights and held to
    // `folded_limit`; or with `picks_rows`, one row at random stands for it.
    int64_t group_rows, groups;
    bool picks_rows;
    uint64_t key;
    double folded_limit;
    folded_element *folded_left; // Room for groups x depth x batch, unless each group is one row.
} screening;

// A screen's finding is the index of an element: by group, then column, then entry.
#define NO_SUSPECT UINT64_MAX
