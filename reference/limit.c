// The error limit, in units of the accumulator's eps, so that one rule serves every precision.
#include "limit.h"

// Netlib's.
static const double FLAT_LIMIT = 16;

// On zero-mean data partial sums stay far below the bound, and the ratio does not grow with the depth.
// Elsewhere they can approach it, and their roundings add up as a random walk, but for those that all fall
// one way. Each part of a complex sum has two terms for each of the depth.
static double rounding_limit(pattern_id data, double depth, int parts) {
    const double one_way = patterns[data].one_way_share * depth * parts / 2;
    return data == PATTERN_UNIFORM ? FLAT_LIMIT : FLAT_LIMIT + sqrt(depth) + one_way;
}

// Truncation always shrinks a sum, so its errors add up in line. Where little cancels, each term can lose
// half a unit in the last place of a partial sum that averages half the bound. Elsewhere the terms' own
// losses cancel too. That leaves one loss for each instruction, which adds four terms or more, and the
// largest partial sums average 4 / sqrt(depth) of the bound.
static double truncation_limit(pattern_id data, double depth) {
    return patterns[data].sums_near_bound ? depth / 4 : sqrt(depth) / 2;
}

// Tensor cores cut FP8's terms, and the sum so far, to 14 digits of the largest among them. Here a unit is
// the last of those digits of the bound.
//
// Within a block, each term can lose a unit of a partial sum that averages half the block's bound, and a
// subnormal factor makes the largest term seem larger than it is, which costs up to 16 more. Each block
// starts afresh, so that does not grow with the depth. On evenly sized, zero-mean data the losses cancel: a
// block's have a deviation of 0.15 units and a tail that reaches 4, and the blocks' add up as a random walk.
static double short_sums_limit(pattern_id data, double depth) {
    const double UNIT = 0x1p-13 / FLT_EPSILON, blocks = fmax(1, depth / BLOCK_LENGTH);
    if (data == PATTERN_UNIFORM || data == PATTERN_NORMAL)
        return UNIT * (2 / sqrt(blocks) + 4 / blocks);
    return UNIT * (16 + fmin(depth, BLOCK_LENGTH) / 2);
}

double error_limit(const dataset *data) {
    if (is_exact(data))
        return 0;
    const precision *type = &precisions[data->problem.precision];
    const double depth = (double)operations[data->problem.op].depth(&data->problem);
    return rounding_limit(data->pattern, depth, type->parts) +
           (type->on_tensor_cores ? truncation_limit(data->pattern, depth) : 0) +
           (type->has_scales && depth > 0 && !is_zero(data->problem.alpha)
                ? short_sums_limit(data->pattern, depth)
                : 0);
}
