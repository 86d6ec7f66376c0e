// What every HTML page is made of.
#include "page.h"

#include "page_assets.h"
#include "support/paths.h"
#include "support/xml.h"

// A browser lays out this many rows quickly. The filter searches the rest too.
enum { ROWS_SHOWN = 1000 };

void begin_page(FILE *out, const char *title, const char *subtitle) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n"
            "<header><h1>%s</h1><p>%s</p></header>\n<main>\n",
            xml_text(title), page_style, xml_text(title), xml_text(without_absolute_paths(subtitle)));
}

void end_page(FILE *out) {
    fprintf(out, "</main>\n<script>\nconst ROWS_SHOWN = %d;\n%s</script>\n</body>\n</html>\n", ROWS_SHOWN,
            page_script);
}

void begin_rows(FILE *out) {
    fputs("<h2>Rows</h2>\n<div id=\"rows\">\n<input id=\"filter\" type=\"search\" aria-label=\"Filter\" "
          "placeholder=\"Filter, such as: gemm 4096 auto\"><span id=\"count\"></span>\n",
          out);
}

void end_rows(FILE *out) { fputs("</div>\n", out); }

static void write_table(FILE *out, const table *grid) {
    size_t columns = grid->titles.count;
    fputs("<table><thead><tr>", out);
    for (size_t i = 0; i < columns; i++)
        fprintf(out, "<th%s>%s</th>", aligned_right(grid, i) ? " class=\"right\"" : "",
                xml_text(column_title(grid, i)));
    fputs("</tr></thead><tbody>\n", out);
    for (size_t row = 0; row * columns < grid->cells.count; row++) {
        fputs(row < ROWS_SHOWN ? "<tr>" : "<tr hidden>", out);
        for (size_t i = 0; i < columns; i++)
            fprintf(out, "<td%s>%s</td>", aligned_right(grid, i) ? " class=\"right\"" : "",
                    xml_text(grid->cells.items[row * columns + i]));
        fputs("</tr>\n", out);
    }
    fputs("</tbody></table>\n", out);
}

void write_section(FILE *out, const document *page, const char *class) {
    static const char *const tags[][2] = {[PASSAGE_HEADING] = {"<h3>", "</h3>"},
                                          [PASSAGE_PARAGRAPH] = {"<p>", "</p>"},
                                          [PASSAGE_ITEM] = {"<p class=\"item\">", "</p>"},
                                          [PASSAGE_COMMAND] = {"<pre>", "</pre>"}};
    if (!page->count)
        return;
    fprintf(out, "<section class=\"%s\">\n", class);
    for (size_t i = 0; i < page->count; i++) {
        const passage *next = &page->items[i];
        if (next->kind == PASSAGE_TABLE)
            write_table(out, &next->grid);
        else
            fprintf(out, "%s%s%s\n", tags[next->kind][0], xml_text(next->text), tags[next->kind][1]);
    }
    fputs("</section>\n", out);
}
