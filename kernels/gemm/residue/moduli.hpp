// The residue number systems: their moduli, and the tables that take integers into them and out again.
#pragma once

#include <cstdint>

namespace tilemark::residue {

// A complex number has two planes for each modulus: re + r im and re - r im, where r r is -1.
constexpr int REAL_MODULI = 15, COMPLEX_MODULI = 16;
constexpr int MOST_MODULI = COMPLEX_MODULI, MOST_PARTS = 2;

// A residue is at most 2^7, so sums of this many products stay within what `Modulus` can reduce.
constexpr int LONGEST_DEPTH = 1 << 15;

// Scaled operands are below this, so adding it makes them positive.
constexpr int64_t OFFSET = int64_t{1} << 59;

// Long integers are sums of limbs, which are doubles with room to spare for sums of residues times limbs.
constexpr int LIMBS = 3, LIMB_BITS = 40;

struct Modulus {
    static constexpr int SHIFT = 37;
    int32_t value;
    int32_t
        reciprocal; // Times 2^SHIFT. For numbers up to 2^29, a product with it rounds as the quotient does.
};

// A number that is congruent to an integer: the dot product of its bytes with these, plus `start`.
struct PlaceValues {
    uint32_t low_bytes, high_bytes;
    uint32_t start; // Takes OFFSET off again.
};

struct Encoding {
    Modulus moduli[MOST_MODULI];
    PlaceValues places[MOST_MODULI][MOST_PARTS]; // An imaginary part's include the factor r.
};

// By the Chinese remainder theorem, an integer is the sum of its residues times weights, modulo the product
// of the moduli. Limbs go from the most significant.
struct Decoding {
    double weights[MOST_MODULI][MOST_PARTS][LIMBS];
    double product[LIMBS];
    double per_top_limb; // Turns a sum of top limbs into multiples of the product.
};

struct NumberSystem {
    Encoding encoding;
    Decoding decoding;
    double largest_norm; // Two lines of no more than this 2-norm have a dot product that the system holds.
};

const NumberSystem &number_system(bool is_complex);

} // namespace tilemark::residue
