// The table of data patterns.
#pragma once

#include "precision.h"

typedef enum pattern_id {
    PATTERN_UNIFORM,
    PATTERN_NORMAL,
    PATTERN_POSITIVE,
    PATTERN_INTEGER,
    PATTERN_WIDE,
    PATTERN_SPECIAL,
    PATTERN_CHOLESKY,
    PATTERN_DECAYING,
    PATTERN_GRADED,
    PATTERN_CONSTANT
} pattern_id;

typedef struct pattern {
    const char *name;
    const char *summary;
    bool trsm_only, gemm_only; // It describes a triangle, or two factors.
    bool uneven; // Results differ so much in size that a sum of them would hide an error in the smaller ones.
    bool sums_near_bound;       // Little cancels: terms have one sign, or a few of them outweigh the rest.
    bool is_positive, is_whole; // What all its numbers are, and must stay when they are drawn anew.
    bool is_constant;           // All the numbers of a matrix are equal, and stay so.
    // The share of a sum's terms that can all round the same way, by half a unit in the last place of its
    // bound.
    double one_way_share;
    // An ordinary number. Each operation adds what depends on an element's place.
    double (*draw)(uint64_t bits, const precision *type);
} pattern;

// Indexed by pattern_id.
extern const pattern patterns[];
extern const int pattern_count;

// A power of two from the range of the `wide` pattern.
double wide_scale(uint64_t bits, const precision *type);

// The scale of the `special` pattern's huge values. Its tiny ones are the reciprocal, and are still normal.
double huge_scale(const precision *type);
