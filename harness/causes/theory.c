// GEMM and TRSM from their definitions, with every mistake that a theory can hold.
#include "theory.h"

#include "operands.h"

// Hopper's tensor cores add this many FP8 terms at once, and keep this many digits of the largest.
enum { SHORT_SUM_TERMS = 32, SHORT_SUM_DIGITS = 14 };

double rounded_by(rounding how, double value) {
    if (!how.format || isnan(value))
        return value;
    const double largest = ldexp(1 - epsilon(how.format) / 2, how.format->max_exponent);
    if (how.way == SATURATING && how.format->is_integer)
        return fmax(INT32_MIN, fmin(value, INT32_MAX));
    if (how.way == SATURATING)
        return fmax(-largest, fmin(value, largest));
    if (how.way == FLUSHING)
        return fabs(value) < power_of_two(how.format->min_exponent) ? 0 : value;
    if (how.way == TO_NEAREST || isinf(value))
        value = rounded_to(how.format, value);
    else
        value = (how.way == TIES_AWAY ? round : trunc)(value / gap_at(how.format, value)) *
                gap_at(how.format, value);
    return fabs(value) > largest ? copysign(INFINITY, value) : value;
}

static tilemark_scalar rounded(rounding how, tilemark_scalar z) {
    return how.format ? (tilemark_scalar){rounded_by(how, z.real), rounded_by(how, z.imag)} : z;
}

static tilemark_scalar conjugated_if(bool is_so, tilemark_scalar z) {
    return (tilemark_scalar){z.real, is_so ? -z.imag : z.imag};
}

// Unlike `times`, it gives a real infinity no imaginary NaN.
static tilemark_scalar product_of(const evidence *from, tilemark_scalar a, tilemark_scalar b) {
    return from->view.type->parts == 1 ? (tilemark_scalar){a.real * b.real, 0} : times(a, b);
}

// ---- Sums ----

typedef struct running_sum {
    tilemark_scalar total, part;
    int64_t terms;
    double bound, peak;
} running_sum;

static void end_part(running_sum *sum, const theory *guess) {
    sum->total = rounded(guess->total, plus(sum->total, rounded(guess->part, sum->part)));
    sum->part = (tilemark_scalar){0, 0};
    sum->peak = magnitude(sum->total) > sum->peak ? magnitude(sum->total) : sum->peak;
}

static void add_term(const evidence *from, const theory *guess, running_sum *sum, tilemark_scalar a,
                     tilemark_scalar b) {
    if (!(guess->skips_zeros[0] && is_zero(a)) && !(guess->skips_zeros[1] && is_zero(b))) {
        sum->part = plus(sum->part, product_of(from, rounded(guess->inputs, a), rounded(guess->inputs, b)));
        sum->bound += magnitude(a) * magnitude(b);
    }
    sum->terms++;
    if (guess->step <= 1 || sum->terms % guess->step == 0)
        end_part(sum, guess);
}

static double cut_beside(double value, double largest) {
    const double unit = isnormal(largest) ? ldexp(1, ilogb(largest) + 1 - SHORT_SUM_DIGITS) : 0;
    return unit > 0 ? trunc(value / unit) * unit : value;
}

static double short_sum(const tilemark_scalar *a, const tilemark_scalar *b, int64_t depth) {
    double sum = 0;
    for (int64_t start = 0; start < depth; start += SHORT_SUM_TERMS) {
        const int64_t end = start + SHORT_SUM_TERMS < depth ? start + SHORT_SUM_TERMS : depth;
        double largest = fabs(sum);
        for (int64_t l = start; l < end; l++)
            largest = fmax(largest, fabs(a[l].real * b[l].real));
        sum = cut_beside(sum, largest);
        for (int64_t l = start; l < end; l++)
            sum += cut_beside(a[l].real * b[l].real, largest);
        sum = cut_beside(sum, sum);
    }
    return sum;
}

// ---- GEMM ----

static int64_t within_period(int64_t index, int64_t period) { return period ? index % period : index; }

static double scale_of_factor(const evidence *from, const theory *guess, operand which, int64_t line,
                              int64_t l) {
    const scale_use use = guess->scales[which];
    line = use == FIRST_LINES_SCALES ? 0 : line;
    l = use == FIRST_TERMS_SCALES ? 0 : l;
    if (use == NO_SCALES || !from->equation.left.scales.data || l >= from->data->problem.k)
        return 1;
    return which == OPERAND_A ? scale_at(&from->equation.left.scales, line, l)
                              : scale_at(&from->equation.right.scales, l, line);
}

static double scale_of_term(const evidence *from, const theory *guess, coordinates at, int64_t l) {
    return scale_of_factor(from, guess, OPERAND_A, at.row, l) *
           scale_of_factor(from, guess, OPERAND_B, at.column, l);
}

// Scales that serve the whole of k are applied to the finished sum, as kernels do.
static running_sum sum_products(evidence *from, const theory *guess, coordinates at, double *scale) {
    const tilemark_problem *p = &guess->problem;
    const precision *type = &precisions[p->precision];
    const addressing in_a = addressing_of(p, OPERAND_A), in_b = addressing_of(p, OPERAND_B);
    const int64_t depth = is_zero(p->alpha) ? 0 : p->k;
    const int64_t i = within_period(at.row, guess->line_period[0]),
                  j = within_period(at.column, guess->line_period[1]);
    const struct line_address row = {type, address_of(in_a, (coordinates){at.entry, i, 0}), in_a.column},
                              column = {type, address_of(in_b, (coordinates){at.entry, 0, j}), in_b.row};
    const tilemark_scalar *a = input_line(from, OPERAND_A, row, depth),
                          *b = input_line(from, OPERAND_B, column, depth);
    const bool by_blocks = p->scale == TILEMARK_SCALE_BLOCK;
    running_sum sum = {0};
    for (int64_t l = guess->first_term; l < depth; l++) {
        tilemark_scalar left = conjugated_if(in_a.is_conjugated, a[within_period(l, guess->term_period[0])]),
                        right = conjugated_if(in_b.is_conjugated, b[within_period(l, guess->term_period[1])]);
        if (guess->is_unsigned)
            left.real = (uint8_t)(int)left.real, right.real = (uint8_t)(int)right.real;
        if (by_blocks)
            left.real *= scale_of_term(from, guess, at, l);
        add_term(from, guess, &sum, left, right);
    }
    end_part(&sum, guess);
    if (guess->keeps_short_sums)
        sum.total.real = short_sum(a, b, depth);
    *scale = by_blocks ? 1 : scale_of_term(from, guess, at, 0);
    return sum;
}

static tilemark_scalar rounded_at(const theory *guess, stage now, tilemark_scalar value) {
    return guess->stage == now ? rounded(guess->result, value) : value;
}

static void note_addend(reading *of, double weight, tilemark_scalar addend) {
    of->bound += weight * magnitude(addend);
    of->peak = fmax(of->peak, magnitude(addend));
    of->least_part = is_zero(addend) ? of->least_part : fmin(of->least_part, magnitude(addend));
}

static void read_product(evidence *from, const theory *guess, coordinates at, int64_t address,
                         reading *into) {
    const tilemark_problem *p = &guess->problem;
    const tilemark_scalar zero = {0, 0};
    double scale = 1;
    const running_sum sum = sum_products(from, guess, at, &scale);
    const tilemark_scalar alpha = {p->alpha.real * scale, p->alpha.imag * scale};
    const bool by_columns = (p->layout == TILEMARK_ROW_MAJOR) != guess->takes_bias_across;
    const tilemark_scalar old = is_zero(p->beta) ? zero : input_at(from, OPERAND_C, from->view.type, address),
                          added = product_of(from, p->beta, old);
    tilemark_scalar bias =
        p->has_bias ? input_at(from, OPERAND_BIAS, from->view.type, by_columns ? at.column : at.row) : zero;
    bias = guess->scales_bias ? product_of(from, p->alpha, bias) : bias;

    into->bound = magnitude(alpha) * sum.bound;
    into->peak = magnitude(alpha) * sum.peak;
    into->least_part = sum.terms ? into->bound / (double)sum.terms : INFINITY;
    note_addend(into, addend_weight(&from->equation), added);
    note_addend(into, addend_weight(&from->equation), bias);

    tilemark_scalar value = product_of(from, alpha, rounded_at(guess, BEFORE_ALPHA, sum.total));
    value = plus(rounded_at(guess, BEFORE_BIAS, plus(rounded_at(guess, BEFORE_BETA, value), added)), bias);
    into->peak = fmax(into->peak, magnitude(value));
    into->expected = conjugated_if(guess->conjugates_result, rounded_at(guess, AT_THE_END, value));
    if (is_integer(from->view.type) && !guess->result.format && isfinite(value.real))
        into->expected.real = wrapped(alpha.real, sum.total.real, p->beta.real, old.real, bias.real);
}

// ---- TRSM ----

// On the right, X op(A) = B is taken as op(A)' X' = B'.
static void read_solve(evidence *from, const theory *guess, coordinates at, int64_t address, reading *into) {
    const tilemark_problem *p = &guess->problem;
    if (is_zero(from->data->problem.alpha))
        return;
    const bool is_left = p->side == TILEMARK_LEFT;
    const bool is_lower = (p->uplo == TILEMARK_LOWER) == (is_left == (p->transa == TILEMARK_NO_TRANS));
    const addressing in_a = addressing_of(p, OPERAND_A), in_x = addressing_of(p, OPERAND_B);
    const int64_t order = is_left ? p->m : p->n, i = is_left ? at.row : at.column;
    const int64_t block = guess->diagonal_block ? guess->diagonal_block : order, corner = i / block * block;
    const int64_t start = is_lower ? corner : i, end = is_lower                 ? i + 1
                                                       : corner + block < order ? corner + block
                                                                                : order;
    const struct line_address row = {from->view.type,
                                     at.entry * in_a.entry + i * (is_left ? in_a.row : in_a.column),
                                     is_left ? in_a.column : in_a.row};
    const tilemark_scalar *a = input_line(from, OPERAND_A, row, end);
    running_sum sum = {0};
    for (int64_t l = start; l < end; l++) {
        tilemark_scalar factor =
            conjugated_if(in_a.is_conjugated != (l == i && guess->conjugates_diagonal), a[l]);
        if (l == i && p->diag == TILEMARK_UNIT)
            factor = (tilemark_scalar){1, 0};
        if (l != i && !is_zero(guess->update_factor))
            factor = times(guess->update_factor, factor);
        const tilemark_scalar x = answer_at(from, address + (l - i) * (is_left ? in_x.row : in_x.column));
        add_term(from, l == i ? &(theory){0} : guess, &sum, factor, x);
    }
    end_part(&sum, guess);
    into->got = sum.total;
    into->expected = product_of(from, p->alpha, input_at(from, OPERAND_B, from->view.type, address));
    into->bound = sum.bound;
    into->peak = fmax(sum.peak, magnitude(into->answer));
    into->least_part = sum.bound / (double)sum.terms;
}

// ---- Either ----

// Which element a theory takes the address for. Returns false if it is none of them.
static bool place_by_theory(const theory *guess, addressing right, int64_t address, coordinates *at) {
    tilemark_problem p = guess->problem;
    const operand output = operations[p.op].output;
    if (guess->transposes_result) {
        p.layout = p.layout == TILEMARK_ROW_MAJOR ? TILEMARK_COL_MAJOR : TILEMARK_ROW_MAJOR;
        p.ldc = p.m == p.n ? p.ldc : tight_leading_dimension(&p, output);
    }
    const addressing taken = addressing_of(&p, output);
    if (taken.row == right.row && taken.column == right.column && taken.entry == right.entry)
        return true;
    const int64_t entry = p.batch > 1 && taken.entry > 0 ? address / taken.entry : 0;
    const int64_t within = address - entry * taken.entry, pitch = leading_dimension(&p, output);
    *at = p.layout == TILEMARK_ROW_MAJOR ? (coordinates){entry, within / pitch, within % pitch}
                                         : (coordinates){entry, within % pitch, within / pitch};
    return at->entry < p.batch && at->row < p.m && at->column < p.n;
}

reading read_by_theory(evidence *from, const theory *guess, coordinates at) {
    const operand output = operations[guess->problem.op].output;
    const addressing right = addressing_of(&from->data->problem, output);
    const int64_t address = address_of(right, at);
    reading made = {.answer = answer_at(from, address)};
    made.got = made.answer;
    if (!place_by_theory(guess, right, address, &at))
        made.expected = input_at(from, output, from->view.type, address);
    else
        (guess->problem.op == TILEMARK_GEMM ? read_product : read_solve)(from, guess, at, address, &made);
    made.ratio = test_ratio(&from->yardstick, made.answer, made.got, made.expected, made.bound);
    return made;
}
