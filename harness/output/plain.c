// Documents as aligned text for a terminal.
#include "document.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <wchar.h>

static int display_width(const char *text) {
    int width = 0;
    while (*text) {
        wchar_t character = (unsigned char)*text;
        int length = isascii(character) ? 1 : mbtowc(&character, text, MB_CUR_MAX);
        width += length > 1 ? wcwidth(character) : 1;
        text += length > 1 ? length : 1;
    }
    return width;
}

// Spaces are owed until text follows them, so that no line ends in any.
static void write_line(FILE *out, const table *grid, const int *widths, const char *const *cells) {
    int owed = 0;
    for (size_t i = 0; i < grid->titles.count; i++) {
        int slack = widths[i] - display_width(cells[i]), before = aligned_right(grid, i) ? slack : 0;
        owed += before;
        if (*cells[i]) {
            for (; owed > 0; owed--)
                putc_unlocked(' ', out);
            fputs_unlocked(cells[i], out);
        }
        owed += slack - before + 2;
    }
    fputc('\n', out);
}

static void write_table(FILE *out, const table *grid) {
    size_t columns = grid->titles.count;
    int *widths = allocate(columns, sizeof *widths);
    const char **titles = allocate(columns, sizeof *titles);
    for (size_t i = 0; i < columns; i++) {
        titles[i] = column_title(grid, i);
        widths[i] = display_width(titles[i]);
        for (size_t cell = i; cell < grid->cells.count; cell += columns) {
            int width = display_width(grid->cells.items[cell]);
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    write_line(out, grid, widths, titles);
    for (size_t i = 0; i < grid->cells.count; i += columns)
        write_line(out, grid, widths, grid->cells.items + i);
}

void write_plain(FILE *out, const document *page) {
    static const char *const indents[] = {
        [PASSAGE_HEADING] = "", [PASSAGE_PARAGRAPH] = "", [PASSAGE_ITEM] = "  ", [PASSAGE_COMMAND] = "    "};
    for (size_t i = 0; i < page->count; i++) {
        const passage *next = &page->items[i];
        bool continues = next->kind == PASSAGE_ITEM || next->kind == PASSAGE_COMMAND;
        if (i > 0 && !continues && next[-1].kind != PASSAGE_HEADING)
            fputc('\n', out);
        if (next->kind == PASSAGE_TABLE)
            write_table(out, &next->grid);
        else
            fprintf(out, "%s%s\n", indents[next->kind], next->text);
    }
}
