// What the operations share in making their data.
#include "dataset.h"

#include "random.h"

#include <math.h>

dataset dataset_for(const tilemark_problem *problem, pattern_id data, uint64_t seed) {
    dataset made = {.problem = *problem, .pattern = data, .seed = seed};
    made.problem.alpha = rounded_scalar(&precisions[problem->precision], problem->alpha);
    made.problem.beta = rounded_scalar(&precisions[problem->precision], problem->beta);
    return made;
}

matrix stored_matrix(const tilemark_problem *problem, operand which, void *memory) {
    const shape size = operations[problem->op].shape_of(problem, which);
    const footprint place = footprint_of(problem, which);
    matrix made = {.data = memory,
                   .type = operand_precision(problem, which),
                   .rows = size.rows,
                   .columns = size.columns,
                   .batch = problem->batch,
                   .by_rows = is_stored_by_rows(problem, which),
                   .shares_memory = place.entries < problem->batch || overlaps_itself(place)};
    if (made.shares_memory)
        made.shared = place.entries > 1 ? (steps){place.pitch, place.stride} : (steps){place.length, 0};
    return made;
}

uint64_t dataset_key(const dataset *data, int stream) {
    const tilemark_problem *problem = &data->problem;
    const int64_t parts[] = {stream, problem->op, problem->m, problem->n,
                             operations[problem->op].depth(problem)};
    uint64_t key = random_bits(data->seed, 0);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        key = random_bits(key, (uint64_t)parts[i]);
    return key;
}

static bool is_multiple(tilemark_scalar value, double step) {
    return fmod(value.real, step) == 0 && fmod(value.imag, step) == 0;
}

bool is_exact(const dataset *data) {
    const tilemark_problem *problem = &data->problem;
    const precision *type = &precisions[problem->precision];
    const number_format *sums = type->accumulator;
    const tilemark_scalar beta = problem->op == TILEMARK_GEMM ? problem->beta : (tilemark_scalar){0, 0};
    if (is_integer(type))
        return true;
    // Terms are at most 1 before they are scaled, but for a triangle's diagonal of up to 4.
    const double terms = ((double)operations[problem->op].depth(problem) + 4) * type->parts *
                         (type->has_scales ? MOST_WHOLE_SCALE * MOST_WHOLE_SCALE : 1);
    const double largest = magnitude(problem->alpha) * terms + magnitude(beta) + problem->has_bias;
    if (data->pattern != PATTERN_INTEGER || terms * epsilon(sums) > 2 ||
        !(largest < ldexp(1, sums->max_exponent)))
        return false;
    if (largest == 0)
        return true;
    // The accumulator holds every multiple of this step up to the largest sum.
    const double step = gap_at(sums, largest);
    return step >= power_of_two(sums->min_exponent) && is_multiple(problem->alpha, step) &&
           is_multiple(beta, step) && (!problem->has_bias || step <= 1);
}

// Past 2^24, so that C and the bias cannot go through a float.
static const double I32_UNIT = 0x1p25, I8_UNIT = 0x1p7;
// Few of the normal distribution's values are larger, and none is four times as large.
enum { USUAL_REACH = 4 };

double pattern_unit(pattern_id data, const precision *type) {
    if (!is_integer(type) || patterns[data].is_whole)
        return 1;
    return (type->bytes == 1 ? I8_UNIT : I32_UNIT) / (data == PATTERN_NORMAL ? USUAL_REACH : 1);
}

// The uneven patterns fill the whole range of C.
bool can_wrap(const dataset *data) {
    const tilemark_problem *problem = &data->problem;
    const double largest = magnitude(problem->alpha) * (double)problem->k * I8_UNIT * I8_UNIT +
                           (magnitude(problem->beta) + problem->has_bias) * USUAL_REACH * I32_UNIT;
    return is_integer(&precisions[problem->precision]) &&
           (patterns[data->pattern].uneven || largest >= 0x1p31);
}

typedef struct filling {
    site common;
    uint64_t key;
    const matrix *to;
    double (*value_at)(const site *);
} filling;

static void fill_plane(const filling *work, site at, submatrix part, plane to) {
    const number_format *format = at.type->factors;
    const double unit = pattern_unit(at.data->pattern, at.type);
    const bool store_rounds = format == at.type->stored;
    // The smallest values are even multiples of a step, so that they can be halved exactly. Baselines' errors
    // are those of these data, which therefore never change.
    const double small = format->is_integer ? 0 : 2 * power_of_two(format->min_exponent),
                 step = 2 * gap_at(format, 0);
    for (int64_t j = 0; j < part.columns; j++)
        for (int64_t i = 0; i < part.rows; i++) {
            at.row = part.row + i;
            at.column = part.column + j;
            at.element_bits = random_bits(at.matrix_key, (uint64_t)at.column << 32 | (uint64_t)at.row);
            at.bits = at.part == REAL ? at.element_bits : random_bits(at.element_bits, IMAGINARY);
            const double value = is_stored(work->to, at.row, at.column) ? unit * work->value_at(&at) : NAN;
            if (fabs(value) < small)
                to[j][i] = rint(value / step) * step;
            else
                to[j][i] = store_rounds ? value : rounded_to(format, value);
        }
}

static void fill_submatrix(void *context, submatrix part, desk *mine) {
    const filling *work = context;
    site at = work->common;
    at.matrix_key = random_bits(work->key, (uint64_t)part.entry);
    for (at.part = 0; at.part < at.type->parts; at.part++)
        fill_plane(work, at, part, mine->tiles[0][at.part]);
    write_submatrix(work->to, part, mine->tiles[0]);
}

static void fill_poison(const matrix *to) {
    const size_t bytes = (size_t)matrix_bytes(to);
    for (size_t at = 0; at < bytes; at++)
        ((char *)to->data)[at] = (char)(to->type->stored->poison >> at % 4 * 8);
}

void fill_matrix(const dataset *data, operand which, const matrix *to, double (*value_at)(const site *)) {
    const int stream = (int)which + (is_blas_matrix(which) ? 0 : STREAM_OTHER_OPERANDS);
    filling work = {
        {.data = data, .type = to->type, .which = which, .rows = to->rows, .columns = to->columns},
        dataset_key(data, stream),
        to,
        value_at};
    if (!to->shares_memory || to->shared.entry == 0) {
        for_each_tile(whole(to), to->shares_memory ? 1 : to->batch, fill_submatrix, &work);
        return;
    }
    // Where entries overlap, the last one decides, whatever the order of the threads.
    fill_poison(to);
    for (submatrix next = whole(to); next.entry < to->batch; next.entry++)
        for_each_tile(next, 1, fill_submatrix, &work);
}

line_kind special_line(int64_t index) {
    // The period is prime, so each kind falls in turn on every row of a kernel's tile.
    enum { PERIOD = 31 };
    static const line_kind kinds[PERIOD] = {[2] = HUGE_VALUES, [3] = ZEROS,          [5] = SUBNORMAL,
                                            [7] = TINY_VALUES, [11] = WITH_INFINITY, [19] = WITH_NAN};
    return kinds[index % PERIOD];
}

double special_value(line_kind kind, double ordinary, const precision *type) {
    switch (kind) {
    case ZEROS:
        return 0;
    case SUBNORMAL:
        return ldexp(ordinary, is_integer(type) ? 2 - type->stored->digits : type->stored->min_exponent);
    case HUGE_VALUES:
        return ordinary * huge_scale(type);
    case TINY_VALUES:
        return copysign(1 + fabs(ordinary), ordinary) / huge_scale(type);
    case WITH_INFINITY:
        return copysign(INFINITY, ordinary);
    case WITH_NAN:
        return NAN;
    default:
        return ordinary;
    }
}
