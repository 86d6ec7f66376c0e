// The table of what a comparison shows of each row.
#include "measures.h"

#include "support/figures.h"

#include <math.h>

static double gflops_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.gflops; }
static double peak_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.percent_of_peak; }
static double error_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.error_ratio; }
static double efficiency_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.gflops_per_watt; }
static double host_of(const joined_row *row, size_t i) { return row->rows[i]->outcome.host_us; }
static const char *as_figure(double value) { return figure(value, 3); }

const measure measures[MEASURE_COUNT] = {
    {"gflops", "GFLOPS", 0, gflops_of, as_figure},
    {"ratio", "speed ratio", 1, speed_ratio, as_ratio},
    {"percent_of_peak", "of peak", 0, peak_of, as_percent},
    {"error_ratio", "test ratio", 0, error_of, as_figure},
    {"gflops_per_watt", "GFLOPS/W", 0, efficiency_of, as_figure},
    {"host_us", "host us", 0, host_of, as_figure},
};

double measure_of(const measure *what, const joined_row *row, size_t result_index) {
    return row->rows[result_index] ? what->value(row, result_index) : NAN;
}
