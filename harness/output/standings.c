// Each result's speed over the first's, by operation and precision and by what bounds a call.
#include "standings.h"

#include "charts/roofline.h"
#include "results/query.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

static bool devices_differ(const comparison *joined) {
    for (size_t i = 1; i < joined->result_count; i++)
        if (strcmp(device_name(&joined->results[i]), device_name(joined->results)) != 0)
            return true;
    return false;
}

// For each case, the fastest row of each result, among the variants that all of them timed.
static comparison fastest_rows(const comparison *joined) {
    comparison best = {.results = joined->results, .result_count = joined->result_count};
    lookup by_case = {0};
    FOR_EACH_ITEM (const joined_row, row, *joined) {
        if (!counts_in_means(joined, row))
            continue;
        void **slot = lookup_slot(&by_case, row->any->test->id);
        if (!*slot)
            APPEND(best, (joined_row){row->any, *slot = allocate(best.result_count, sizeof(result_row *))});
        const result_row **fastest = *slot;
        for (size_t i = 0; i < best.result_count; i++)
            fastest[i] = is_faster(row->rows[i], fastest[i]) ? row->rows[i] : fastest[i];
    }
    return best;
}

// The roof that the row comes nearest to in any result, or BOUND_ANY if no device's are known.
static bound bound_of(const comparison *joined, const joined_row *row) {
    roof_shares most = {NAN, NAN};
    for (size_t i = 0; i < joined->result_count; i++) {
        const roof_shares reached = shares_reached(&joined->results[i], row->rows[i]);
        most = (roof_shares){fmax(most.memory, reached.memory), fmax(most.arithmetic, reached.arithmetic)};
    }
    if (isnan(most.memory + most.arithmetic))
        return BOUND_ANY;
    if (fmax(most.memory, most.arithmetic) < LEAST_SHARE_OF_A_BOUND)
        return BOUND_NEITHER;
    return most.memory > most.arithmetic ? BOUND_MEMORY : BOUND_ARITHMETIC;
}

static void add_ratio(family_ratios *to, const char *name, bound under, double ratio) {
    to->name = name;
    mean_add(&to->under[BOUND_ANY], ratio);
    if (under != BOUND_ANY)
        mean_add(&to->under[under], ratio);
}

// Devices are compared by the best that each can do. On one device it is the kernels that are compared, and
// a fast peer must not hide what became of a slower one.
standings find_standings(const comparison *joined) {
    standings made = {joined, devices_differ(joined),
                      allocate(joined->result_count, sizeof(family_ratios *))};
    for (size_t i = 0; i < joined->result_count; i++)
        made.of_result[i] = allocate((size_t)family_count() + 1, sizeof(family_ratios));
    const comparison counted_rows = made.by_case ? fastest_rows(joined) : *joined;
    FOR_EACH_ITEM (const joined_row, row, counted_rows) {
        if (!counts_in_means(joined, row))
            continue;
        const bound under = bound_of(joined, row);
        const int rank = family_rank(row->any->test);
        const char *name =
            made.of_result[0][rank].name ? made.of_result[0][rank].name : family_of(row->any->test);
        for (size_t i = 0; i < joined->result_count; i++) {
            add_ratio(&made.of_result[i][rank], name, under, speed_ratio(row, i));
            add_ratio(&made.of_result[i][family_count()], "all", under, speed_ratio(row, i));
        }
    }
    return made;
}
