// Where an operand lies in its buffer. Every other byte of the buffer holds poison.
//
//   | guard band, offset | line | padding | line | padding | ... | line | guard band |
#pragma once

#include "portable.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct region {
    char *base;
    size_t bytes; // Of the whole buffer.
    size_t first; // Where the first line starts.
    // A line is a column, or a row in row-major layout. A batch's matrices count as further lines.
    size_t lines, line_bytes, pitch_bytes;
    uint32_t poison;
    // Unless these are zero, each run of so many lines starts a stride after the last. Runs may interleave,
    // but no two lines overlap.
    size_t entry_lines, stride_bytes;
} region;

// What a search for changes returns when it finds none, and the place of a byte that is in no line.
#define UNCHANGED SIZE_MAX
#define OUTSIDE SIZE_MAX

static inline char poison_byte(const region *of, size_t at) { return (char)(of->poison >> at % 4 * 8); }

PORTABLE size_t line_start(const region *of, size_t line) {
    if (!of->entry_lines)
        return of->first + line * of->pitch_bytes;
    return of->first + line / of->entry_lines * of->stride_bytes + line % of->entry_lines * of->pitch_bytes;
}

// Where the last line ends.
static inline size_t region_end(const region *of) {
    return of->lines ? line_start(of, of->lines - 1) + of->line_bytes : of->first;
}

PORTABLE bool has_no_padding(const region *of) {
    return !of->entry_lines && of->line_bytes == of->pitch_bytes;
}

// Where a byte between the guard bands would lie if the lines had no padding, or OUTSIDE.
PORTABLE size_t packed_place(const region *of, size_t at) {
    const size_t offset = at - of->first, length = of->line_bytes;
    if (has_no_padding(of))
        return offset;
    if (!of->entry_lines)
        return offset % of->pitch_bytes < length
                   ? offset / of->pitch_bytes * length + offset % of->pitch_bytes
                   : OUTSIDE;
    // Of entries and lines, take those with the longer step. Seldom does more than one of them reach the
    // byte.
    const bool by_entries = of->stride_bytes > of->pitch_bytes;
    const size_t entries = of->lines / of->entry_lines;
    const size_t long_step = by_entries ? of->stride_bytes : of->pitch_bytes,
                 long_count = by_entries ? entries : of->entry_lines;
    const size_t short_step = by_entries ? of->pitch_bytes : of->stride_bytes,
                 short_count = by_entries ? of->entry_lines : entries;
    for (size_t outer = offset / long_step < long_count ? offset / long_step + 1 : long_count; outer-- > 0;) {
        const size_t inner = (offset - outer * long_step) / short_step,
                     within = (offset - outer * long_step) % short_step;
        if (inner >= short_count)
            break;
        if (within < length)
            return (by_entries ? outer * of->entry_lines + inner : inner * of->entry_lines + outer) * length +
                   within;
    }
    return OUTSIDE;
}
