// FP8's scales, as the factor that they belong to sees them.
#pragma once

#include "portable.h"

#include <stdint.h>

// Each scale serves 2^row_shift rows of 2^column_shift columns, in every entry of a batch.
typedef struct scaling {
    const float *data; // NULL if there are none.
    int row_shift, column_shift;
    int64_t row_step, column_step;
} scaling;

PORTABLE double scale_at(const scaling *of, int64_t row, int64_t column) {
    return of->data[(row >> of->row_shift) * of->row_step + (column >> of->column_shift) * of->column_step];
}
