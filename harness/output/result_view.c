// One result as a reader sees it: its conditions, its rows and their summary.
#include "views.h"

#include "pair_view.h"
#include "results/fields.h"
#include "results/query.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

#include <string.h>

enum { MOST_NAMES = 4, MOST_REASONS = 12, MOST_UNTIMED_ROWS = 500 };

#define HOST_BOUND_MARK "*"

// The first few, and how many more there are.
static const char *some_of(string_list names) {
    if (names.count <= MOST_NAMES)
        return join(names, ", ");
    return format("%s and %zu more", join((string_list){names.items, MOST_NAMES - 1}, ", "),
                  names.count - MOST_NAMES + 1);
}

// The members of a result's `method` or `software`.
static const char *on_one_line(const cJSON *object) {
    string_list parts = {0};
    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, object) {
        const char *value = cJSON_IsObject(member) ? on_one_line(member) : json_display(member);
        if (*value && !cJSON_IsNull(member) && !cJSON_IsFalse(member))
            APPEND(parts, format("%s %s", member->string, value));
    }
    return join(parts, ", ");
}

void view_conditions(document *page, const result *run) {
    add_passage(page, PASSAGE_HEADING, format("tilemark: %s on %s", run->name, device_name(run)));
    if (run->label)
        add_passage(page, PASSAGE_ITEM, format("label: %s", run->label));
    add_passage(page, PASSAGE_ITEM, format("method: %s", on_one_line(run->method)));
    add_passage(page, PASSAGE_ITEM, format("software: %s", on_one_line(run->software)));
    FOR_EACH_VALUE(plugin, run->plugins) {
        const char *name = json_text(plugin, "name");
        add_passage(page, PASSAGE_ITEM,
                    format("plug-in%s%s: %s, SHA-256 %.16s", *name ? " " : "", name,
                           basename(json_text(plugin, "path")), json_text(plugin, "sha256")));
    }
}

// A speed-up in a loop is shown only where it reads otherwise than the plain one.
static const char *loop_ratio(double in_a_loop, double plain) {
    const char *text = as_ratio(in_a_loop);
    return *text && strcmp(text, as_ratio(plain)) != 0 ? text : "";
}

static const char *host_time(const result_row *row) {
    const char *text = figure(row->outcome.host_us, 3);
    return row_host_bound(row) ? format("%s" HOST_BOUND_MARK, text) : text;
}

static table rows_table(const result *run) {
    static const char *titles[] = {"case",      "variant",   "status",   ">time us",    ">noise",
                                   ">GFLOPS",   ">speed-up", ">host us", ">in a loop",  ">of peak",
                                   ">of bound", ">GFLOPS/W", ">MHz",     ">test ratio", ">limit",
                                   "kernel",    "throttled"};
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    FOR_EACH_ROW(row, run) {
        const outcome *got = &row->outcome;
        if (got->status == ROW_SKIPPED)
            continue;
        const char *cells[COUNT_OF(titles)] = {
            row->test->id,
            row->variant,
            status_names[got->status],
            figure(got->time_us, 4),
            as_percent(100 * got->noise),
            figure(got->gflops, 3),
            row->peer ? "" : as_ratio(row->speedup),
            host_time(row),
            loop_ratio(row->loop_speedup, row->speedup),
            as_percent(got->percent_of_peak),
            as_percent(got->percent_of_bound),
            figure(got->gflops_per_watt, 3),
            figure(got->clock_mhz, 3),
            figure(got->error_ratio, 2),
            figure(got->error_limit, 2),
            strcmp(got->choice.kernel, row->variant) == 0 ? "" : got->choice.kernel,
            got->throttle_reasons,
        };
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            add_cell(&grid, cells[i]);
    }
    return grid;
}

void view_rows(document *page, const result *run) {
    add_table(page, rows_table(run));
    bool marked = false;
    FOR_EACH_ROW(row, run) { marked = marked || row_host_bound(row); }
    if (marked)
        add_passage(page, PASSAGE_PARAGRAPH,
                    HOST_BOUND_MARK
                    " Bound by the host: it takes longer to queue the call than the GPU takes to run it.");
}

// Rows that share something, in the order that the first of each appeared.
typedef struct group {
    const result_row *first;
    size_t row_count;
    geometric_mean speedup, loop_speedup;
} group;

typedef struct group_list {
    group **items;
    size_t count;
    lookup by_key;
} group_list;

static void add_to_group(group_list *groups, const char *key, const result_row *row) {
    void **slot = lookup_slot(&groups->by_key, key);
    if (!*slot)
        APPEND(*groups, *slot = allocate(1, sizeof(group)));
    group *found = *slot;
    found->first = found->first ? found->first : row;
    found->row_count++;
    mean_add(&found->speedup, row->speedup);
    mean_add(&found->loop_speedup, row->loop_speedup);
}

static void add_speedups(table *grid, const group *of) {
    add_cell(grid, family_of(of->first->test));
    add_cell(grid, of->first->variant);
    add_cell(grid, format("%zu", of->row_count));
    add_cell(grid, as_ratio(mean_value(&of->speedup)));
    add_cell(grid, as_ratio(of->speedup.lowest));
    add_cell(grid, as_ratio(of->speedup.highest));
    const bool same_rows = of->loop_speedup.count == of->speedup.count;
    add_cell(grid, same_rows ? loop_ratio(mean_value(&of->loop_speedup), mean_value(&of->speedup)) : "");
}

static void view_speedups(document *page, const result *run) {
    static const char *titles[] = {"operation", "variant",  ">cases",         ">geometric mean",
                                   ">lowest",   ">highest", ">mean in a loop"};
    group_list groups = {0};
    string_list peers = {0};
    FOR_EACH_ROW(row, run) {
        if (row->peer && row_timed(row) && !contains(peers, row->variant))
            APPEND(peers, row->variant);
        if (!row->peer && row->speedup > 0)
            add_to_group(&groups, row_key(family_of(row->test), row->variant), row);
    }
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    for (int rank = 0; rank < family_count(); rank++)
        for (size_t i = 0; i < groups.count; i++)
            if (family_rank(groups.items[i]->first->test) == rank)
                add_speedups(&grid, groups.items[i]);
    if (groups.count)
        add_passage(page, PASSAGE_HEADING,
                    format("Speed-up over %s", peers.count ? join(peers, " or ") : "the peer"));
    add_table(page, grid);
}

void add_reason(reason_list *to, const char *reason, const char *variant) {
    shared_reason *known = lookup_find(&to->by_text, reason);
    if (!known) {
        APPEND(*to, known = allocate(1, sizeof *known));
        known->text = copy_text(reason);
        *lookup_slot(&to->by_text, known->text) = known;
    }
    known->row_count++;
    if (!contains(known->variants, variant))
        APPEND(known->variants, variant);
}

string_list reason_lines(const reason_list *reasons) {
    string_list lines = {0};
    for (size_t i = 0; i < reasons->count && i < MOST_REASONS; i++) {
        const shared_reason *of = reasons->items[i];
        APPEND(lines, format("%s of %s: %s", counted(of->row_count, "row"), some_of(of->variants), of->text));
    }
    if (reasons->count > MOST_REASONS)
        APPEND(lines,
               format("and %s in the result file", counted(reasons->count - MOST_REASONS, "more reason")));
    return lines;
}

static void view_skipped(document *page, const result *run) {
    reason_list reasons = {0};
    FOR_EACH_ROW(row, run) {
        if (row->outcome.status == ROW_SKIPPED)
            add_reason(&reasons, row->outcome.reason, row->variant);
    }
    const string_list lines = reason_lines(&reasons);
    if (lines.count)
        add_passage(page, PASSAGE_HEADING, "Skipped");
    for (size_t i = 0; i < lines.count; i++)
        add_passage(page, PASSAGE_ITEM, lines.items[i]);
}

void view_summary(document *page, const result *run) {
    view_speedups(page, run);
    // Builds are ranked by their pairs, and their medians could seem to say otherwise.
    if (reference_build(run))
        view_pairs(page, run);
    else
        view_sweep(page, run);
    view_skipped(page, run);
    view_program(page, run);
}

static bool is_long_and_untimed(const result *run) {
    size_t listed = 0;
    FOR_EACH_ROW(row, run) {
        if (row_timed(row))
            return false;
        listed += row->outcome.status != ROW_SKIPPED;
    }
    return listed > MOST_UNTIMED_ROWS;
}

void view_result(document *page, const result *run, const verdict *found) {
    if (ran_on_host(run))
        add_passage(page, PASSAGE_PARAGRAPH, NO_GPU_NOTICE);
    view_conditions(page, run);
    if (is_long_and_untimed(run))
        add_passage(page, PASSAGE_PARAGRAPH,
                    "No row has a time, and there are too many to list. The result file has them all.");
    else
        view_rows(page, run);
    view_summary(page, run);
    view_verdict(page, run, found);
    if (ran_on_host(run))
        add_passage(page, PASSAGE_PARAGRAPH, "No GPU was used.");
}
