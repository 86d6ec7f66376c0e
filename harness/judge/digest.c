// Groups failures by variant and cause, and chooses the groups to show.
#include "digest.h"

#include "results/query.h"
#include "support/memory.h"

#include <ctype.h>
#include <string.h>

enum { USUAL_GROUPS = 20 };

static bool is_breakdown(const finding *of) {
    return of->kind == FINDING_CRASHED || of->kind == FINDING_TIMEOUT;
}
static bool is_failure(const finding *of) { return of->kind == FINDING_WRONG || is_breakdown(of); }

const char *cause_of(const finding *of) { return is_failure(of) ? of->row->outcome.cause : ""; }

// A reason starts with the name of the check that failed.
static const char *check_of(const finding *of) {
    return format("%.*s", (int)strcspn(of->detail, ":"), of->detail);
}

static const char *without_digits(const char *text) {
    char *kept = copy_text(text), *end = kept;
    for (; *text; text++)
        if (!isdigit((unsigned char)*text))
            *end++ = *text;
    *end = '\0';
    return kept;
}

static const char *key_with(const finding *of, const char *more) {
    return format("%d %s\n%s", of->kind, of->row ? of->row->variant : "", more);
}

// Without a cause, wrong rows go by their check, and crashes by their message.
static const char *group_key(const finding *of) {
    if (*cause_of(of))
        return key_with(of, format("cause %s", cause_of(of)));
    return key_with(of, is_breakdown(of) ? without_digits(of->detail) : check_of(of));
}

static digest group_findings(const verdict *found) {
    digest all = {.items = allocate(found->findings.count, sizeof(finding_group))};
    lookup by_key = {0};
    FOR_EACH_ITEM (const finding, next, found->findings) {
        void *own = NULL, **slot = is_failure(next) ? lookup_slot(&by_key, group_key(next)) : &own;
        if (!*slot) {
            all.items[all.count].first = next;
            *slot = &all.items[all.count++];
        }
        ((finding_group *)*slot)->count++;
    }
    return all;
}

// ---- Choosing ----

static const char *kind_or_breakdown(const finding *of) {
    return is_breakdown(of) ? key_with(of, check_of(of)) : finding_types[of->kind].name;
}

static const char *kind_and_variant(const finding *of) { return key_with(of, ""); }
static const char *identity(const finding *of) { return format("%p", (const void *)of); }

// Shows the first group that has each key, while fewer than `most` are shown. Returns how many are.
static size_t show_first_of_each(digest *all, const char *(*key_of)(const finding *), size_t shown,
                                 size_t most) {
    lookup seen = {0};
    for (finding_group *next = all->items; next < all->items + all->count && shown < most; next++) {
        void **slot = lookup_slot(&seen, key_of(next->first));
        shown += !*slot && !next->is_shown;
        next->is_shown |= !*slot;
        *slot = next;
    }
    return shown;
}

digest digest_of(const verdict *found) {
    digest all = group_findings(found), kept = {.items = all.items};
    size_t shown = show_first_of_each(&all, kind_or_breakdown, 0, SIZE_MAX);
    shown = show_first_of_each(&all, kind_and_variant, shown, USUAL_GROUPS);
    show_first_of_each(&all, identity, shown, USUAL_GROUPS);
    FOR_EACH_ITEM (const finding_group, next, all) {
        if (next->is_shown)
            kept.items[kept.count++] = *next;
        else
            kept.left_out += next->count;
    }
    return kept;
}
