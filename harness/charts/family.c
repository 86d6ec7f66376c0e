// The timed rows of one operation and precision, sorted into the series that its charts share.
#include "family.h"

#include "choice.h"
#include "judge/names.h"
#include "precision.h"
#include "results/conditions.h"
#include "results/query.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *short_id(const test_case *test) { return strchr(strchr(test->id, '/') + 1, '/') + 1; }

static bool are_other_builds(const result *a, const result *b) {
    return a->plugins && b->plugins && strcmp(plugin_identities(a), plugin_identities(b)) != 0;
}

// The first result that the one given adds to: another suite, from the same device, method, commit and
// plug-ins.
static size_t pool_of(const result *results, size_t index) {
    size_t first = index;
    for (size_t i = index; i-- > 0;) {
        if (mixing_objections(&results[i], &results[index]).count ||
            are_other_builds(&results[i], &results[index]))
            continue;
        if (strcmp(results[i].name, results[index].name) == 0)
            return index;
        first = i;
    }
    return first;
}

// A case that is in several of a pool's suites is drawn once.
static void add_tracks(family *to, const result *pool, const result *from, int rank, lookup *by_variant) {
    FOR_EACH_ROW(row, from) {
        if (family_rank(row->test) != rank || !row_timed(row) || !(row->outcome.gflops > 0))
            continue;
        void **slot = lookup_slot(by_variant, row->variant);
        if (!*slot)
            APPEND(*to, *slot = allocate(1, sizeof(track)));
        track *line = *slot;
        if (lookup_find(&line->by_case, row->test->id))
            continue;
        line->from = pool;
        line->name = row->variant;
        line->pooled = line->pooled || from != pool;
        line->best_gflops = fmax(line->best_gflops, row->outcome.gflops);
        APPEND(*line, row);
        *lookup_slot(&line->by_case, row->test->id) = row;
    }
}

// A track's name says which result it is from only where there are several to tell apart. Results that
// are compared have the same names in every chart, `all_names`.
static void name_tracks(family *of, const result *results, const char **all_names) {
    struct {
        result *items;
        size_t count;
    } sources = {0};
    size_t *source_of = allocate(of->count, sizeof *source_of);
    string_list devices = {0};
    for (size_t i = 0; i < of->count; i++) {
        const result *from = of->items[i]->from;
        if (i == 0 || from != of->items[i - 1]->from)
            APPEND(sources, *from);
        source_of[i] = sources.count - 1;
        if (of->items[i]->pooled) // No one file stands for it.
            sources.items[source_of[i]].path = format("%s and others", path_tail(from->path, 1));
        const char *device = format("%s%s", device_name(from), ran_on_host(from) ? " (no GPU)" : "");
        if (!contains(devices, device))
            APPEND(devices, device);
    }
    const char **names = result_names(sources.items, sources.count);
    for (size_t i = 0; i < of->count; i++) {
        track *line = of->items[i];
        line->source = all_names ? all_names[line->from - results] : names[source_of[i]];
        if (all_names || sources.count > 1)
            line->name = format("%s, %s", line->name, line->source);
    }
    of->where = join(devices, " and ");
}

static void name_family(family *of) {
    const tilemark_problem *problem = &of->items[0]->items[0]->test->problem;
    char *capitals = copy_text(operations[problem->op].name);
    for (char *letter = capitals; *letter; letter++)
        *letter = (char)toupper(*letter);
    of->name = format("%s %s", capitals, precisions[problem->precision].name);
    of->id = format("%s/%s", operations[problem->op].name, precisions[problem->precision].name);
}

family_list find_families(const result *results, size_t count, bool pooled) {
    size_t *pools = allocate(count, sizeof *pools);
    for (size_t i = 0; i < count; i++)
        pools[i] = pooled ? pool_of(results, i) : i;
    const char **names = pooled || count == 1 ? NULL : result_names(results, count);
    family_list families = {0};
    for (int rank = 0; rank < family_count(); rank++) {
        family next = {0};
        for (size_t pool = 0; pool < count; pool++) {
            lookup by_variant = {0};
            for (size_t i = pool; i < count; i++)
                if (pools[i] == pool)
                    add_tracks(&next, &results[pool], &results[i], rank, &by_variant);
        }
        if (!next.count)
            continue;
        name_family(&next);
        name_tracks(&next, results, names);
        choose_tracks(&next);
        APPEND(families, next);
    }
    return families;
}
