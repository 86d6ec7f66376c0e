// Which variants run on a case.
#include "lineup.h"

#include "support/memory.h"
#include "trial/policy.h"
#include "variants/catalog.h"

#include <string.h>

string_list variant_names(variant_list catalog) {
    string_list names = {0};
    for (const tilemark_variant *row = catalog.rows; row < catalog.rows + catalog.count; row++) {
        if (!contains(names, row->name))
            APPEND(names, row->name);
        if (!contains(names, as_declared(row)->name))
            APPEND(names, as_declared(row)->name);
    }
    return names;
}

bool globs_match_variant(string_list globs, const tilemark_variant *row) {
    return any_glob_matches(globs, row->name) || any_glob_matches(globs, as_declared(row)->name);
}

bool are_namesakes(const tilemark_variant *a, const tilemark_variant *b) {
    return strcmp(as_declared(a)->name, as_declared(b)->name) == 0;
}

static int fitness(const lineup_rules *rules, const tilemark_variant *row, tilemark_op op) {
    return 2 * (row->op == op) + (row->device == rules->device);
}

// A name stands in a lineup once, by its row for this operation and device or else the nearest to that.
static bool speaks_for_its_name(const lineup_rules *rules, const tilemark_variant *row, tilemark_op op) {
    for (size_t i = 0; i < rules->catalog.count; i++) {
        const tilemark_variant *other = &rules->catalog.rows[i];
        int lead = fitness(rules, other, op) - fitness(rules, row, op);
        if ((lead > 0 || (lead == 0 && other < row)) && strcmp(other->name, row->name) == 0)
            return false;
    }
    return true;
}

static bool is_library(const tilemark_variant *row) { return row->flags & TILEMARK_PEER; }

// How strongly the flags or the config ask for it by name.
static int mentions(const lineup_rules *rules, const suite_case *wanted, const char *name) {
    bool is_listed = false, was_listed = false;
    for (size_t i = 0; i < wanted->requests.count; i++) {
        is_listed = is_listed || any_glob_names(wanted->requests.items[i]->variants, name);
        was_listed = was_listed || any_glob_names(wanted->requests.items[i]->own_variants, name);
    }
    return 4 * (rules->peer && strcmp(rules->peer, name) == 0) + 2 * is_listed + was_listed;
}

// Of the device's libraries that have such a call, the one that is most asked for, or else the first.
static const tilemark_variant *peer_for(const lineup_rules *rules, const suite_case *wanted) {
    enum { HAS_THE_CALL = 8 };
    const tilemark_problem *problem = &wanted->test.problem;
    const tilemark_variant *best = NULL;
    int best_claim = -1;
    for (const tilemark_variant *row = rules->catalog.rows; row < rules->catalog.rows + rules->catalog.count;
         row++) {
        if (!is_library(row) || row->device != rules->device || row->op != problem->op)
            continue;
        const int claim =
            HAS_THE_CALL * may_run(row, problem, rules->device) + mentions(rules, wanted, row->name);
        if (claim > best_claim)
            best = row, best_claim = claim;
    }
    return best;
}

static bool is_reference(const lineup_rules *rules, const tilemark_variant *row) {
    return rules->against && build_of(row) && strcmp(build_of(row), rules->against) == 0;
}

// A built-in variant is the new build only where no plug-in is. Otherwise it would fail or pass for one.
static bool is_displaced(const lineup_rules *rules, const tilemark_variant *row) {
    if (!rules->against || is_library(row) || is_from_plugin(row))
        return false;
    bool has_reference = false, has_other_build = false;
    for (size_t i = 0; i < rules->catalog.count; i++) {
        const tilemark_variant *other = &rules->catalog.rows[i];
        has_reference = has_reference || (is_reference(rules, other) && are_namesakes(row, other));
        has_other_build = has_other_build || (build_of(other) && !is_reference(rules, other));
    }
    return has_reference && has_other_build;
}

// A variant that is asked for brings its reference, as it brings a peer.
static bool is_brought(const lineup_rules *rules, const request *wanted, const tilemark_variant *row) {
    for (size_t i = 0; i < rules->catalog.count && is_reference(rules, row); i++)
        if (are_namesakes(row, &rules->catalog.rows[i]) &&
            any_glob_matches(wanted->variants, rules->catalog.rows[i].name))
            return true;
    return false;
}

static bool asks_for(const lineup_rules *rules, const request *wanted, const tilemark_variant *row,
                     bool is_peer, const tilemark_problem *problem) {
    // The catalog has only the plans that were asked for. Most are for other cases, and get no row to say so.
    if (row->flags & TILEMARK_PLAN)
        return row->op == problem->op && row->precisions >> problem->precision & 1;
    if (is_peer && rules->add_peer)
        return true;
    if (rules->only_plans)
        return false;
    // Any other library runs only if it is named.
    if (is_library(row) && (rules->no_peer || !is_peer))
        return any_glob_names(wanted->variants, row->name);
    if (rules->adds_plugins && is_from_plugin(row))
        return true;
    return (globs_match_variant(wanted->variants, row) || is_brought(rules, wanted, row)) &&
           !is_displaced(rules, row);
}

static void enter(const lineup_rules *rules, const suite_case *wanted, const tilemark_variant *row,
                  lineup *chosen) {
    const bool is_peer = is_library(row) && row == peer_for(rules, wanted);
    entrant next = {.is_peer = is_peer || (is_library(row) && row->device != rules->device),
                    .is_reference = is_reference(rules, row)};
    for (size_t i = 0; i < wanted->requests.count; i++) {
        const request *from = wanted->requests.items[i];
        if (!asks_for(rules, from, row, is_peer, &wanted->test.problem))
            continue;
        next.variant = row;
        next.required = next.required || globs_match_variant(from->require, row);
        for (size_t j = 0; j < from->thresholds.count; j++)
            APPEND(next.thresholds, from->thresholds.items[j]);
    }
    if (next.variant && speaks_for_its_name(rules, row, wanted->test.problem.op))
        APPEND(*chosen, next);
}

static void enter_all(const lineup_rules *rules, const suite_case *wanted, bool with_the_op, bool libraries,
                      lineup *chosen) {
    for (size_t i = 0; i < rules->catalog.count; i++) {
        const tilemark_variant *row = &rules->catalog.rows[i];
        if ((row->op == wanted->test.problem.op) == with_the_op && is_library(row) == libraries)
            enter(rules, wanted, row, chosen);
    }
}

lineup choose_variants(const lineup_rules *rules, const suite_case *wanted) {
    lineup chosen = {0};
    enter_all(rules, wanted, true, false, &chosen);
    // One list may serve both operations. Only where it leaves a case with nothing do rows say why.
    if (!chosen.count)
        enter_all(rules, wanted, false, false, &chosen);
    enter_all(rules, wanted, true, true, &chosen);
    return chosen;
}
