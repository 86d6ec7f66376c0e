// A guess at what a kernel computes, worked out for one element at a time.
#pragma once

#include "evidence.h"

typedef enum rounding_way { TO_NEAREST, TOWARDS_ZERO, TIES_AWAY, SATURATING, FLUSHING } rounding_way;

// Without a format it changes nothing.
typedef struct rounding {
    const number_format *format;
    rounding_way way;
} rounding;

// The points between a finished sum and the result.
typedef enum stage { BEFORE_ALPHA, BEFORE_BETA, BEFORE_BIAS, AT_THE_END } stage;

typedef enum scale_use { RIGHT_SCALES, NO_SCALES, FIRST_LINES_SCALES, FIRST_TERMS_SCALES } scale_use;

// Zeros stand for what is right, but in `problem`.
typedef struct theory {
    tilemark_problem problem; // As the kernel takes it. Its k may be up to MOST_EXTRA_DEPTH too large.
    int64_t first_term;
    bool transposes_result, conjugates_result;
    bool takes_bias_across, scales_bias;
    // For A and for B: an index that lacks its tile's offset wraps round at so many rows of op(A) or columns
    // of op(B), and a pointer that is never advanced at so many terms.
    int64_t line_period[2], term_period[2];
    scale_use scales[2];
    bool skips_zeros[2];
    bool is_unsigned;
    // Of a solve: updates are multiplied by this; or reach only through diagonal blocks of this order.
    tilemark_scalar update_factor;
    int64_t diagonal_block;
    bool conjugates_diagonal;

    rounding inputs;
    // After each `step` terms, `part` rounds their sum, and `total` rounds the sum so far.
    int64_t step;
    rounding part, total;
    bool keeps_short_sums; // FP8's sums stay on the tensor cores.
    stage stage;
    rounding result;
} theory;

static inline theory right_theory(const evidence *of) { return (theory){.problem = of->data->problem}; }

// An element as a theory sees it. In a solve, `got` and `expected` are the two sides of the equation.
typedef struct reading {
    tilemark_scalar answer, got, expected;
    double bound, ratio;
    double peak;       // The largest of its partial sums and addends.
    double least_part; // The least of its mean term and its addends.
} reading;

// Whether the sums are short enough to be worked out.
static inline bool can_read(const evidence *from) { return from->lines[0].values != NULL; }

// Operands are read by address, so a theory with the wrong steps finds what the kernel would have found.
reading read_by_theory(evidence *from, const theory *guess, coordinates at);

static inline bool is_within_limit(const evidence *from, const reading *of) {
    return of->ratio <= from->yardstick.limit;
}

double rounded_by(rounding how, double value);
