// A result as one program's time: each case counts as often as the program calls it.
#include "views.h"

#include "results/query.h"
#include "support/figures.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_CASES_SHOWN = 10 };

// A case on which the peer was timed.
typedef struct weighed_case {
    const result_row *peer, *fastest; // The second is of the other variants, and may be NULL.
} weighed_case;

// On the cases where it has no time, a variant leaves the calls to the peer.
typedef struct saving {
    const char *variant;
    size_t case_count;
    double saved_ms;
} saving;

typedef struct program {
    struct {
        weighed_case **items;
        size_t count;
    } cases;
    struct {
        saving **items;
        size_t count;
    } savings;
    lookup by_id, by_variant;
    string_list peers;
    size_t untimed_cases;
    int64_t calls, untimed_calls;
    double peer_ms;
} program;

// A call takes the longer of the host's time and the device's. Older results lack the first.
static double total_ms(const result_row *row) {
    return 1e-3 * fmax(row->outcome.time_us, row->outcome.host_us) * (double)call_count(row->test);
}

static double saved_ms(const weighed_case *of) {
    return of->fastest ? total_ms(of->peer) - total_ms(of->fastest) : 0;
}

static void add_peer(program *self, const result_row *row) {
    void **slot = lookup_slot(&self->by_id, row->test->id);
    if (!*slot)
        APPEND(self->cases, *slot = allocate(1, sizeof(weighed_case)));
    ((weighed_case *)*slot)->peer = row;
    if (!contains(self->peers, row->variant))
        APPEND(self->peers, row->variant);
}

static void add_rival(program *self, weighed_case *on, const result_row *row) {
    void **slot = lookup_slot(&self->by_variant, row->variant);
    if (!*slot)
        APPEND(self->savings, *slot = allocate(1, sizeof(saving)));
    saving *own = *slot;
    *own = (saving){row->variant, own->case_count + 1, own->saved_ms + total_ms(on->peer) - total_ms(row)};
    if (!on->fastest || total_ms(row) < total_ms(on->fastest))
        on->fastest = row;
}

static program weigh(const result *run) {
    program made = {0};
    lookup untimed = {0};
    FOR_EACH_ROW(row, run) {
        if (row->peer && row_timed(row))
            add_peer(&made, row);
    }
    FOR_EACH_ROW(row, run) {
        weighed_case *on = lookup_find(&made.by_id, row->test->id);
        if (on && row == on->peer) {
            made.peer_ms += total_ms(row);
            made.calls += call_count(row->test);
        } else if (on && row_timed(row)) {
            add_rival(&made, on, row);
        } else if (!on && !lookup_find(&untimed, row->test->id)) {
            *lookup_slot(&untimed, row->test->id) = row;
            made.untimed_cases++;
            made.untimed_calls += call_count(row->test);
        }
    }
    return made;
}

static void add_saving(table *grid, const program *of, saving what) {
    add_cell(grid, what.variant);
    add_cell(grid, format("%zu", what.case_count));
    add_cell(grid, figure(of->peer_ms - what.saved_ms, 4));
    add_cell(grid, what.saved_ms != 0 ? figure(what.saved_ms, 4) : "");
    add_cell(grid, what.saved_ms != 0 ? as_ratio(of->peer_ms / (of->peer_ms - what.saved_ms)) : "");
}

static table totals_table(const program *of) {
    static const char *titles[] = {"variant", ">cases", ">time ms", ">saved ms", ">speed-up"};
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    add_saving(&grid, of, (saving){join(of->peers, " or "), of->cases.count, 0});
    for (size_t i = 0; i < of->savings.count; i++)
        add_saving(&grid, of, *of->savings.items[i]);
    saving best = {"the fastest on each case", of->cases.count, 0};
    for (size_t i = 0; i < of->cases.count; i++)
        best.saved_ms += fmax(saved_ms(of->cases.items[i]), 0);
    if (of->savings.count)
        add_saving(&grid, of, best);
    return grid;
}

static int longest_first(const void *a, const void *b) {
    const double first = total_ms((*(weighed_case *const *)a)->peer),
                 second = total_ms((*(weighed_case *const *)b)->peer);
    return (first < second) - (first > second);
}

static table cases_table(program *of) {
    static const char *titles[] = {"longest cases", ">calls",       ">peer ms",
                                   ">share",        "best variant", ">saved ms"};
    table grid = {.titles = {titles, COUNT_OF(titles)}};
    qsort((void *)of->cases.items, of->cases.count, sizeof(weighed_case *), longest_first);
    for (size_t i = 0; i < of->cases.count && i < MOST_CASES_SHOWN; i++) {
        const weighed_case *next = of->cases.items[i];
        add_cell(&grid, next->peer->test->id);
        add_cell(&grid, format("%" PRId64, call_count(next->peer->test)));
        add_cell(&grid, figure(total_ms(next->peer), 4));
        add_cell(&grid, as_percent(100 * total_ms(next->peer) / of->peer_ms));
        add_cell(&grid, next->fastest ? next->fastest->variant : "");
        add_cell(&grid, next->fastest ? figure(saved_ms(next), 4) : "");
    }
    return grid;
}

void view_program(document *page, const result *run) {
    bool has_calls = false;
    FOR_EACH_ROW(row, run) { has_calls = has_calls || row->test->calls; }
    if (!has_calls)
        return;
    program weighed = weigh(run);
    add_passage(page, PASSAGE_HEADING, "The program's GEMM and TRSM time");
    if (weighed.cases.count) {
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("%s, each at the longer of the host's time and the device's. Where a variant has "
                           "no time, the peer's counts.",
                           counted((size_t)weighed.calls, "call")));
        add_table(page, totals_table(&weighed));
        add_table(page, cases_table(&weighed));
    }
    if (weighed.untimed_cases)
        add_passage(page, PASSAGE_PARAGRAPH,
                    format("Not counted, since no peer was timed: %s in %s.",
                           counted((size_t)weighed.untimed_calls, "call"),
                           counted(weighed.untimed_cases, "case")));
}
