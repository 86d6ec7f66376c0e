// Lays a table's columns out for a terminal.
#pragma once

#include "document.h"

typedef struct column_layout {
    int *widths; // A title or a cell that is wider than its column takes several lines.
    int gap;
    size_t key_count; // The leading columns of text, which each part of a table that is cut repeats.
} column_layout;

// Titles wrap first, then the gaps close, and then text wraps; figures never do. A table that is still too
// wide has to be cut.
column_layout lay_out_columns(const table *grid, int room);

// The end of the part that has the keys and then the columns from `first`.
size_t end_of_part(const table *grid, const column_layout *layout, size_t first, int room);
