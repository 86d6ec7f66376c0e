// Sets a time against what the device's arithmetic and memory can do.
#include "rates.h"

#include "core/formats.h"
#include "device/architecture.h"
#include "footprint.h"

#include <math.h>

static double percent_of(tilemark_arithmetic used, double gflops, tilemark_precision type,
                         const device_facts *facts) {
    return used.products_per_flop > 0
               ? 100 * gflops * used.products_per_flop / peak_gflops(facts, used.unit, type)
               : NAN;
}

// For a variant that does not say what it runs on: the fastest unit that multiplies the precision as it is.
static double native_percent(double gflops, tilemark_precision type, const device_facts *facts) {
    return fmin(percent_of((tilemark_arithmetic){FORMATS[type].tensor_unit, 1}, gflops, type, facts),
                percent_of((tilemark_arithmetic){TILEMARK_UNIT_CORES, 1}, gflops, type, facts));
}

bool rate_outcome(outcome *row, const tilemark_problem *problem, const device_facts *facts, bool is_cold,
                  error *fault) {
    row->gflops = problem_flops(problem) / row->time_us / 1e3;
    // When alpha is zero the flops are only nominal: a right kernel does none of them.
    const double done_gflops = is_zero(problem->alpha) ? 0 : row->gflops;
    if (!is_zero(problem->alpha))
        row->percent_of_peak = percent_of(row->choice.arithmetic, done_gflops, problem->precision, facts);

    const double read = problem_bytes_read(problem), written = problem_bytes_written(problem);
    const double of_memory = 100 * (read + written) / row->time_us / 1e3 / memory_gb_per_s(facts);
    const double of_arithmetic = isnan(row->percent_of_peak)
                                     ? native_percent(done_gflops, problem->precision, facts)
                                     : row->percent_of_peak;
    row->percent_of_bound = isnan(of_memory + of_arithmetic) ? NAN : fmax(of_memory, of_arithmetic);

    // The end of the result may still be in the cache when the call ends.
    const double moved_gb_per_s =
        (read + fmax(0, written - (double)facts->device.l2_bytes)) / row->time_us / 1e3;
    if (done_gflops > ceiling_gflops(facts, problem->precision))
        fail(fault, EXIT_WRONG,
             "impossible rate: %.0f GFLOPS is beyond the %.0f that the device could reach at any clock, so "
             "the "
             "work was not all timed",
             row->gflops, ceiling_gflops(facts, problem->precision));
    else if (is_cold && moved_gb_per_s > ceiling_gb_per_s(facts))
        fail(fault, EXIT_WRONG,
             "impossible rate: its operands would have moved at %.0f GB/s, and the memory's peak is %.0f, so "
             "they "
             "were not all read in the timed interval",
             moved_gb_per_s, memory_gb_per_s(facts));
    else
        return true;
    return false;
}
