// Netlib's test ratio: how far an answer is from satisfying its equation, element by element.
#pragma once

#include "equation.h"
#include "yardstick.h"

// A part of an equation to compare. Where the left side does not depend on the answer, `sums` and `bounds`
// may have room to keep it, and it is then evaluated only once.
typedef struct panel {
    submatrix area;
    int64_t entries;
    matrix sums, bounds;
    bool known;
} panel;

typedef struct deviation {
    double ratio; // Infinite where no rounding could explain it.
    int64_t entry, row, column;
    tilemark_scalar got, expected;
} deviation;

enum { WORST_KEPT = 9 };

// Starts as zeros, and gathers over any number of panels.
typedef struct findings {
    deviation worst[WORST_KEPT]; // Largest ratio first.
    double error_norm, expected_norm;
} findings;

// `limit` is the largest ratio that will pass. It says where the oracle must be most careful.
yardstick yardstick_of(const equation *of, double limit);
void compare_panel(const equation *of, double limit, panel *part, findings *into);

// What is known of an element. Another's NaN may have spoilt its residual, or the order of its sum may
// matter.
typedef enum mark { MARK_RIGHT, MARK_WRONG, MARK_UNKNOWN } mark;

// Gives each element of the panel its mark: entry after entry, and in each of them column after column.
void mark_panel(const equation *of, double limit, const panel *part, uint8_t *marks);
