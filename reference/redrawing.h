// New inputs for a call, made in place from those of the last, on whichever device holds them.
//
// A number keeps its exponent and its leading digits, and so the data keep their pattern. Its sign and its
// other digits are drawn anew, so that no earlier answer says anything of the next. The outcome depends only
// on the seed's data and the key, whatever keys came between.
#pragma once

#include "random.h"

#include <stdbool.h>
#include <stddef.h>

// The key of the seed's own data.
enum { SEED_INPUTS = 0 };

// Of one operand without its padding, as an array of real numbers.
typedef struct redrawing {
    size_t number_bytes;
    size_t first, count; // The numbers to change.
    uint64_t key;
    uint64_t sign_bit, exponent_bits;
    uint64_t drawn_sign, drawn_digits; // The bits to draw. Only a normal number has digits to spare.
    bool is_integer; // The bits are those of its magnitude, and the sign is applied by negation.
    bool draws_once; // Every number gets the same bits.

    // Tied inputs can change only the signs of whole rows and columns. Then `line_numbers` is not zero, and
    // each pair has the key of the signs to take off, and that of those to put on.
    size_t parts, line_numbers, matrix_lines;
    uint64_t signs_along[2], signs_across[2];
} redrawing;

PORTABLE uint64_t changes_sign(const uint64_t keys[2], size_t place) {
    return ((keys[0] ? random_bits(keys[0], place) : 0) ^ random_bits(keys[1], place)) & 1;
}

// The least number is its own negative, and stays as it is.
PORTABLE uint64_t redrawn_integer(const redrawing *how, uint64_t bits, uint64_t random) {
    const uint64_t size = bits & how->sign_bit ? -bits : bits;
    const uint64_t drawn = size & how->exponent_bits ? how->drawn_digits : 0;
    const uint64_t sign = how->drawn_sign ? random : bits, value = (size & ~drawn) | (random & drawn);
    return (sign & how->sign_bit ? -value : value) & (2 * how->sign_bit - 1);
}

// The new bits of the number at that index.
PORTABLE uint64_t redrawn(const redrawing *how, size_t index, uint64_t bits) {
    if (how->line_numbers) {
        const uint64_t changes =
            changes_sign(how->signs_along, index % how->line_numbers / how->parts) ^
            changes_sign(how->signs_across, index / how->line_numbers % how->matrix_lines);
        return changes ? bits ^ how->sign_bit : bits;
    }
    const uint64_t random = random_bits(how->key, how->draws_once ? 0 : index),
                   exponent = bits & how->exponent_bits;
    if (how->is_integer)
        return redrawn_integer(how, bits, random);
    const bool is_normal = exponent != 0 && exponent != how->exponent_bits;
    const uint64_t drawn = how->drawn_sign | (is_normal ? how->drawn_digits : 0);
    return (bits & ~drawn) | (random & drawn);
}
