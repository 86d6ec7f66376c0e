// A wrong answer, surveyed: where it is wrong, and a few elements to try explanations on.
#pragma once

#include "checker.h"
#include "device/region.h"

// An element of the output, as the problem names its rows and columns.
typedef struct coordinates {
    int64_t entry, row, column;
} coordinates;

// A part of the equation, with a `mark` for each of its elements.
typedef struct patch {
    submatrix area;
    int64_t entries;
    uint8_t *marks;
} patch;

// A row of op(A) or a column of op(B) that has been read, and is kept for the next theory.
typedef struct kept_line {
    struct line_address {
        const precision *type;
        int64_t first, step;
    } address;
    bool is_unpoisoned;
    int64_t length;
    tilemark_scalar *values;
} kept_line;

enum { MOST_PATCHES = 7, MOST_WITNESSES = 48 };

// Witnesses are given up where each would take more terms than this. A kernel may run on past k
// to the end of its widest block.
enum { MOST_DEPTH = 1 << 20, MOST_EXTRA_DEPTH = 256 };

typedef struct evidence {
    const dataset *data;
    const region *regions;
    const void *answer; // On the host, without padding.
    bool is_unpoisoned; // The call had zeros wherever there is usually poison.
    matrix view;
    equation equation;
    yardstick yardstick;
    bool is_transposed; // The equation's rows are the output's columns.

    patch patches[MOST_PATCHES];
    int patch_count;
    bool is_whole; // The patches cover the output.
    int64_t seen_count, wrong_count;

    // The worst element, then others that are wrong, then some that are right.
    coordinates witnesses[MOST_WITNESSES];
    bool was_left_alone[MOST_WITNESSES]; // It holds what it did before the call that failed.
    int witness_count, wrong_witness_count;
    kept_line lines[2];
} evidence;

// Surveys a small answer in full, and a large one along its edges and through its worst element. The evidence
// points into itself and at its arguments. It must be closed, even if this fails for lack of memory.
bool open_evidence(evidence *self, checker *judge, const region regions[OPERAND_COUNT], void *answer,
                   const deviation *worst);
void close_evidence(evidence *self);

// Visits each element that was seen to be right or wrong. Where patches cross, it is visited twice.
typedef void element_visitor(void *context, coordinates at, bool is_wrong);
void for_each_seen(const evidence *self, element_visitor *visit, void *context);

// Whether all the wrong witnesses hold what they did before the call that failed.
bool were_left_alone(const evidence *self);

static inline double wrong_share(const evidence *self) {
    return (double)self->wrong_count / (double)self->seen_count;
}
