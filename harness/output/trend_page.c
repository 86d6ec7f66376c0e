// The page of a history: what changed, and a chart for each row.
#include "trend_page.h"

#include "charts/chart.h"
#include "charts/history_chart.h"
#include "page.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/xml.h"
#include "trend_view.h"

enum { MOST_CHANGES_IN_A_CAPTION = 5 };

static void write_remark(FILE *out, const char *text) {
    fprintf(out, "<p class=\"item\">%s</p>", xml_text(without_absolute_paths(text)));
}

static void write_figure(FILE *out, const row_trend *of, bool names_timeline) {
    const row_history *row = of->row;
    fprintf(out, "<figure><figcaption><b>%s</b> <span>%s</span>", xml_text(row->case_id),
            xml_text(row->variant));
    if (names_timeline)
        write_remark(out, row->line->name);
    if (has_ended(row))
        write_remark(out, format("last run at %s", row->items[row->count - 1].from->name));
    const size_t count = of->changes.count;
    for (size_t i = 0; i < count && i < MOST_CHANGES_IN_A_CAPTION; i++) {
        const change *next = &of->changes.items[count - 1 - i];
        write_remark(out, format("%s at %s", change_in_words(next), next->first->from->name));
    }
    if (count > MOST_CHANGES_IN_A_CAPTION)
        write_remark(out, format("and %s", counted(count - MOST_CHANGES_IN_A_CAPTION, "older change")));
    if (!count)
        write_remark(out, "steady");
    fputs("</figcaption>\n", out);
    draw_history(out, of);
    fputs("</figure>\n", out);
}

void write_trend_page(FILE *out, const trend *found) {
    const result_history *history = &found->history;
    document summary = {.hides_paths = true}, changes = summary, key = summary;
    view_trend_summary(&summary, found);
    view_changes(&changes, found);
    add_passage(
        &key, PASSAGE_PARAGRAPH,
        "Rows that changed come first. A dot is one result, a dark line a fitted level, and an orange line "
        "the first result after a step. The axes do not start at zero. " TEST_RATIO_NOTE);
    begin_page(out, "tilemark: history",
               format("%s of %s", counted(history->result_count, "result"), counted(found->count, "row")));
    write_section(out, &summary, "lead");
    if (changes.count) {
        fputs("<details><summary>The changes, result by result</summary>\n", out);
        write_section(out, &changes, "");
        fputs("</details>\n", out);
    }
    begin_rows(out);
    write_section(out, &key, "");
    fputs("<div class=\"figures\">\n", out);
    FOR_EACH_ITEM (const row_trend, row, *found) {
        const void *mark = memory_mark();
        write_figure(out, row, history->timelines.count > 1);
        release_memory_since(mark);
    }
    fputs("</div>\n", out);
    end_rows(out);
    end_page(out);
}
