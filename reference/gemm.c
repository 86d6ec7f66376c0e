// GEMM's data and equation.
#include "oracle.h"
#include "random.h"

static bool gemm_reads(const tilemark_problem *problem, operand which) {
    if (problem->m == 0 || problem->n == 0 || !has_operand(problem, which))
        return false;
    return which == OPERAND_BIAS || !is_zero(which == OPERAND_C ? problem->beta : problem->alpha);
}

static matrix gemm_view(const tilemark_problem *problem, operand which, void *memory) {
    const tilemark_trans trans[OPERAND_COUNT] = {problem->transa, problem->transb};
    return with_op(stored_matrix(problem, which, memory), trans[which]);
}

// One in this many elements of `special` data is a stray: a subnormal in A or B, a NaN or an infinity in C.
enum { STRAY_RARITY = 64 };

static bool is_stray(const site *at) { return at->bits % STRAY_RARITY == 0; }

// Whole rows of op(A) and columns of op(B) are zero or subnormal, or hold one Inf or NaN. Along k, where one
// factor is huge the other is tiny, so that their products are ordinary.
static line_kind factor_kind(const site *at) {
    const bool in_a = at->which == OPERAND_A;
    const int64_t line = in_a ? at->row : at->column, depth = in_a ? at->column : at->row;
    const line_kind across = special_line(line), along = special_line(depth);

    const uint64_t spoilt_depth =
        random_bits(~at->matrix_key, (uint64_t)line) % (uint64_t)at->data->problem.k;
    if ((across == WITH_INFINITY || across == WITH_NAN) && (uint64_t)depth == spoilt_depth)
        return across;
    const bool scaled = along == HUGE_VALUES || along == TINY_VALUES;
    if (across == ZEROS || across == SUBNORMAL)
        return scaled ? ZEROS : across;
    if (scaled)
        return (along == HUGE_VALUES) == in_a ? HUGE_VALUES : TINY_VALUES;
    return is_stray(at) ? SUBNORMAL : ORDINARY;
}

static line_kind addend_kind(const site *at) {
    if (is_stray(at))
        return at->bits & STRAY_RARITY ? WITH_NAN : WITH_INFINITY;
    const line_kind row = special_line(at->row);
    return row == ZEROS || row == SUBNORMAL ? row : ORDINARY;
}

// The power of two, at most 1, that keeps a sum of k terms below 1 within the result's range. Only f16 is
// narrow enough to need it.
static double headroom(const site *at) {
    const tilemark_problem *problem = &at->data->problem;
    const int spare = result_precision(problem)->stored->max_exponent - 1 - ilogb((double)problem->k);
    return spare < 0 && !is_integer(at->type) ? power_of_two(spare) : 1;
}

// Where an index lies among evenly spaced points from 0 to 1.
static double position(int64_t index, int64_t count) {
    return count > 1 ? (double)index / (double)(count - 1) : 0.5;
}

static double decaying_value(const site *at) {
    const double INVERSE_WIDTH = 30;
    const double distance = INVERSE_WIDTH * (position(at->row, at->rows) - position(at->column, at->columns));
    return exp(-distance * distance);
}

// A format that cannot hold 1e6 is graded up to its huge values.
static double grade(const site *at) {
    const double reach = fmin(1e6, huge_scale(at->type));
    const double along =
        at->which == OPERAND_A ? position(at->column, at->columns) : 1 - position(at->row, at->rows);
    return pow(reach, 2 * along - 1);
}

static double gemm_value(const site *at) {
    const pattern_id data = at->data->pattern;
    const bool is_factor = at->which <= OPERAND_B;
    const uint64_t bits =
        patterns[data].is_constant ? random_bits(at->matrix_key, (uint64_t)at->part) : at->bits;
    const double value =
        data == PATTERN_DECAYING && is_factor ? decaying_value(at) : patterns[data].draw(bits, at->type);
    switch (data) {
    case PATTERN_POSITIVE:
    case PATTERN_DECAYING:
    case PATTERN_CONSTANT:
        return at->which == OPERAND_A ? value * headroom(at) : value;
    case PATTERN_WIDE:
        return value * wide_scale(random_bits(at->bits, 0), at->type);
    case PATTERN_SPECIAL:
        return special_value(is_factor ? factor_kind(at) : addend_kind(at), value, at->type);
    case PATTERN_GRADED:
        return is_factor ? value * grade(at) : value;
    default:
        return value;
    }
}

static double scale_value(const site *at) {
    if (patterns[at->data->pattern].is_whole)
        return MOST_WHOLE_SCALE >> at->bits % 3;
    return exp2(-2 * random_fraction(at->bits));
}

static matrix input(const dataset *data, operand which) {
    return gemm_view(&data->problem, which, data->operands[which]);
}

static void gemm_fill(const dataset *data, void *scratch) {
    (void)scratch;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        const matrix to = input(data, which);
        if (to.data)
            fill_matrix(data, which, &to,
                        which == OPERAND_SCALE_A || which == OPERAND_SCALE_B ? scale_value : gemm_value);
    }
}

static matrix factor(const dataset *data, operand which) {
    const bool is_a = which == OPERAND_A;
    const matrix scales = input(data, is_a ? OPERAND_SCALE_A : OPERAND_SCALE_B);
    const int block = __builtin_ctz(BLOCK_LENGTH), step = data->problem.scale == TILEMARK_SCALE_LINE;
    matrix made = input(data, which);
    if (data->problem.scale == TILEMARK_SCALE_BLOCK)
        made.scales = (scaling){scales.data, block, is_a ? block : 0, scales.rows, 1};
    else
        made.scales = (scaling){scales.data, 0, 0, is_a ? step : 0, is_a ? 0 : step};
    return made;
}

// The bias is a matrix like the answer, whose lines are all the same.
static matrix spread_bias(const dataset *data, const matrix *answer) {
    matrix made = *answer;
    made.data = data->operands[OPERAND_BIAS];
    made.shares_memory = true;
    made.shared = (steps){0, 0};
    return made;
}

static equation gemm_equation(const dataset *data, const matrix *answer) {
    return (equation){.alpha = data->problem.alpha,
                      .left = factor(data, OPERAND_A),
                      .right = factor(data, OPERAND_B),
                      .beta = data->problem.beta,
                      .addend = input(data, OPERAND_C),
                      .has_bias = data->problem.has_bias,
                      .bias = spread_bias(data, answer),
                      .gamma = {1, 0},
                      .target = *answer,
                      .wraps = can_wrap(data),
                      .type = answer->type};
}

static bool gemm_has_tied_inputs(pattern_id data) {
    (void)data;
    return false;
}

const oracle gemm_oracle = {gemm_reads, gemm_view, gemm_fill, gemm_equation, gemm_has_tied_inputs};
