// Holds each row's figures to its samples, and to its peer's.
#include "damage.h"

#include "query.h"
#include "support/memory.h"

#include <math.h>

// No estimate of a deviation is far above the range of the samples.
enum { MOST_NOISE_PER_RANGE = 2 };

// How far a figure may be from what the others imply, after rounding.
static const double consistency_tolerance = 0.01;

static bool agrees(double stated, double implied) {
    return fabs(stated - implied) <= consistency_tolerance * implied;
}

static const char *contradiction(const result_row *row, const result_row *peer, bool complete) {
    const outcome *got = &row->outcome;
    if (got->status == ROW_PASS && got->error_ratio > got->error_limit)
        return "passed with an error above its limit";
    const bool has_ratio =
        !isnan(got->time_ratio) || !isnan(got->time_ratio_low) || !isnan(got->time_ratio_high);
    if (has_ratio != row_paired(row) ||
        (has_ratio && !(got->time_ratio_low <= got->time_ratio && got->time_ratio <= got->time_ratio_high)))
        return "has a ratio that its interval and its pairs do not support";
    if (!row_timed(row))
        return got->sample_count || got->gflops > 0 || row->speedup > 0 || got->host_us > 0 ||
                       row->loop_speedup > 0
                   ? "has a speed, but no pass or no time"
                   : NULL;
    double fastest = INFINITY, slowest = 0;
    for (int i = 0; i < got->sample_count; i++) {
        fastest = fmin(fastest, got->samples_us[i]);
        slowest = fmax(slowest, got->samples_us[i]);
    }
    if (got->time_us < fastest || got->time_us > slowest)
        return "has a time that its samples do not support";
    if (got->noise > MOST_NOISE_PER_RANGE * (slowest - fastest) / got->time_us + consistency_tolerance)
        return "has more noise than its samples do";
    if (!agrees(got->gflops, problem_flops(&row->test->problem) / got->time_us / 1e3))
        return "has GFLOPS that do not follow from its time";
    if (peer ? !agrees(row->speedup, peer->outcome.time_us / got->time_us) : complete && !isnan(row->speedup))
        return "has a speed-up that does not follow from the times";
    const double loop_speedup = peer ? row_loop_us(peer) / row_loop_us(row) : NAN;
    if (isnan(loop_speedup) ? (peer || complete) && !isnan(row->loop_speedup)
                            : !agrees(row->loop_speedup, loop_speedup))
        return "has a loop speed-up that does not follow from the times";
    return NULL;
}

const char *find_damage(const result *read, double stated_count) {
    if (!isnan(stated_count) && stated_count != (double)read->row_count)
        return format("it was written with %.0f rows and has %zu", stated_count, read->row_count);
    lookup peers = {0};
    FOR_EACH_ROW(row, read) {
        if (row->peer && row_timed(row))
            *lookup_slot(&peers, row->test->id) = row;
    }
    FOR_EACH_ROW(row, read) {
        const char *fault = contradiction(row, lookup_find(&peers, row->test->id), read->complete);
        if (!fault && (row->reference || row_paired(row)) && !reference_build(read))
            fault = "was run with --against, which the method does not record";
        if (fault)
            return format("%s on %s %s", row->variant, row->test->id, fault);
    }
    return NULL;
}
