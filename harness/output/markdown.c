// Documents as GitHub's Markdown, in which names from configs and plug-ins stay text.
#include "document.h"

#include <ctype.h>
#include <string.h>

static void write_escaped(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        bool inside_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
        if (strchr("<>&", *at)) {
            fputs(*at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;", out);
            continue;
        }
        if (strchr("\\`*[]|~$#", *at) || (*at == '_' && !inside_word) || (at == text && strchr("-+=", *at)))
            fputc('\\', out);
        fputc(*at, out);
    }
}

static void write_cell(FILE *out, const char *text, bool last) {
    fputs("| ", out);
    write_escaped(out, text);
    fputs(last ? " |\n" : " ", out);
}

static void write_table(FILE *out, const table *grid) {
    size_t columns = grid->titles.count;
    for (size_t i = 0; i < columns; i++)
        write_cell(out, column_title(grid, i), i + 1 == columns);
    for (size_t i = 0; i < columns; i++)
        fputs(aligned_right(grid, i) ? "|--:" : "|---", out);
    fputs("|\n", out);
    for (size_t first = 0; first < grid->cells.count; first += columns)
        for (size_t i = 0; i < columns; i++)
            write_cell(out, grid->cells.items[first + i], i + 1 == columns);
}

void write_markdown(FILE *out, const document *page) {
    static const char *const markers[] = {
        [PASSAGE_HEADING] = "### ", [PASSAGE_PARAGRAPH] = "", [PASSAGE_ITEM] = "- "};
    for (size_t i = 0; i < page->count; i++) {
        const passage *next = &page->items[i];
        if (i > 0 && !(next->kind == PASSAGE_ITEM && next[-1].kind == PASSAGE_ITEM))
            fputc('\n', out);
        if (next->kind == PASSAGE_TABLE) {
            write_table(out, &next->grid);
        } else if (next->kind == PASSAGE_COMMAND) {
            // A command is one line that starts with the program's name, so it cannot close the fence.
            fprintf(out, "```sh\n%s\n```\n", next->text);
        } else {
            fputs(markers[next->kind], out);
            write_escaped(out, next->text);
            fputc('\n', out);
        }
    }
}
