// Each build's time against the reference's, as a table.
#include "pair_view.h"

#include "judge/builds.h"
#include "results/query.h"
#include "support/memory.h"

void view_pairs(document *page, const result *run) {
    static const char *titles[] = {"case",     "variant",  ">change", ">at least",
                                   ">at most", ">allowed", ">pairs"};
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    FOR_EACH_ROW(row, run) {
        if (!row_paired(row))
            continue;
        const outcome *got = &row->outcome;
        const char *cells[COUNT_OF(titles)] = {row->test->id,
                                               row->variant,
                                               as_change(got->time_ratio),
                                               as_change(got->time_ratio_low),
                                               as_change(got->time_ratio_high),
                                               as_change(1 + limit_against_namesake(run, row)),
                                               format("%.0f", got->pairs)};
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            add_cell(&grid, cells[i]);
    }
    if (grid.cells.count)
        add_passage(
            page, PASSAGE_HEADING,
            format("Time against %s, with its 99.9%% interval; above zero is slower", reference_build(run)));
    add_table(page, grid);
}
