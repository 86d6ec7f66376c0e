// Works out which bits of an operand can be drawn anew.
#include "new_inputs.h"

#include "oracle.h"

// With these digits after the leading one, each binade keeps roughly its distribution.
enum { KEPT_DIGITS = 2 };
// Enough to show in a sum of any length that is likely, and few enough to slip through a sample of the
// inputs.
enum { A_FEW_NUMBERS = 64 };

static uint64_t bits_below(int place) { return (UINT64_C(1) << place) - 1; }

static uint64_t stream_key(uint64_t key, operand which) {
    return key == SEED_INPUTS ? SEED_INPUTS
                              : random_bits(key, is_blas_matrix(which) ? which : -(uint64_t)which);
}

// With D and E diagonal matrices of signs, (D A D) (D X E) = D B E.
static void flip_lines(const dataset *data, operand which, const uint64_t keys[2], redrawing *how) {
    const matrix view = oracles[data->problem.op]->view(&data->problem, which, NULL);
    how->parts = (size_t)view.type->parts;
    how->line_numbers = (size_t)(view.by_rows ? view.columns : view.rows) * how->parts;
    how->matrix_lines = (size_t)(view.by_rows ? view.rows : view.columns);
    for (int i = 0; i < 2; i++) {
        (view.by_rows ? how->signs_across : how->signs_along)[i] = stream_key(keys[i], OPERAND_A);
        (view.by_rows ? how->signs_along : how->signs_across)[i] = stream_key(keys[i], which);
    }
}

redrawing redrawing_for(const dataset *data, operand which, uint64_t old_key, uint64_t key) {
    const matrix stored = stored_matrix(&data->problem, which, NULL);
    const precision *type = stored.type;
    const pattern *kind = &patterns[data->pattern];
    const bool is_scale = which == OPERAND_SCALE_A || which == OPERAND_SCALE_B;
    // Those after the leading one. An integer's lie below the pattern's unit.
    const int digits = is_integer(type) ? ilogb(pattern_unit(data->pattern, type)) : type->stored->digits - 1,
              drawn = digits > KEPT_DIGITS && !kind->is_whole ? digits - KEPT_DIGITS : 0;
    redrawing how = {.number_bytes = type->bytes / (size_t)type->parts,
                     .key = stream_key(key, which),
                     .is_integer = is_integer(type),
                     .draws_once = kind->is_constant && !is_scale};
    how.count = (size_t)matrix_bytes(&stored) / how.number_bytes;
    how.sign_bit = UINT64_C(1) << (8 * how.number_bytes - 1);
    how.exponent_bits = (how.sign_bit - 1) & ~bits_below(how.is_integer ? drawn : digits);
    how.drawn_sign = kind->is_positive || is_scale ? 0 : how.sign_bit;
    how.drawn_digits = bits_below(drawn) & ~bits_below(type->stored->digits - type->factors->digits);
    if (oracles[data->problem.op]->has_tied_inputs(data->pattern))
        flip_lines(data, which, (uint64_t[]){old_key, key}, &how);
    return how;
}

redrawing only_a_few(redrawing all, uint64_t place_key) {
    if (all.line_numbers || all.count <= A_FEW_NUMBERS)
        return all;
    all.first = random_bits(place_key, all.count) % (all.count - A_FEW_NUMBERS + 1);
    all.count = A_FEW_NUMBERS;
    return all;
}
