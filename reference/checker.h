// Makes a case's data and judges answers to it.
#pragma once

#include "dataset.h"
#include "projection.h"

enum { MAX_PANELS = 6 };

typedef struct checker {
    dataset data;
    bool fast; // Panels and projections, rather than every element.
    double limit;
    void *memory;
    void *staging; // As large as the largest operand, for the caller to use once the data are made.
    panel panels[MAX_PANELS];
    int panel_count;
    projection projection;
    panel projected;
} checker;

typedef struct assessment {
    bool passed;
    bool fast;             // False if every element was compared after all.
    deviation worst;       // With its row and column in the output as the problem names them.
    bool of_residual;      // `got` and `expected` are the two sides of a solve's equation.
    double relative_error; // In the Frobenius norm, over the finite elements compared.
} assessment;

// NULL if such data can be made and checked, or else the reason why not.
const char *checker_declines(const tilemark_problem *problem, pattern_id data);

// Whether the problem is past the size at which every element is compared by default.
bool is_large(const tilemark_problem *problem);

// The memory that checker_open needs. It is a double, because it may be far more than any machine has.
double checker_bytes(const dataset *data, bool fast);

// Makes the data in `memory`, which is aligned to 64 bytes. Some data are never checked fast.
void checker_open(checker *self, const dataset *data, bool fast, void *memory);

// Forgets what it knew of the operands, once the caller has changed them. Its memory must suit `fast`.
void checker_renew(checker *self, bool fast);

// Judges an answer, which is stored as the dataset's operands are.
assessment checker_assess(checker *self, void *answer);

// The same, and however fast the check, it compares those elements of the equation.
assessment checker_assess_suspect(checker *self, void *answer, submatrix suspect);
