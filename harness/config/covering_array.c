// Builds a covering array a row at a time, greedily.
#include "covering_array.h"

#include "random.h"
#include "support/memory.h"

#include <stdbool.h>
#include <string.h>

// Each row is the best of this many, filled in different orders.
enum { ATTEMPTS = 12 };

// Some factors, with a flag for each combination of their levels.
typedef struct tuple {
    int factors[MOST_STRENGTH], combinations;
    bool *covered;
} tuple;

typedef struct builder {
    const covering_factor *factors;
    int count, strength;
    unsigned restrictions;
    struct {
        tuple *items;
        size_t count;
    } tuples;
    uint64_t draws;
} builder;

static int levels_now(const builder *self, int which) {
    const covering_factor *factor = &self->factors[which];
    return factor->restrictions & self->restrictions ? 1 + factor->kept_levels : factor->levels;
}

static void list_tuples(builder *self, tuple partial, int size, int first) {
    if (size >= self->strength || size >= MOST_STRENGTH) {
        partial.covered = allocate((size_t)partial.combinations, sizeof(bool));
        APPEND(self->tuples, partial);
        return;
    }
    for (int which = first; which < self->count; which++) {
        tuple longer = partial;
        longer.factors[size] = which;
        longer.combinations *= levels_now(self, which);
        list_tuples(self, longer, size + 1, which + 1);
    }
}

static bool has_factor(const builder *self, const tuple *in, int which) {
    for (int i = 0; i < self->strength; i++)
        if (in->factors[i] == which)
            return true;
    return false;
}

// NULL while one of its factors has no level.
static bool *flag_of(const builder *self, const tuple *in, const covering_row *row) {
    int index = 0;
    for (int i = 0; i < self->strength; i++) {
        if (row->levels[in->factors[i]] == NO_LEVEL)
            return NULL;
        index = index * levels_now(self, in->factors[i]) + row->levels[in->factors[i]];
    }
    return &in->covered[index];
}

// The combinations that the row would add, among those with the factor `only` if that is one. It can mark
// them.
static int gain_of(const builder *self, const covering_row *row, int only, bool marks) {
    int masking = NO_LEVEL, gain = 0;
    for (int which = 0; which < self->count; which++)
        if (row->levels[which] != NO_LEVEL && row->levels[which] == self->factors[which].masking_level)
            masking = which;
    FOR_EACH_ITEM (const tuple, next, self->tuples) {
        if ((only != NO_LEVEL && !has_factor(self, next, only)) ||
            (masking != NO_LEVEL && !has_factor(self, next, masking)))
            continue;
        bool *covered = flag_of(self, next, row);
        gain += covered && !*covered;
        if (covered && marks)
            *covered = true;
    }
    return gain;
}

static int draw_below(builder *self, int end) { return (int)(random_bits(0, self->draws++) % (uint64_t)end); }

static void choose_level(builder *self, covering_row *row, int which) {
    const int levels = levels_now(self, which), start = draw_below(self, levels);
    int best = 0, best_gain = -1;
    for (int step = 0; step < levels && levels > 1; step++) {
        const int level = (start + step) % levels;
        row->levels[which] = (int8_t)level;
        const int gain = level == self->factors[which].masking_level ? -1 : gain_of(self, row, which, false);
        if (gain > best_gain)
            best = level, best_gain = gain;
    }
    row->levels[which] = (int8_t)best;
}

static covering_row row_with(builder *self, const tuple *wanted, int combination) {
    covering_row row;
    memset(row.levels, NO_LEVEL, sizeof row.levels);
    for (int i = self->strength; i-- > 0; combination /= levels_now(self, wanted->factors[i]))
        row.levels[wanted->factors[i]] = (int8_t)(combination % levels_now(self, wanted->factors[i]));
    for (int left = self->count - self->strength; left > 0; left--) {
        int which = draw_below(self, self->count);
        while (row.levels[which] != NO_LEVEL)
            which = (which + 1) % self->count;
        choose_level(self, &row, which);
    }
    return row;
}

static void add_row(builder *self, const tuple *wanted, int combination, covering_array *to) {
    covering_row best;
    for (int attempt = 0, best_gain = -1; attempt < ATTEMPTS; attempt++) {
        const covering_row row = row_with(self, wanted, combination);
        const int gain = gain_of(self, &row, NO_LEVEL, false);
        if (gain > best_gain)
            best = row, best_gain = gain;
    }
    gain_of(self, &best, NO_LEVEL, true);
    APPEND(*to, best);
}

static bool obeys(const builder *self, const covering_row *row) {
    for (int which = 0; which < self->count; which++)
        if (row->levels[which] >= levels_now(self, which))
            return false;
    return true;
}

// The tuple with the most combinations left sets the number of rows, so it goes first.
static const tuple *least_covered(const builder *self, int *combination) {
    const tuple *found = NULL;
    int most_left = 0;
    FOR_EACH_ITEM (const tuple, next, self->tuples) {
        int left = 0, last = 0;
        for (int i = 0; i < next->combinations; i++)
            if (!next->covered[i])
                left++, last = i;
        if (left > most_left)
            found = next, most_left = left, *combination = last;
    }
    return found;
}

covering_array cover_factors(const covering_factor *factors, int count, const covering_goal *goals,
                             int goal_count) {
    covering_array made = {0};
    for (const covering_goal *goal = goals; goal < goals + goal_count; goal++) {
        builder self = {factors, count, goal->strength < count ? goal->strength : count, goal->restrictions,
                        .draws = made.count};
        list_tuples(&self, (tuple){.combinations = 1}, 0, 0);
        for (size_t i = 0; i < made.count; i++)
            if (obeys(&self, &made.items[i]))
                gain_of(&self, &made.items[i], NO_LEVEL, true);
        int combination = 0;
        for (const tuple *wanted; (wanted = least_covered(&self, &combination));)
            add_row(&self, wanted, combination, &made);
    }
    return made;
}
