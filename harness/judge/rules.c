// The gate's first half: a result against the thresholds that its rows carry.
#include "rules.h"

#include "config/thresholds.h"
#include "results/query.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

// What one rule found to judge, over the whole result.
typedef struct reach {
    const threshold_rule *rule;
    bool covers_a_row, judged_a_row;
} reach;

typedef struct reach_list {
    reach **items;
    size_t count;
    lookup by_origin[2]; // Speed rules apart, so that one without an origin cannot hide behind another kind.
} reach_list;

static bool needs_a_peer(const threshold_rule *rule) {
    return !isnan(rule->min_speedup) || !isnan(rule->min_loop_speedup);
}

static bool sets_a_speed(const threshold_rule *rule) {
    return needs_a_peer(rule) || !isnan(rule->min_gflops) || !isnan(rule->max_host_us);
}

static reach *reach_of(reach_list *all, const threshold_rule *rule) {
    void **slot = lookup_slot(&all->by_origin[sets_a_speed(rule)], rule->origin);
    if (!*slot) {
        reach *fresh = *slot = allocate(1, sizeof *fresh);
        fresh->rule = rule;
        APPEND(*all, fresh);
    }
    return *slot;
}

// A limit that is not set is NaN, and so are figures that were not measured: neither compares.
static void apply_rule(const threshold_rule *rule, const result_row *row, verdict *to) {
    const outcome *got = &row->outcome;
    if (got->error_ratio > rule->max_error)
        add_finding(to, FINDING_MAX_ERROR, row, got->error_ratio,
                    format("test ratio %.4g is above max_error %g", got->error_ratio, rule->max_error));
    if (got->gflops < rule->min_gflops)
        add_finding(to, FINDING_TOO_SLOW, row, 1 - got->gflops / rule->min_gflops,
                    format("%.6g GFLOPS is below min_gflops %g", got->gflops, rule->min_gflops));
    if (row->speedup < rule->min_speedup)
        add_finding(to, FINDING_TOO_SLOW, row, 1 - row->speedup / rule->min_speedup,
                    format("speed-up %.4g is below min_speedup %g", row->speedup, rule->min_speedup));
    if (row->loop_speedup < rule->min_loop_speedup)
        add_finding(to, FINDING_TOO_SLOW, row, 1 - row->loop_speedup / rule->min_loop_speedup,
                    format("loop speed-up %.4g is below min_loop_speedup %g", row->loop_speedup,
                           rule->min_loop_speedup));
    if (got->host_us > rule->max_host_us)
        add_finding(to, FINDING_TOO_SLOW, row, 1 - rule->max_host_us / got->host_us,
                    format("host time %.4g us is above max_host_us %g", got->host_us, rule->max_host_us));
}

// A timed row may lack its peer. Results from before the host was timed have a time and a speed-up without
// their counterparts.
static void require_figures(const threshold_rule *rule, const result_row *row, verdict *to) {
    if (needs_a_peer(rule) && isnan(row->speedup))
        add_finding(to, FINDING_NOT_TIMED, row, 0, "has no speed-up to judge, since its peer was not timed");
    if (!isnan(rule->max_host_us) && isnan(row->outcome.host_us))
        add_finding(to, FINDING_NOT_TIMED, row, 0, "has no host_us for max_host_us to judge; run it again");
    if (!isnan(rule->min_loop_speedup) && isnan(row->loop_speedup) && !isnan(row->speedup))
        add_finding(to, FINDING_NOT_TIMED, row, 0,
                    "has no loop_speedup for min_loop_speedup to judge; run it again");
}

static bool was_too_slow_to_run(const result_row *row) {
    return row->outcome.status == ROW_SKIPPED &&
           strncmp(row->outcome.reason, TOO_SLOW_TO_RUN, strlen(TOO_SLOW_TO_RUN)) == 0;
}

// All that is known of its speed is that it is below what would have finished in time.
static void judge_too_slow(const result *run, const threshold_rule *rule, const result_row *row,
                           verdict *to) {
    const double most_gflops =
        problem_flops(&row->test->problem) / json_number(run->method, "timeout_s") / 1e9;
    if (most_gflops <= rule->min_gflops)
        add_finding(to, FINDING_TOO_SLOW, row, 1,
                    format("%s, and so is below min_gflops %g", row->outcome.reason, rule->min_gflops));
    else
        add_finding(to, FINDING_NOT_TIMED, row, 0,
                    format("%s, so its speed was not judged; raise --timeout", row->outcome.reason));
}

// A row that failed has a finding of its own, and so counts as judged.
static bool can_judge(const threshold_rule *rule, const result_row *row) {
    if (row->outcome.status != ROW_PASS)
        return row_failed(row) || (sets_a_speed(rule) && was_too_slow_to_run(row));
    return row_timed(row) || (!sets_a_speed(rule) && !isnan(rule->max_error));
}

static const char *why_idle(const result *run, const reach *of) {
    if (!rule_covers_device(of->rule, device_name(run)))
        return format("it is for %s, and the device is %s", join(of->rule->device, " or "), device_name(run));
    if (of->covers_a_row)
        return "its rows were skipped or not timed";
    if (of->rule->variants.count)
        return format("none of its cases has a row of %s", join(of->rule->variants, " or "));
    return format("its cases have only peers%s, which are exempt unless a rule names them",
                  reference_build(run) ? " and references" : "");
}

// A rule that judged nothing must not look like one that was met: it gets a notice, and a speed rule fails.
// Speed rules for other devices are let off as long as one is for this device, and so are those for variants
// that the flags left out.
static void note_idle_rules(const result *run, const reach_list *all, verdict *to) {
    bool narrowed = cJSON_GetArraySize(run->selection) > 0, speed_here = false, speed_elsewhere = false;
    for (size_t i = 0; i < all->count; i++) {
        const reach *of = all->items[i];
        bool on_speed = sets_a_speed(of->rule), here = rule_covers_device(of->rule, device_name(run));
        speed_here = speed_here || (on_speed && here);
        speed_elsewhere = speed_elsewhere || (on_speed && !here);
        if (of->judged_a_row)
            continue;
        if (on_speed && here && (of->covers_a_row || !narrowed || !of->rule->variants.count))
            add_finding(to, FINDING_NOT_TIMED, NULL, 0,
                        format("the speed threshold at %s matches no timed row%s", of->rule->origin,
                               of->covers_a_row ? "" : " (peers are exempt unless a rule names them)"));
        else
            APPEND(to->notices,
                   format("the threshold at %s judged no row: %s", of->rule->origin, why_idle(run, of)));
    }
    if (speed_elsewhere && !speed_here)
        add_finding(to, FINDING_NOT_TIMED, NULL, 0,
                    format("every speed threshold is for another device than %s", device_name(run)));
}

void judge_thresholds(const result *run, verdict *to) {
    reach_list rules = {0};
    const char *device = device_name(run);
    FOR_EACH_ROW(row, run) {
        for (size_t i = 0; i < row->thresholds.count; i++) {
            const threshold_rule *rule = &row->thresholds.items[i];
            reach *of = reach_of(&rules, rule);
            if (!rule_covers_device(rule, device) || !rule_covers_variant(rule, row))
                continue;
            of->covers_a_row = true;
            of->judged_a_row = of->judged_a_row || can_judge(rule, row);
            if (row->outcome.status == ROW_PASS)
                apply_rule(rule, row, to);
            if (row_timed(row))
                require_figures(rule, row, to);
            else if (sets_a_speed(rule) && was_too_slow_to_run(row))
                judge_too_slow(run, rule, row, to);
        }
    }
    note_idle_rules(run, &rules, to);
}

// The strictest of the case's own rules, or else the general limit. A rule that exempts a peer can only relax
// it.
double allowed_slowdown(const result *run, const result_row *row, double general) {
    double own = NAN;
    for (size_t i = 0; i < row->thresholds.count; i++) {
        const threshold_rule *rule = &row->thresholds.items[i];
        if (!rule_covers_device(rule, device_name(run)))
            continue;
        if (rule_covers_variant(rule, row))
            own = fmin(own, rule->max_slowdown);
        else if (!rule->variants.count)
            general = fmax(general, rule->max_slowdown);
    }
    return isnan(own) ? general : own;
}
