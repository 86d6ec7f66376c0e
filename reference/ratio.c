// Measures each element of a panel, and keeps the worst.
#include "ratio.h"

#include <cblas.h>
#include <float.h>

yardstick yardstick_of(const equation *of, double limit) {
    const precision *type = of->type;
    // An operation that underflows loses less than one subnormal step.
    const double operations = ((double)of->left.columns + 4) * type->parts * type->parts;
    const double scale = fmax(1, fmax(magnitude(of->alpha), magnitude(of->gamma)));
    const bool is_narrow = has_narrow_result(type);
    if (is_integer(type))
        return (yardstick){.eps = epsilon(type->accumulator), .overflow = INFINITY, .stored = *type->stored};
    return (yardstick){.eps = epsilon(type->accumulator),
                       .limit = limit,
                       .overflow = ldexp(1 - epsilon(type->stored) / 4, type->stored->max_exponent),
                       .underflow = operations * gap_at(type->accumulator, 0) * scale +
                                    (is_narrow ? gap_at(type->stored, 0) : 0),
                       .stored = *type->stored,
                       .is_narrow = is_narrow,
                       .oracle_rounds_alike = sums_in_double(type),
                       .tells_infinities = type->parts == 1 && !of->is_solve};
}

static bool is_near_miss(const yardstick *by, double ratio) {
    return by->oracle_rounds_alike && ratio > by->limit / 2 && ratio < by->limit * 2;
}

// ---- Findings ----

// Ties go to the earliest element, so that the findings do not depend on the order of the threads.
static bool ranks_above(const deviation *a, const deviation *b) {
    if (a->ratio != b->ratio)
        return a->ratio > b->ratio;
    if (a->entry != b->entry)
        return a->entry < b->entry;
    return a->column != b->column ? a->column < b->column : a->row < b->row;
}

static void keep_if_among_worst(findings *in, deviation found) {
    int place = WORST_KEPT;
    while (place > 0 && ranks_above(&found, &in->worst[place - 1]))
        place--;
    if (place == WORST_KEPT || found.ratio == 0)
        return;
    memmove(&in->worst[place + 1], &in->worst[place], (size_t)(WORST_KEPT - 1 - place) * sizeof found);
    in->worst[place] = found;
}

static void merge_findings(findings *into, const findings *more) {
    for (int i = 0; i < WORST_KEPT && more->worst[i].ratio > 0; i++)
        keep_if_among_worst(into, more->worst[i]);
    into->error_norm = hypot(into->error_norm, more->error_norm);
    into->expected_norm = hypot(into->expected_norm, more->expected_norm);
}

// ---- A panel ----

typedef struct comparison {
    const equation *equation;
    const panel *panel;
    yardstick yardstick;
    uint8_t *marks;
    findings by_thread[MAX_THREADS];
} comparison;

static void evaluate_or_recall(const equation *of, const panel *in, submatrix part, tile *scratch) {
    const submatrix kept = {part.entry, part.row - in->area.row, part.column - in->area.column, part.rows,
                            part.columns};
    if (in->known) {
        read_submatrix(&in->sums, kept, scratch[SUMS]);
        read_submatrix(&in->bounds, kept, scratch[BOUNDS]);
        return;
    }
    evaluate_submatrix(of, part, scratch);
    if (in->sums.data) {
        write_submatrix(&in->sums, kept, scratch[SUMS]);
        write_submatrix(&in->bounds, kept, scratch[BOUNDS]);
    }
}

// An element of the tiles that load_submatrix has filled.
typedef struct measure {
    tilemark_scalar answer, got, expected;
    double bound, ratio;
} measure;

__attribute__((always_inline)) static inline measure measure_element(const comparison *self, int parts,
                                                                     tile *scratch, int64_t i, int64_t j) {
    const equation *of = self->equation;
    const tilemark_scalar gamma = {of->gamma.real, parts > 1 ? of->gamma.imag : 0};
    const tilemark_scalar sum = tile_element(scratch[SUMS], parts, i, j),
                          target = times(gamma, tile_element(scratch[OPERAND], parts, i, j));
    const tilemark_scalar got = of->is_solve ? sum : target, expected = of->is_solve ? target : sum;
    const tilemark_scalar answer = of->solution ? tile_element(scratch[SOLUTION], parts, i, j) : got;
    const double bound = scratch[BOUNDS][REAL][j][i];
    return (measure){answer, got, expected, bound,
                     test_ratio(&self->yardstick, answer, got, expected, bound)};
}

// It is compiled for each number of parts, so that real data pay nothing for an imaginary one.
__attribute__((always_inline)) static inline void
compare_column(const comparison *self, int parts, submatrix part, int64_t j, tile *scratch, findings *into) {
    const equation *of = self->equation;
    const yardstick *by = &self->yardstick;
    double errors[2 * TILE], sizes[2 * TILE]; // Of the finite elements.
    int count = 0;
    for (int64_t i = 0; i < part.rows; i++) {
        const measure found = measure_element(self, parts, scratch, i, j);
        const tilemark_scalar answer = found.answer, got = found.got, expected = found.expected;
        double ratio = found.ratio;
        if (ratio > into->worst[WORST_KEPT - 1].ratio) {
            const int64_t row = part.row + i, column = part.column + j;
            if (is_near_miss(by, ratio))
                ratio = ratio_of_error(by, precise_error(of, part.entry, row, column), found.bound);
            if (ratio == OTHERWISE_NOT_FINITE)
                ratio = order_can_matter(of, part.entry, row, column) ? 0 : INFINITY;
            keep_if_among_worst(into, (deviation){ratio, part.entry, row, column,
                                                  is_finite(answer) ? got : answer, expected});
        }
        const tilemark_scalar error = minus(got, expected);
        errors[count] = error.real, errors[count + 1] = error.imag;
        sizes[count] = expected.real, sizes[count + 1] = expected.imag;
        count += is_finite(error) ? parts : 0;
    }
    // Squares of f64's values can overflow, which these functions are proof against.
    into->error_norm = hypot(into->error_norm, cblas_dnrm2(count, errors, 1));
    into->expected_norm = hypot(into->expected_norm, cblas_dnrm2(count, sizes, 1));
}

static void load_submatrix(const comparison *self, submatrix part, tile *scratch) {
    const equation *of = self->equation;
    evaluate_or_recall(of, self->panel, part, scratch);
    read_submatrix(&of->target, part, scratch[OPERAND]);
    if (of->solution)
        read_submatrix(of->solution, part, scratch[SOLUTION]);
}

static void compare_submatrix(void *context, submatrix part, desk *at) {
    comparison *self = context;
    const equation *of = self->equation;
    load_submatrix(self, part, at->tiles);
    findings local = {0};
    for (int64_t j = 0; j < part.columns; j++)
        if (of->type->parts == 1)
            compare_column(self, 1, part, j, at->tiles, &local);
        else
            compare_column(self, 2, part, j, at->tiles, &local);
    merge_findings(&self->by_thread[at->thread], &local);
}

void compare_panel(const equation *of, double limit, panel *part, findings *into) {
    comparison work = {of, part, .yardstick = yardstick_of(of, limit)};
    for_each_tile(part->area, part->entries, compare_submatrix, &work);
    for (int i = 0; i < MAX_THREADS; i++)
        merge_findings(into, &work.by_thread[i]);
    part->known = part->sums.data != NULL;
}

// ---- Marks ----

static void mark_submatrix(void *context, submatrix part, desk *at) {
    const comparison *self = context;
    const submatrix area = self->panel->area;
    load_submatrix(self, part, at->tiles);
    for (int64_t j = 0; j < part.columns; j++) {
        const int64_t line = (part.entry - area.entry) * area.columns + part.column - area.column + j;
        uint8_t *marks = self->marks + line * area.rows + part.row - area.row;
        for (int64_t i = 0; i < part.rows; i++) {
            const double ratio = measure_element(self, self->equation->type->parts, at->tiles, i, j).ratio;
            const bool is_known = ratio != SPOILT && ratio != OTHERWISE_NOT_FINITE;
            marks[i] = !is_known ? MARK_UNKNOWN : ratio > self->yardstick.limit ? MARK_WRONG : MARK_RIGHT;
        }
    }
}

void mark_panel(const equation *of, double limit, const panel *part, uint8_t *marks) {
    comparison work = {of, part, yardstick_of(of, limit), .marks = marks};
    for_each_tile(part->area, part->entries, mark_submatrix, &work);
}
