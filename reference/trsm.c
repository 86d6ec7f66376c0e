// TRSM's data and equation. A right-side solve X op(A) = B is seen as op(A)' X' = B'.
#include "cholesky.h"
#include "oracle.h"
#include "random.h"

#include <math.h>

static bool trsm_reads(const tilemark_problem *problem, operand which) {
    return has_operand(problem, which) && problem->m != 0 && problem->n != 0 && !is_zero(problem->alpha);
}

static matrix trsm_view(const tilemark_problem *problem, operand which, void *memory) {
    matrix view = stored_matrix(problem, which, memory);
    if (which == OPERAND_A) {
        view.structure = problem->uplo == TILEMARK_LOWER ? LOWER_TRIANGLE : UPPER_TRIANGLE;
        view.unit_diagonal = problem->diag == TILEMARK_UNIT;
        view = with_op(view, problem->transa);
    }
    return problem->side == TILEMARK_LEFT ? view : transposed(view);
}

static double order_of(const site *at) { return (double)operations[TILEMARK_TRSM].depth(&at->data->problem); }

// A random triangle's inverse grows exponentially with its order unless its diagonal outweighs the rest.
static double triangle_value(const site *at) {
    const pattern_id data = at->data->pattern;
    const int parts = at->type->parts;
    if (at->row != at->column)
        return patterns[data].draw(at->bits, at->type) / sqrt(order_of(at) * parts);
    const double sign = data == PATTERN_POSITIVE ? 1 : random_sign(at->bits);
    if (data != PATTERN_INTEGER)
        return sign * (1 + random_fraction(at->bits)) / sqrt(parts);
    // Libraries multiply by the diagonal's reciprocals, which are exact only for powers of two. In a complex
    // triangle each is real or imaginary.
    const bool is_chosen_part = (int)(at->element_bits >> 63) % parts == at->part;
    return is_chosen_part ? sign * (1 << (at->bits >> 1) % 3) : 0;
}

// Where nothing rounds, nothing can grow, and the triangle can stay unscaled.
static double exact_triangle_value(const site *at) {
    return at->row == at->column ? triangle_value(at) : patterns[PATTERN_INTEGER].draw(at->bits, at->type);
}

// Each right-hand side is solved by itself, so one can be scaled or spoilt without disturbing the others.
static double right_hand_value(const site *at) {
    const double value = patterns[at->data->pattern].draw(at->bits, at->type);
    if (at->data->pattern == PATTERN_WIDE)
        return value * wide_scale(random_bits(~at->matrix_key, (uint64_t)at->column), at->type);
    if (at->data->pattern == PATTERN_SPECIAL)
        return special_value(special_line(at->column), value, at->type);
    return value;
}

static void store_product(void *context, submatrix part, desk *at) {
    const equation *product = context;
    evaluate_submatrix(product, part, at->tiles);
    write_submatrix(&product->target, part, at->tiles[SUMS]);
}

static matrix input(const dataset *data, operand which) {
    return trsm_view(&data->problem, which, data->operands[which]);
}

// These triangles are ill-conditioned. Choosing X, and taking B = A X, keeps the solution of modest size.
static bool trsm_has_tied_inputs(pattern_id data) {
    return data == PATTERN_INTEGER || data == PATTERN_CHOLESKY;
}

static void trsm_fill(const dataset *data, void *scratch) {
    const matrix a = input(data, OPERAND_A), b = input(data, OPERAND_B);
    if (!a.data)
        return;
    fill_matrix(data, OPERAND_A, &a, is_exact(data) ? exact_triangle_value : triangle_value);
    if (data->pattern == PATTERN_CHOLESKY)
        store_cholesky_factors(&a, scratch);

    if (trsm_has_tied_inputs(data->pattern)) {
        equation product = {
            .alpha = {1, 0}, .left = a, .right = trsm_view(&data->problem, OPERAND_B, scratch), .target = b};
        fill_matrix(data, OPERAND_B, &product.right, right_hand_value);
        for_each_tile(whole(&b), b.batch, store_product, &product);
    } else {
        fill_matrix(data, OPERAND_B, &b, right_hand_value);
    }
}

static equation trsm_equation(const dataset *data, const matrix *answer) {
    if (is_zero(data->problem.alpha))
        return (equation){.gamma = {1, 0}, .target = *answer, .type = answer->type};
    return (equation){.alpha = {1, 0},
                      .left = input(data, OPERAND_A),
                      .right = *answer,
                      .gamma = data->problem.alpha,
                      .target = input(data, OPERAND_B),
                      .is_solve = true,
                      .solution = answer,
                      .type = answer->type};
}

const oracle trsm_oracle = {trsm_reads, trsm_view, trsm_fill, trsm_equation, trsm_has_tied_inputs};
