// The pages of results and of comparisons: a summary, the charts, and tables that sort and filter.
#include "report.h"

#include "charts/chart.h"
#include "page.h"
#include "results/query.h"
#include "support/memory.h"
#include "support/xml.h"
#include "trend_page.h"

#include <string.h>

// With more operations and precisions than this, all but the first start folded away.
enum { MOST_OPEN_FAMILIES = 4 };

static const char *devices_of(const report *from) {
    string_list devices = {0};
    for (const result *run = from->results; run < from->results + from->count; run++)
        if (!contains(devices, device_name(run)))
            APPEND(devices, device_name(run));
    return join(devices, " and ");
}

static const char *suites_of(const report *from) {
    string_list names = {0};
    for (const result *run = from->results; run < from->results + from->count; run++)
        if (!contains(names, run->name))
            APPEND(names, run->name);
    return join(names, "; ");
}

static void write_result_summary(FILE *out, const report *from, size_t index, bool hides_paths) {
    const result *run = &from->results[index];
    document page = {.hides_paths = hides_paths};
    view_conditions(&page, run);
    if (ran_on_host(run))
        add_passage(&page, PASSAGE_PARAGRAPH, NO_GPU_NOTICE);
    view_summary(&page, run);
    if (from->verdicts[index].findings.count)
        add_passage(&page, PASSAGE_PARAGRAPH, TEST_RATIO_NOTE);
    view_verdict(&page, run, &from->verdicts[index]);
    write_section(out, &page, "");
}

static bool starts_family(chart_list charts, size_t index) {
    return index == 0 || strcmp(charts.items[index].family, charts.items[index - 1].family) != 0;
}

// Each operation and precision has a part of its own, which folds away.
// Between results, a reader looks for their ratios first.
static void lead_with_devices(chart_list charts) {
    for (size_t i = 0; i < charts.count; i++)
        for (size_t at = i;
             strncmp(charts.items[at].id, "devices/", strlen("devices/")) == 0 && !starts_family(charts, at);
             at--) {
            const chart leader = charts.items[at];
            charts.items[at] = charts.items[at - 1];
            charts.items[at - 1] = leader;
        }
}

static void write_charts(FILE *out, const report *from) {
    const chart_list charts = make_charts(from->results, from->count, from->subject != ABOUT_COMPARISON);
    lead_with_devices(charts);
    size_t families = 0;
    for (size_t i = 0; i < charts.count; i++)
        families += starts_family(charts, i);
    if (charts.count)
        fputs("<h2>Charts</h2>\n", out);
    for (size_t i = 0; i < charts.count; i++) {
        if (starts_family(charts, i))
            fprintf(out, "<details%s><summary>%s</summary>\n<div class=\"charts\">\n",
                    i == 0 || families <= MOST_OPEN_FAMILIES ? " open" : "", charts.items[i].family);
        draw_chart(out, &charts.items[i]);
        draw_narrow_chart(out, &charts.items[i]);
        if (i + 1 == charts.count || starts_family(charts, i + 1))
            fputs("</div></details>\n", out);
    }
}

static void write_results_page(FILE *out, const report *from) {
    begin_page(out, format("tilemark on %s", devices_of(from)), suites_of(from));
    fputs("<h2>Summary</h2>\n", out);
    for (size_t i = 0; i < from->count; i++)
        write_result_summary(out, from, i, false);
    write_charts(out, from);

    document rows = {0};
    add_passage(&rows, PASSAGE_PARAGRAPH, TEST_RATIO_NOTE);
    for (const result *run = from->results; run < from->results + from->count; run++) {
        add_passage(
            &rows, PASSAGE_HEADING,
            format("%s on %s%s", run->name, device_name(run), run->label ? format(" (%s)", run->label) : ""));
        view_rows(&rows, run);
    }
    begin_rows(out);
    write_section(out, &rows, "");
    end_rows(out);
    end_page(out);
}

static void write_view(FILE *out, void (*view)(document *, const comparison *), const comparison *joined,
                       const char *class) {
    document page = {.hides_paths = true};
    view(&page, joined);
    write_section(out, &page, class);
}

static void view_all_rows(document *page, const comparison *joined) {
    view_comparison_rows(page, joined, false);
}

static void write_comparison_page(FILE *out, const report *from) {
    const comparison joined = join_results(from->results, from->count);
    begin_page(out, comparison_title(&joined), format("Measured by tilemark on %s", devices_of(from)));
    write_view(out, view_conclusion, &joined, "lead");
    write_view(out, view_compared_results, &joined, "");
    write_charts(out, from);

    fputs("<h2>Details</h2>\n<details><summary>Each variant</summary>\n", out);
    write_view(out, view_variant_means, &joined, "");
    fputs("</details>\n", out);
    for (size_t i = 0; i < from->count; i++) {
        fprintf(out, "<details><summary>%s by itself</summary>\n", xml_text(joined.names[i]));
        write_result_summary(out, from, i, true);
        fputs("</details>\n", out);
    }
    begin_rows(out);
    write_view(out, view_all_rows, &joined, "");
    end_rows(out);
    end_page(out);
}

void write_html(FILE *out, const report *from) {
    if (from->subject == ABOUT_HISTORY)
        write_trend_page(out, from->trend);
    else if (from->subject == ABOUT_COMPARISON)
        write_comparison_page(out, from);
    else
        write_results_page(out, from);
}
