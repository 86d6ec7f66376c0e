// GEMM's data and equation.
#include "oracle.h"
#include "random.h"

static bool gemm_reads(const tilemark_problem *problem, operand which) {
    if (problem->m == 0 || problem->n == 0)
        return false;
    return !is_zero(which == OPERAND_C ? problem->beta : problem->alpha);
}

static matrix gemm_view(const tilemark_problem *problem, operand which, void *memory) {
    const tilemark_trans trans[OPERAND_COUNT] = {problem->transa, problem->transb, TILEMARK_NO_TRANS};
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
    const int spare = at->type->stored->max_exponent - 1 - ilogb((double)at->data->problem.k);
    return spare < 0 ? power_of_two(spare) : 1;
}

static double gemm_value(const site *at) {
    const double value = patterns[at->data->pattern].draw(at->bits, at->type);
    if (at->data->pattern == PATTERN_POSITIVE && at->which == OPERAND_A)
        return value * headroom(at);
    if (at->data->pattern == PATTERN_WIDE)
        return value * wide_scale(random_bits(at->bits, 0), at->type);
    if (at->data->pattern == PATTERN_SPECIAL)
        return special_value(at->which == OPERAND_C ? addend_kind(at) : factor_kind(at), value, at->type);
    return value;
}

static matrix input(const dataset *data, operand which) {
    return gemm_view(&data->problem, which, data->operands[which]);
}

static void gemm_fill(const dataset *data, void *scratch) {
    (void)scratch;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        const matrix to = input(data, which);
        if (to.data)
            fill_matrix(data, which, &to, gemm_value);
    }
}

static equation gemm_equation(const dataset *data, const matrix *answer) {
    return (equation){.alpha = data->problem.alpha,
                      .left = input(data, OPERAND_A),
                      .right = input(data, OPERAND_B),
                      .beta = data->problem.beta,
                      .addend = input(data, OPERAND_C),
                      .gamma = {1, 0},
                      .target = *answer,
                      .type = answer->type};
}

static bool gemm_has_tied_inputs(pattern_id data) {
    (void)data;
    return false;
}

const oracle gemm_oracle = {gemm_reads, gemm_view, gemm_fill, gemm_equation, gemm_has_tied_inputs};
