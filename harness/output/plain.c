// Documents as aligned text for a terminal.
#include "columns.h"

#include "support/memory.h"
#include "support/wrap.h"

#include <limits.h>
#include <string.h>

enum { TERMINAL_COLUMNS = 120 };

// The keys of a table, and its columns from `first` to `end`.
typedef struct table_part {
    const table *grid;
    column_layout layout;
    size_t first, end;
} table_part;

static bool shows(const table_part *part, size_t column) {
    return column < part->layout.key_count || (column >= part->first && column < part->end);
}

// Spaces are owed until text follows them, so that no line ends in any.
static void write_line(FILE *out, const table_part *part, const char *const *cells) {
    int owed = 0;
    for (size_t i = 0; i < part->end; i++) {
        if (!shows(part, i))
            continue;
        const int slack = part->layout.widths[i] - display_width(cells[i]);
        const int before = aligned_right(part->grid, i) ? slack : 0;
        owed += before;
        if (*cells[i]) {
            for (; owed > 0; owed--)
                putc_unlocked(' ', out);
            fputs_unlocked(cells[i], out);
        }
        owed += slack - before + part->layout.gap;
    }
    fputc('\n', out);
}

// Titles that wrap end on one line, and cells start on one.
static void write_wrapped(FILE *out, const table_part *part, const char *const *cells, bool are_titles) {
    const void *mark = memory_mark();
    string_list *wrapped = allocate(part->end, sizeof *wrapped);
    const char **line = allocate(part->end, sizeof *line);
    size_t height = 0;
    for (size_t i = 0; i < part->end; i++) {
        wrapped[i] = wrap_text(shows(part, i) ? cells[i] : "", part->layout.widths[i]);
        height = wrapped[i].count > height ? wrapped[i].count : height;
    }
    for (size_t row = 0; row < height; row++) {
        for (size_t i = 0; i < part->end; i++) {
            const size_t top = are_titles ? height - wrapped[i].count : 0;
            line[i] = row >= top && row - top < wrapped[i].count ? wrapped[i].items[row - top] : "";
        }
        write_line(out, part, line);
    }
    release_memory_since(mark);
}

static void write_table(FILE *out, const table *grid, int room) {
    const size_t columns = grid->titles.count;
    const char **titles = allocate(columns, sizeof *titles);
    for (size_t i = 0; i < columns; i++)
        titles[i] = column_title(grid, i);
    table_part part = {.grid = grid, .layout = lay_out_columns(grid, room)};
    part.end = part.layout.key_count;
    do {
        part.first = part.end;
        part.end = end_of_part(grid, &part.layout, part.first, room);
        write_wrapped(out, &part, titles, true);
        for (size_t i = 0; i < grid->cells.count; i += columns)
            write_wrapped(out, &part, grid->cells.items + i, false);
        fputs(part.end < columns ? "\n" : "", out);
    } while (part.end < columns);
}

static void write_text(FILE *out, const passage *text, int room) {
    static const char *const indents[] = {
        [PASSAGE_HEADING] = "", [PASSAGE_PARAGRAPH] = "", [PASSAGE_ITEM] = "  ", [PASSAGE_COMMAND] = "    "};
    const char *indent = indents[text->kind];
    const string_list lines =
        wrap_text(text->text, text->kind == PASSAGE_COMMAND ? INT_MAX : room - (int)strlen(indent));
    FOR_EACH_ITEM (const char *, line, lines)
        fprintf(out, "%s%s\n", indent, *line);
}

void write_plain(FILE *out, const document *page) {
    const int room = page->fits_terminal ? TERMINAL_COLUMNS : INT_MAX;
    for (size_t i = 0; i < page->count; i++) {
        const passage *next = &page->items[i];
        bool continues = next->kind == PASSAGE_ITEM || next->kind == PASSAGE_COMMAND;
        if (i > 0 && !continues && next[-1].kind != PASSAGE_HEADING)
            fputc('\n', out);
        if (next->kind == PASSAGE_TABLE)
            write_table(out, &next->grid, room);
        else
            write_text(out, next, room);
    }
}
