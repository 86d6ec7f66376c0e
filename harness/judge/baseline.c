// The gate's second half: a result against the pool of its baselines.
#include "baseline.h"

#include "caveats.h"
#include "config/thresholds.h"
#include "results/query.h"
#include "rules.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

// The median of n samples has a standard error of 1.2533 / sqrt(n) of their deviation. Three are chance.
static const double median_margin = 3 * 1.2533;
// Test ratios below 1 are within one rounding, and may double freely.
static const double error_growth = 2, error_floor = 1;

// A time, or with --relative-to a ratio of times. It is NaN where there is none.
typedef struct measurement {
    double value, noise;
} measurement;

typedef struct side {
    const result *file;
    lookup rows;
} side;

// What the baselines in which a row passed say about it.
typedef struct history {
    const result_row *row;
    double largest_error, noise;
    bool timed;
    struct {
        double *items;
        size_t count;
    } values;
} history;

typedef struct history_list {
    history **items;
    size_t count;
} history_list;

// How far chance may have moved the row's time, as a share of it: the deviation of its samples, or more if
// they are few.
static double noise_of(const outcome *timed) {
    return timed->noise > 0 ? timed->noise * fmax(1, median_margin / sqrt(timed->sample_count)) : 0;
}

static measurement measurement_of(const side *in, const result_row *row, const criteria *by) {
    if (!row || !row_timed(row))
        return (measurement){NAN, NAN};
    measurement own = {row->outcome.time_us, noise_of(&row->outcome)};
    if (!by->relative_to)
        return own;
    measurement unit =
        measurement_of(in, lookup_find(&in->rows, row_key(row->test->id, by->relative_to)), &(criteria){0});
    return (measurement){own.value / unit.value, hypot(own.noise, unit.noise)};
}

static void pool_baseline(const result *baseline, const criteria *by, lookup *by_key, history_list *all) {
    side old = {baseline, by->relative_to ? index_rows(baseline) : (lookup){0}};
    FOR_EACH_ROW(row, baseline) {
        if (row->outcome.status != ROW_PASS)
            continue;
        void **slot = lookup_slot(by_key, row_key(row->test->id, row->variant));
        if (!*slot)
            APPEND(*all, *slot = allocate(1, sizeof(history)));
        history *past = *slot;
        measurement then = measurement_of(&old, row, by);
        past->row = row;
        past->timed = past->timed || row_timed(row);
        past->largest_error = fmax(past->largest_error, row->outcome.error_ratio);
        past->noise = fmax(past->noise, then.noise);
        if (!isnan(then.value))
            APPEND(past->values, then.value);
    }
}

// A row is slower if it is past the limit from the baselines' median, and also past the slowest of them by
// more than chance. A few runs understate how far a case moves, so their range counts as chance too.
static void judge_speed(const side *now, const result_row *row, history *past, const criteria *by,
                        verdict *to) {
    measurement current = measurement_of(now, row, by);
    if (isnan(current.value) || !past->values.count) {
        add_finding(to, FINDING_NOT_TIMED, row, 0,
                    row_timed(row) ? format("%s was not timed on this case in both results", by->relative_to)
                                   : "timed in the baseline, but not now");
        return;
    }
    double typical = sort_for_median(past->values.items, past->values.count);
    double fastest = past->values.items[0], slowest = past->values.items[past->values.count - 1];
    double chance = fmax(hypot(current.noise, past->noise) * slowest, slowest - fastest);
    double slowdown = current.value / typical - 1,
           allowed = allowed_slowdown(now->file, row, by->max_slowdown);
    if (!by->relative_to || strcmp(row->variant, by->relative_to) != 0)
        mean_add(&to->speed_change, typical / current.value);
    if (slowdown <= allowed || current.value <= slowest + chance)
        return;
    const char *figures = by->relative_to ? format("speed-up %.3g, was %.3g", 1 / current.value, 1 / typical)
                                          : format("%.5g us, was %.5g", current.value, typical);
    int decimals = slowdown - allowed < 0.0005 ? 2 : 1; // So that it does not read as equal to the limit.
    add_finding(
        to, FINDING_SLOWER, row, slowdown,
        format("%.*f%% slower (%s); the limit is %g%%", decimals, 100 * slowdown, figures, 100 * allowed));
}

static void judge_row(const side *now, const result_row *row, history *past, const criteria *by,
                      verdict *to) {
    const outcome *got = &row->outcome;
    to->rows_compared++;
    if (got->status == ROW_SKIPPED)
        add_finding(to, FINDING_MISSING, row, 0,
                    format("passed in the baseline, now skipped: %s", got->reason));
    if (got->status != ROW_PASS)
        return;
    if (got->error_ratio > error_growth * past->largest_error && got->error_ratio > error_floor)
        add_finding(to, FINDING_ERROR_GREW, row, got->error_ratio / past->largest_error,
                    format("test ratio %.3g, was %.3g", got->error_ratio, past->largest_error));
    if (past->timed)
        judge_speed(now, row, past, by, to);
}

// Whether the run's flags left the row out. Case keys and shards change which cases there are at all.
static bool left_out_on_purpose(const result *run, const lookup *cases, const result_row *row) {
    string_list variants = json_strings(run->selection, "variants"),
                ids = json_strings(run->selection, "cases");
    bool reshaped = json_member(run->selection, "keys") || json_member(run->selection, "shard");
    bool other_peer = json_member(run->selection, "no_peer") || json_member(run->selection, "peer");
    if ((ids.count && !any_glob_matches(ids, row->test->id)) ||
        (reshaped && !lookup_find(cases, row->test->id)))
        return true;
    const string_list plans = json_strings(run->selection, "plans");
    if (row->plan && plans.count)
        return json_member(run->selection, "shortlist") || !any_glob_matches(plans, row->variant);
    const bool narrowed = variants.count || (plans.count && !row->peer);
    return (row->peer && other_peer) || (narrowed && !globs_match_row(variants, row));
}

static const char *conditions(const result *of) {
    const cJSON *architecture = json_member(of->method, "as_arch");
    return format("%s%s%s with %s timing", device_name(of), cJSON_IsNumber(architecture) ? " as sm_" : "",
                  cJSON_IsNumber(architecture) ? json_display(architecture) : "",
                  json_text(of->method, "timing"));
}

const char *baseline_objection(const result *run, const result *baseline, const criteria *by) {
    bool passed = false, has_unit = false;
    FOR_EACH_ROW(row, baseline) {
        passed = passed || row->outcome.status == ROW_PASS;
        has_unit =
            has_unit || (by->relative_to && row_timed(row) && strcmp(row->variant, by->relative_to) == 0);
    }
    if (!baseline->complete || !passed)
        return format("the baseline %s %s", baseline->path,
                      baseline->complete ? "has no row that passed" : "is incomplete");
    if (by->relative_to)
        return has_unit ? NULL
                        : format("the baseline %s has no timed row of %s", baseline->path, by->relative_to);
    if (strcmp(conditions(run), conditions(baseline)) != 0)
        return format("the baseline %s is from %s, and this result from %s", baseline->path,
                      conditions(baseline), conditions(run));
    return NULL;
}

static bool left_cache_dirty(const result *of) {
    return strcmp(json_text(of->method, "timing"), "cold") == 0 && !json_member(of->method, "cache");
}

void judge_against_baselines(const result *run, const criteria *by, verdict *to) {
    history_list pool = {0};
    lookup by_key = {0}, cases = {0};
    size_t findings_before = to->findings.count;
    for (size_t i = 0; i < by->baseline_count; i++) {
        const char *objection = baseline_objection(run, &by->baselines[i], by);
        if (objection)
            add_finding(to, FINDING_INCOMPARABLE, NULL, 0, objection);
        else
            pool_baseline(&by->baselines[i], by, &by_key, &pool);
        if (!objection)
            note_baseline(run, &by->baselines[i], to);
        if (!objection && left_cache_dirty(run) != left_cache_dirty(&by->baselines[i]))
            APPEND(
                to->notices,
                format(
                    "%s was timed with a dirty L2 cache, which adds up to a third to cases that are bound by "
                    "memory; %s",
                    left_cache_dirty(run) ? "this result" : format("the baseline %s", by->baselines[i].path),
                    left_cache_dirty(run) ? "run it again" : "renew the baseline"));
    }

    side now = {run, index_rows(run)};
    FOR_EACH_ROW(row, run) { *lookup_slot(&cases, row->test->id) = row; }
    for (size_t i = 0; i < pool.count; i++) {
        history *past = pool.items[i];
        const result_row *row = lookup_find(&now.rows, row_key(past->row->test->id, past->row->variant));
        // The old build of --against is only a yardstick, and in CI it is another commit in each run.
        if ((row ? row : past->row)->reference)
            continue;
        if (row)
            judge_row(&now, row, past, by, to);
        else if (run->complete && !left_out_on_purpose(run, &cases, past->row))
            add_finding(to, FINDING_MISSING, past->row, 0,
                        "passed in the baseline, and is not in this result");
    }
    if (!to->rows_compared && to->findings.count == findings_before)
        add_finding(to, FINDING_INCOMPARABLE, NULL, 0, "no row of this result passed in the baseline");
}
