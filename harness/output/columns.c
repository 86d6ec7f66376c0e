// Lays a table's columns out for a terminal.
#include "columns.h"

#include "support/memory.h"
#include "support/wrap.h"

#include <string.h>

enum { USUAL_GAP = 2, LONGEST_TITLE_WORD = 14, NARROWEST_TEXT = 24 };

static int larger(int a, int b) { return a > b ? a : b; }

static int total_width(const column_layout *layout, size_t count) {
    int total = -layout->gap;
    for (size_t i = 0; i < count; i++)
        total += layout->widths[i] + layout->gap;
    return total;
}

// A hyphen ends a word, and stays with it.
static int longest_word(const char *title) {
    int longest = 0;
    while (*title) {
        size_t length = strcspn(title, " -");
        length += title[length] == '-';
        longest = larger(longest, display_width(format("%.*s", (int)length, title)));
        title += length + strspn(title + length, " ");
    }
    return longest < LONGEST_TITLE_WORD ? longest : LONGEST_TITLE_WORD;
}

// Narrows the widest text among the first `count` columns until they fit, and says whether they do.
static bool wrap_text_columns(const table *grid, column_layout *layout, size_t count, int room,
                              int narrowest) {
    while (total_width(layout, count) > room) {
        int *widest = NULL;
        for (size_t i = 0; i < count; i++)
            if (!aligned_right(grid, i) && layout->widths[i] > (widest ? *widest : narrowest))
                widest = &layout->widths[i];
        if (!widest)
            return false;
        --*widest;
    }
    return true;
}

column_layout lay_out_columns(const table *grid, int room) {
    const size_t count = grid->titles.count;
    column_layout layout = {.widths = allocate(count, sizeof(int)), .gap = USUAL_GAP};
    while (layout.key_count < count && !aligned_right(grid, layout.key_count))
        layout.key_count++;
    int *least = allocate(count, sizeof *least);
    for (size_t i = 0; i < count; i++) {
        least[i] = longest_word(column_title(grid, i));
        for (size_t cell = i; cell < grid->cells.count; cell += count)
            least[i] = larger(least[i], display_width(grid->cells.items[cell]));
        layout.widths[i] = larger(least[i], display_width(column_title(grid, i)));
    }
    if (total_width(&layout, count) <= room)
        return layout;
    for (int narrowing = 0; narrowing <= 1; narrowing++)
        for (layout.gap = USUAL_GAP; layout.gap > 0; layout.gap--) {
            memcpy(layout.widths, least, count * sizeof(int));
            if (wrap_text_columns(grid, &layout, count, room, narrowing ? NARROWEST_TEXT : room))
                return layout;
        }
    memcpy(layout.widths, least, count * sizeof(int));
    layout.gap = USUAL_GAP;
    wrap_text_columns(grid, &layout, layout.key_count, layout.key_count == count ? room : room / 2, 1);
    return layout;
}

size_t end_of_part(const table *grid, const column_layout *layout, size_t first, int room) {
    size_t end = first;
    for (int used = total_width(layout, layout->key_count); end < grid->titles.count; end++) {
        used += layout->gap + layout->widths[end];
        if (used > room && end > first)
            break;
    }
    return end;
}
