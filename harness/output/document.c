// Building documents.
#include "document.h"

#include "support/memory.h"
#include "support/paths.h"

static const char *as_shown(const document *page, const char *text) {
    return page->hides_paths ? without_absolute_paths(text) : text;
}

void add_passage(document *page, passage_kind kind, const char *text) {
    APPEND(*page, (passage){.kind = kind, .text = as_shown(page, printable(text))});
}

void add_cell(table *grid, const char *text) { APPEND(grid->cells, printable(text)); }

void add_table(document *page, table grid) {
    size_t width = grid.titles.count;
    bool *used = allocate(width, sizeof *used);
    for (size_t i = 0; i < grid.cells.count; i++)
        used[i % width] |= *grid.cells.items[i] != '\0';
    table kept = {0};
    for (size_t i = 0; i < width; i++)
        if (used[i])
            APPEND(kept.titles, printable(grid.titles.items[i]));
    for (size_t i = 0; i < grid.cells.count; i++)
        if (used[i % width])
            APPEND(kept.cells, as_shown(page, grid.cells.items[i]));
    if (kept.cells.count)
        APPEND(*page, (passage){.kind = PASSAGE_TABLE, .grid = kept});
}

bool aligned_right(const table *grid, size_t column) { return *grid->titles.items[column] == '>'; }

const char *column_title(const table *grid, size_t column) {
    return grid->titles.items[column] + aligned_right(grid, column);
}
