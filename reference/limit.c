// The error limit, in units of the accumulator's eps, so that one rule serves every precision.
#include "limit.h"

// Netlib's.
static const double FLAT_LIMIT = 16;

// On zero-mean data partial sums stay far below the bound, and the ratio does not grow with the depth.
// Elsewhere they can approach it, and their roundings add up as a random walk.
static double rounding_limit(pattern_id data, double depth) {
    return data == PATTERN_UNIFORM ? FLAT_LIMIT : FLAT_LIMIT + sqrt(depth);
}

// Truncation always shrinks a sum, so its errors add up in line. Each term loses half a unit in the last
// place on average, of a partial sum that averages half the bound: depth / 4. Where terms cancel, the largest
// partial sums are about 4 / sqrt(depth) of that.
static double truncation_limit(pattern_id data, double depth) {
    return patterns[data].sums_near_bound ? depth / 4 : sqrt(depth);
}

double error_limit(const dataset *data) {
    if (is_exact(data))
        return 0;
    const double depth = (double)operations[data->problem.op].depth(&data->problem);
    const bool truncates = precisions[data->problem.precision].on_tensor_cores;
    return rounding_limit(data->pattern, depth) + (truncates ? truncation_limit(data->pattern, depth) : 0);
}
