// A host kernel in every precision, and the mistakes that can be planted in it.
#pragma once

#include "tilemark.h"

#include <stdbool.h>

// Mistakes in the loops. Those in reading the arguments are changes to a copy of the problem.
typedef enum slip {
    NO_SLIP,
    READS_C,
    READS_FACTORS,
    SCALES_C_BY_ALPHA,
    BETA_IN_EACH_PANEL,
    ROUNDS_BEFORE_ADDING,
    TIES_AWAY,
    TRUNCATES,
    SATURATES,
    FLUSHES,
    SKIPS_ZEROS,
    SUMS_IN_FLOAT,
    CONJUGATES_RESULT,
    ROW_WRAPS_AT_128,
    COLUMN_WRAPS_AT_256,
    DEPTH_WRAPS_AT_256,
    ALPHA_IN_FIRST_PANEL,
    ALPHA_AT_EACH_STEP,
    UPDATES_ONE_PANEL,
    ALWAYS_FORWARDS,
    BIAS_BY_LAYOUT_OF_COLUMNS,
    BIAS_TIMES_ALPHA,
    BIAS_AFTER_ROUNDING,
    BIAS_FOR_EACH_ENTRY,
    BIAS_NEEDS_PRODUCT,
    BIAS_WRAPS_AT_128,
    ROUNDS_TO_USUAL_RESULT,
    SCALES_TIGHT_PITCH,
    SCALES_LAST_BLOCK_WHOLE,
    SCALES_FIRST_ENTRY,
    SCALES_ADDEND,
    UNSIGNED_BYTES,
    FINISHES_IN_FLOAT,
    CLAMPS_INTEGERS
} slip;

typedef struct mistake {
    const char *name;
    tilemark_op op;
    tilemark_precision precision;
    void (*misread)(tilemark_problem *p);
    slip slip;
    unsigned takes_only;
} mistake;

extern const mistake mistakes[];
extern const size_t mistake_count;

// What a simple kernel may insist on.
enum { ROWS = 1, COLUMNS = 2, NO_TRANSPOSES = 4, MULTIPLES = 8, TIGHT = 16, ONE_MATRIX = 32 };
enum { MULTIPLES_OF_32 = 64, MULTIPLES_OF_256 = 128, TRANSPOSES_ONLY_A = 256 };
enum { PLAIN = ROWS | NO_TRANSPOSES | TIGHT | ONE_MATRIX, TUTORIAL = PLAIN | MULTIPLES };
enum { LINEAR_LAYER = COLUMNS | TRANSPOSES_ONLY_A | MULTIPLES | TIGHT | ONE_MATRIX };

void compute(const tilemark_problem *p, slip made);
