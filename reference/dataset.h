// A case's operands on the host. They depend only on the seed and the case.
#pragma once

#include "footprint.h"
#include "matrix.h"
#include "pattern.h"

typedef struct dataset {
    tilemark_problem problem; // With alpha and beta rounded to the precision.
    pattern_id pattern;
    uint64_t seed;
    // As stored_matrix describes them. NULL for an operand that must not be read.
    void *operands[OPERAND_COUNT];
} dataset;

// A dataset that has no memory yet.
dataset dataset_for(const tilemark_problem *problem, pattern_id data, uint64_t seed);

// The operand over the memory given, in the problem's layout. It has no padding unless its entries overlap.
matrix stored_matrix(const tilemark_problem *problem, operand which, void *memory);

// The key of one stream of random numbers that belongs to the case. A, B and C use the streams of their
// number.
enum { STREAM_WEIGHTS = OPERAND_C + 1, STREAM_PANELS, STREAM_SMALL_CHANGE, STREAM_OTHER_OPERANDS };
uint64_t dataset_key(const dataset *data, int stream);

// Whether every sum that a kernel could form is exact, in whatever order it adds.
bool is_exact(const dataset *data);

// Whether a result of whole numbers could pass 2^31, and so wrap round.
bool can_wrap(const dataset *data);

// What a value of 1 in a pattern stands for: 1, or a power of two that spreads it over an integer format.
double pattern_unit(pattern_id data, const precision *type);

// The scales of `integer` data are powers of two from 1 to this. All others lie in 1/4..1.
enum { MOST_WHOLE_SCALE = 4 };

// A number to fill: an element, or one part of a complex element.
typedef struct site {
    const dataset *data;
    const precision *type;
    operand which;
    int64_t row, column, rows, columns;
    int part;
    uint64_t matrix_key;         // For choices that hold for a whole row or column.
    uint64_t element_bits, bits; // The random numbers of the element, and of this part of it.
} site;

// Fills a matrix, with NaN wherever its structure says that nothing is stored.
void fill_matrix(const dataset *data, operand which, const matrix *to, double (*value_at)(const site *));

// What the `special` pattern does to a row or column. Most are ordinary, so that most results are finite.
typedef enum line_kind {
    ORDINARY,
    ZEROS,
    SUBNORMAL,
    HUGE_VALUES,
    TINY_VALUES,
    WITH_INFINITY,
    WITH_NAN
} line_kind;
line_kind special_line(int64_t index);

// Turns an ordinary value into one of that kind.
double special_value(line_kind kind, double ordinary, const precision *type);
