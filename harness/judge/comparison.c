// Several results joined on case and variant.
#include "comparison.h"

#include "names.h"
#include "results/conditions.h"
#include "results/query.h"
#include "support/memory.h"
#include "support/text.h"

#include <math.h>

comparison join_results(const result *results, size_t count) {
    comparison joined = {.results = results, .result_count = count, .names = result_names(results, count)};
    lookup by_key = {0};
    for (size_t i = 0; i < count; i++)
        FOR_EACH_ROW(row, &results[i]) {
            if (row->outcome.status == ROW_SKIPPED)
                continue;
            void **slot = lookup_slot(&by_key, row_key(row->test->id, row->variant));
            if (!*slot)
                APPEND(joined, (joined_row){row, *slot = allocate(count, sizeof(result_row *))});
            ((const result_row **)*slot)[i] = row;
        }
    return joined;
}

bool in_all_results(const comparison *of, const joined_row *row) {
    for (size_t i = 0; i < of->result_count; i++)
        if (!row->rows[i])
            return false;
    return true;
}

double speed_ratio(const joined_row *row, size_t result_index) {
    const result_row *first = row->rows[0], *other = row->rows[result_index];
    if (!first || !other || !row_timed(first) || !row_timed(other))
        return NAN;
    return first->outcome.time_us / other->outcome.time_us;
}

static bool timed_in_all_results(const comparison *of, const joined_row *row) {
    for (size_t i = 0; i < of->result_count; i++)
        if (isnan(speed_ratio(row, i)))
            return false;
    return true;
}

bool is_of_reference(const comparison *of, const joined_row *row) {
    for (size_t i = 0; i < of->result_count; i++)
        if (row->rows[i] && row->rows[i]->reference)
            return true;
    return false;
}

bool counts_in_means(const comparison *of, const joined_row *row) {
    return timed_in_all_results(of, row) && !is_of_reference(of, row);
}

double largest_change(const comparison *of, const joined_row *row) {
    double largest = 0;
    for (size_t i = 1; i < of->result_count; i++)
        largest = fmax(largest, fabs(log(speed_ratio(row, i))));
    return largest;
}

static void add_ratios(family_mean_list *means, lookup *by_key, const comparison *joined,
                       const joined_row *row, const char *variant) {
    const char *family = family_of(row->any->test);
    void **slot = lookup_slot(by_key, row_key(family, variant));
    if (!*slot)
        APPEND(*means,
               *slot = allocate(1, sizeof(family_mean) + joined->result_count * sizeof(geometric_mean)));
    family_mean *of = *slot;
    of->family = family;
    of->variant = variant;
    of->rank = family_rank(row->any->test);
    for (size_t i = 0; i < joined->result_count; i++)
        mean_add(&of->ratios[i], speed_ratio(row, i));
}

family_mean_list family_means(const comparison *joined) {
    family_mean_list means = {0}, ordered = {0};
    lookup by_key = {0};
    FOR_EACH_ITEM (const joined_row, row, *joined)
        if (counts_in_means(joined, row)) {
            add_ratios(&means, &by_key, joined, row, "(all)");
            add_ratios(&means, &by_key, joined, row, row->any->variant);
        }
    for (int rank = 0; rank < family_count(); rank++)
        for (size_t i = 0; i < means.count; i++)
            if (means.items[i]->rank == rank)
                APPEND(ordered, means.items[i]);
    return ordered;
}

string_list condition_differences(const comparison *joined, const char *const *names) {
    string_list all = {0};
    for (size_t i = 1; i < joined->result_count; i++) {
        string_list found = setup_differences(joined->results, &joined->results[i]);
        append_all(&found, differences(power_limit_of(joined->results), power_limit_of(&joined->results[i])));
        for (size_t j = 0; j < found.count; j++)
            APPEND(all, printable(format("%s and %s differ in %s", names[0], names[i], found.items[j])));
    }
    return all;
}
