// The table of data patterns.
#include "pattern.h"

#include "random.h"

#include <math.h>
#include <stdlib.h>

// As shares of a precision's exponent range, these are 2^40 and 2^100 in f32.
static int wide_exponent(const precision *type) { return type->stored->max_exponent * 5 / 16; }

double huge_scale(const precision *type) {
    return fmin(ldexp(1, type->stored->max_exponent * 25 / 32), ldexp(1, abs(type->stored->min_exponent)));
}

double wide_scale(uint64_t bits, const precision *type) {
    const int reach = wide_exponent(type);
    return ldexp(1, (int)(bits % (uint64_t)(2 * reach + 1)) - reach);
}

static double draw_positive(uint64_t bits, const precision *type) {
    (void)type;
    return random_fraction(bits);
}

static double draw_upper_half(uint64_t bits, const precision *type) {
    return (1 + draw_positive(bits, type)) / 2;
}

static double draw_uniform(uint64_t bits, const precision *type) { return 2 * draw_positive(bits, type) - 1; }

// The Box-Muller transform.
static double draw_normal(uint64_t bits, const precision *type) {
    return sqrt(-2 * log(1 - random_fraction(bits))) * cos(M_PI * draw_uniform(random_bits(bits, 0), type));
}

static double draw_integer(uint64_t bits, const precision *type) {
    (void)type;
    return (int)(bits % 3) - 1;
}

const pattern patterns[] = {
    [PATTERN_UNIFORM] = {"uniform", "full mantissas in -1..1", .draw = draw_uniform},
    [PATTERN_NORMAL] = {"normal", "the standard normal distribution", .draw = draw_normal},
    [PATTERN_POSITIVE] = {"positive", "full mantissas in 0..1, so that nothing cancels",
                          .sums_near_bound = true, .is_positive = true, .draw = draw_positive},
    [PATTERN_INTEGER] = {"integer", "-1, 0 and 1, so that the result is exact", .is_whole = true,
                         .draw = draw_integer},
    [PATTERN_WIDE] = {"wide", "exponents over 2^-40..2^40, in f32", .uneven = true, .sums_near_bound = true,
                      .draw = draw_uniform},
    [PATTERN_SPECIAL] = {"special", "some Inf, NaN, subnormals, zero rows and huge values", .uneven = true,
                         .draw = draw_uniform},
    [PATTERN_CHOLESKY] = {"cholesky", "an ill-conditioned triangle", .trsm_only = true, .draw = draw_uniform},
    // The terms at the end of a sum's tail are lost whole. They fall by a factor of e within k / 340 of them.
    [PATTERN_DECAYING] = {"decaying", "exp(-(30 (s - t))^2) over evenly spaced points", .gemm_only = true,
                          .uneven = true, .sums_near_bound = true, .is_positive = true,
                          .one_way_share = 1.0 / 128, .draw = draw_positive},
    [PATTERN_GRADED] = {"graded", "A's columns scaled from 1e-6 to 1e6, and B's rows by the inverse",
                        .gemm_only = true, .draw = draw_uniform},
    // Every term can, but of a partial sum that averages half the bound.
    [PATTERN_CONSTANT] = {"constant", "one value in each matrix", .gemm_only = true, .sums_near_bound = true,
                          .is_constant = true, .one_way_share = 0.5, .draw = draw_upper_half},
};
const int pattern_count = sizeof patterns / sizeof *patterns;
