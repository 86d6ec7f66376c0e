// Lists the cases with their variants, and those that would decline each.
#include "dry_run.h"

#include "output/views.h"
#include "support/memory.h"
#include "trial/policy.h"

#include <string.h>

// Asking takes some microseconds for each row.
enum { MOST_ROWS_TO_ASK = 500000 };

static exit_code find_outcomes(const step *of, tilemark_device_kind device, runner *asker, outcome *found,
                               error *err) {
    if (asker)
        return runner_run(asker, &of->work, found, err);
    for (size_t i = 0; i < of->entrants.count; i++) {
        found[i].status = ROW_PASS;
        if (is_unsuited(of->work.variants[i], of->test, device, found[i].reason, sizeof found[i].reason))
            found[i].status = ROW_SKIPPED;
    }
    return EXIT_PASSED;
}

// With outcomes, only those that declined. To spare memory, it reuses the previous case's text where it can.
static const char *names_of(const step *next, const outcome *found, const char *previous) {
    const char *at = previous;
    size_t count = 0;
    const char *names[next->entrants.count + 1];
    for (size_t i = 0; i < next->entrants.count; i++)
        if (!found || found[i].status != ROW_PASS) {
            const char *name = names[count++] = next->work.variants[i]->name;
            const size_t length = strlen(name);
            at = at && strncmp(at, name, length) == 0 && strchr(",", at[length]) ? at + length + !!at[length]
                                                                                 : NULL;
        }
    return at && !*at ? previous : printable(join((string_list){names, count}, ","));
}

exit_code print_agenda(const agenda *steps, tilemark_device_kind device, runner *asker, error *err) {
    const size_t row_count = agenda_row_count(steps);
    asker = row_count <= MOST_ROWS_TO_ASK ? asker : NULL;
    size_t most_entrants = 0;
    for (size_t i = 0; i < steps->count; i++)
        most_entrants =
            steps->items[i].entrants.count > most_entrants ? steps->items[i].entrants.count : most_entrants;
    outcome *found = allocate(most_entrants, sizeof *found);

    table lines = {.titles = split("case,variants", ",")},
          declines = {.titles = split("case,declined by", ",")};
    reason_list reasons = {0};
    const char *names = "", *decliners = "";
    FOR_EACH_ITEM (const step, next, *steps) {
        TRY(find_outcomes(next, device, asker, found, err));
        for (size_t i = 0; i < next->entrants.count; i++)
            if (found[i].status != ROW_PASS)
                add_reason(&reasons, found[i].reason, next->work.variants[i]->name);
        names = names_of(next, NULL, names), decliners = names_of(next, found, decliners);
        append_all(&lines.cells, (string_list){(const char *[]){next->test->id, names}, 2});
        append_all(&declines.cells,
                   (string_list){(const char *[]){next->test->id, decliners}, *decliners ? 2 : 0});
    }

    // Scripts read standard output as two columns and a closing line.
    document aside = {0}, page = {0};
    add_table(&aside, declines);
    write_plain(stderr, &aside);
    const string_list why = reason_lines(&reasons);
    add_table(&page, lines);
    add_passage(&page, PASSAGE_PARAGRAPH,
                format("%s, %s. Nothing was run.%s%s", counted(steps->count, "case"),
                       counted(row_count, "row"),
                       why.count ? format(" These would be declined: %s.", join(why, ". ")) : "",
                       asker ? "" : " The variants themselves were not asked, and may decline more."));
    write_plain(stdout, &page);
    return EXIT_PASSED;
}
