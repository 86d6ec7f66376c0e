// The error limit, in units of the accumulator's eps, so that one rule serves every precision.
#include "limit.h"

// Netlib's.
static const double FLAT_LIMIT = 16;

// On zero-mean data partial sums stay far below the bound, and the ratio does not grow with the depth.
// Elsewhere they can approach it, and their roundings add up as a random walk.
static double rounding_limit(pattern_id data, double depth) {
    return data == PATTERN_UNIFORM ? FLAT_LIMIT : FLAT_LIMIT + sqrt(depth);
}

// Truncation always shrinks a sum, so its errors add up in line. Where little cancels, each term can lose
// half a unit in the last place of a partial sum that averages half the bound. Elsewhere the terms' own
// losses cancel too. That leaves one loss for each instruction, which adds four terms or more, and the
// largest partial sums average 4 / sqrt(depth) of the bound.
static double truncation_limit(pattern_id data, double depth) {
    return patterns[data].sums_near_bound ? depth / 4 : sqrt(depth) / 2;
}

double error_limit(const dataset *data) {
    if (is_exact(data))
        return 0;
    const double depth = (double)operations[data->problem.op].depth(&data->problem);
    const bool truncates = precisions[data->problem.precision].on_tensor_cores;
    return rounding_limit(data->pattern, depth) + (truncates ? truncation_limit(data->pattern, depth) : 0);
}
