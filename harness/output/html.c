// One self-contained page: a summary, the charts, and tables that sort and filter.
#include "report.h"

#include "charts/chart.h"
#include "results/query.h"
#include "support/memory.h"
#include "support/xml.h"

#include <string.h>

// A browser lays out this many rows quickly. The filter searches the rest too.
enum { ROWS_SHOWN = 1000 };

static const char style[] =
    "body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: #1f2933; background: #f5f7fa; margin: 0 }\n"
    "header { background: #102a43; color: white; padding: 24px 32px }\n"
    "h1 { margin: 0; font-size: 26px } header p { margin: 4px 0 0; color: #bcccdc }\n"
    "h2 { margin: 32px 0 12px; font-size: 21px } h3 { margin: 18px 0 6px; font-size: 16px }\n"
    "main { padding: 0 32px 32px; max-width: 1560px; margin: auto }\n"
    "section, svg { background: white; border-radius: 8px; box-shadow: 0 1px 3px #0002 }\n"
    "section { padding: 4px 20px 16px; margin-bottom: 16px; overflow-x: auto }\n"
    ".charts, .summary:has(section + section) { columns: 2 560px; column-gap: 16px }\n"
    ".summary section, svg { break-inside: avoid }\n"
    "summary { margin: 12px 0; font-size: 17px; font-weight: bold; cursor: pointer }\n"
    "svg { display: block; width: 100%; height: auto; max-width: 900px; margin-bottom: 16px }\n"
    ".item { margin: 2px 0; color: #52606d } pre { margin: 4px 0; padding: 6px 10px; background: #f0f4f8 }\n"
    "table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 4px 12px; text-align: left; border-bottom: 1px solid #e4e7eb }\n"
    "th { cursor: pointer; white-space: nowrap; border-color: #9aa5b1 } .right { text-align: right }\n"
    "th[aria-sort=ascending]::after { content: ' \\25b2' }\n"
    "th[aria-sort=descending]::after { content: ' \\25bc' }\n"
    "tbody tr:hover { background: #f0f4f8 }\n"
    "input { font: inherit; width: 22em; padding: 6px 10px; margin: 0 12px 12px 0 }\n";

static const char script[] =
    "const filter = document.querySelector('#filter');\n"
    "function show() {\n"
    "  const words = filter.value.toLowerCase().split(/\\s+/);\n"
    "  let matching = 0, shown = 0;\n"
    "  for (const body of document.querySelectorAll('#rows tbody')) {\n"
    "    let room = ROWS_SHOWN;\n"
    "    for (const row of [...body.rows]) {\n"
    "      row.words ||= [...row.cells].map(cell => cell.textContent).join(' ').toLowerCase();\n"
    "      const matches = words.every(word => row.words.includes(word));\n"
    "      row.hidden = !matches || room-- <= 0;\n"
    "      matching += matches;\n"
    "      shown += !row.hidden;\n"
    "    }\n"
    "  }\n"
    "  document.querySelector('#count').textContent = `${shown} of ${matching} matching rows shown`;\n"
    "}\n"
    "function sort(title) {\n"
    "  const sign = title.getAttribute('aria-sort') == 'ascending' ? -1 : 1;\n"
    "  for (const other of title.parentNode.cells) other.removeAttribute('aria-sort');\n"
    "  title.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "  const body = title.closest('table').tBodies[0];\n"
    "  const words = new Intl.Collator('en', {numeric: true});\n"
    "  const rows = [...body.rows].map(row => [row.cells[title.cellIndex].textContent, row]);\n"
    "  const blank = text => isNaN(parseFloat(text));\n"
    "  rows.sort(title.className == 'right'\n"
    "    ? ([a], [b]) => blank(a) - blank(b) || sign * (parseFloat(a) - parseFloat(b))\n"
    "    : ([a], [b]) => sign * words.compare(a, b));\n"
    "  body.replaceChildren();\n"
    "  for (const [, row] of rows) body.append(row);\n"
    "  show();\n"
    "}\n"
    "for (const title of document.querySelectorAll('th')) title.onclick = () => sort(title);\n"
    "filter.oninput = show;\n"
    "show();\n";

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

static void write_section(FILE *out, const document *page) {
    static const char *const tags[][2] = {[PASSAGE_HEADING] = {"<h3>", "</h3>"},
                                          [PASSAGE_PARAGRAPH] = {"<p>", "</p>"},
                                          [PASSAGE_ITEM] = {"<p class=\"item\">", "</p>"},
                                          [PASSAGE_COMMAND] = {"<pre>", "</pre>"}};
    fputs("<section>\n", out);
    for (size_t i = 0; i < page->count; i++) {
        const passage *next = &page->items[i];
        if (next->kind == PASSAGE_TABLE)
            write_table(out, &next->grid);
        else
            fprintf(out, "%s%s%s\n", tags[next->kind][0], xml_text(next->text), tags[next->kind][1]);
    }
    fputs("</section>\n", out);
}

static void write_head(FILE *out, const report *from) {
    string_list devices = {0}, names = {0};
    for (const result *run = from->results; run < from->results + from->count; run++) {
        if (!contains(devices, device_name(run)))
            APPEND(devices, device_name(run));
        if (!contains(names, run->name))
            APPEND(names, run->name);
    }
    const char *title = xml_text(format("tilemark on %s", join(devices, " and ")));
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n"
            "<header><h1>%s</h1><p>%s</p></header>\n<main>\n",
            title, style, title, xml_text(join(names, "; ")));
}

static void write_summary(FILE *out, const report *from, const comparison *joined) {
    fputs("<h2>Summary</h2>\n<div class=\"summary\">\n", out);
    if (joined) {
        document page = {0};
        view_comparison_summary(&page, joined);
        write_section(out, &page);
    }
    for (size_t i = 0; i < from->count; i++) {
        document page = {0};
        view_conditions(&page, &from->results[i]);
        if (ran_on_host(&from->results[i]))
            add_passage(&page, PASSAGE_PARAGRAPH, NO_GPU_NOTICE);
        view_summary(&page, &from->results[i]);
        view_verdict(&page, &from->results[i], &from->verdicts[i]);
        write_section(out, &page);
    }
    fputs("</div>\n", out);
}

// Each operation and precision has a part of its own, which folds away.
static void write_charts(FILE *out, chart_list charts) {
    if (charts.count)
        fputs("<h2>Charts</h2>\n", out);
    for (size_t i = 0; i < charts.count;) {
        const char *family = charts.items[i].family;
        fprintf(out, "<details open><summary>%s</summary>\n<div class=\"charts\">\n", family);
        while (i < charts.count && strcmp(charts.items[i].family, family) == 0)
            draw_chart(out, &charts.items[i++]);
        fputs("</div></details>\n", out);
    }
}

static void write_rows(FILE *out, const report *from, const comparison *joined) {
    fputs("<h2>Rows</h2>\n<div id=\"rows\">\n<input id=\"filter\" type=\"search\" aria-label=\"Filter\" "
          "placeholder=\"Filter, such as: gemm 4096 auto\"><span id=\"count\"></span>\n",
          out);
    document page = {0};
    if (joined)
        view_comparison_rows(&page, joined);
    for (const result *run = from->results; !joined && run < from->results + from->count; run++) {
        add_passage(&page, PASSAGE_HEADING, format("%s on %s", run->name, device_name(run)));
        view_rows(&page, run);
    }
    write_section(out, &page);
    fputs("</div>\n", out);
}

void write_html(FILE *out, const report *from) {
    comparison joined =
        from->subject == ABOUT_COMPARISON ? join_results(from->results, from->count) : (comparison){0};
    write_head(out, from);
    write_summary(out, from, joined.results ? &joined : NULL);
    write_charts(out, make_charts(from->results, from->count, from->subject == ABOUT_RESULTS));
    write_rows(out, from, joined.results ? &joined : NULL);
    fprintf(out, "</main>\n<script>\nconst ROWS_SHOWN = %d;\n%s</script>\n</body>\n</html>\n", ROWS_SHOWN,
            script);
}
