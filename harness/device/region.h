// Where an operand lies in its buffer. Every other byte of the buffer holds poison.
//
//   | guard band, offset | line | padding | line | padding | ... | line | guard band |
#pragma once

#include "portable.h"

#include <stddef.h>
#include <stdint.h>

typedef struct region {
    char *base;
    size_t bytes; // Of the whole buffer.
    size_t first; // Where the first line starts.
    // A line is a column, or a row in row-major layout. A batch's matrices follow as further lines.
    size_t lines, line_bytes, pitch_bytes;
    uint32_t poison;
    size_t spare_after; // A whole line of padding follows each run of this many lines, unless it is zero.
} region;

// What a search for changes returns when it finds none.
#define UNCHANGED SIZE_MAX

static inline char poison_byte(const region *of, size_t at) { return (char)(of->poison >> at % 4 * 8); }

PORTABLE size_t line_start(const region *of, size_t line) {
    return of->first + (line + (of->spare_after ? line / of->spare_after : 0)) * of->pitch_bytes;
}

// Where the last line ends.
static inline size_t region_end(const region *of) {
    return of->lines ? line_start(of, of->lines - 1) + of->line_bytes : of->first;
}
