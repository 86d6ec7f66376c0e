// Works out the tables of each residue number system from its moduli.
#include "gemm/residue/moduli.hpp"

#include <cmath>
#include <vector>

namespace tilemark::residue {
namespace {

__extension__ using Long = unsigned __int128;

// The first of 0..p-1 that passes the test.
template <class Test>
int first_below(int p, Test test) {
    int found = 0;
    while (found < p && !test(found))
        found++;
    return found;
}

PlaceValues place_values(int p, int factor) {
    uint64_t bytes = 0;
    for (int shift = 0, value = factor; shift < 64; shift += 8, value = value * 256 % p)
        bytes |= static_cast<uint64_t>(value) << shift;
    return {static_cast<uint32_t>(bytes), static_cast<uint32_t>(bytes >> 32),
            static_cast<uint32_t>(p - OFFSET % p * factor % p)};
}

void set_limbs(double (&limbs)[LIMBS], Long number) {
    for (int i = LIMBS - 1; i >= 0; i--, number >>= LIMB_BITS)
        limbs[i] = static_cast<double>(number % (Long{1} << LIMB_BITS));
}

NumberSystem system_of(const std::vector<int> &moduli, bool is_complex) {
    Long product = 1;
    for (const int p : moduli)
        product *= p;
    NumberSystem made{};
    for (size_t i = 0; i < moduli.size(); i++) {
        const int p = moduli[i];
        made.encoding.moduli[i] = {p, static_cast<int32_t>(std::lround(std::ldexp(1, Modulus::SHIFT) / p))};

        // The planes' sum is 2 re, and their difference 2 r im. The weights divide those factors out.
        const auto add_part = [&](int part, int factor) {
            const Long others = product / p;
            const int divisor = static_cast<int>(others % p) * factor * (is_complex ? 2 : 1);
            made.encoding.places[i][part] = place_values(p, factor);
            set_limbs(made.decoding.weights[i][part],
                      others * first_below(p, [&](int inverse) { return inverse * divisor % p == 1; }));
        };
        add_part(0, 1);
        if (is_complex)
            add_part(1, first_below(p, [&](int root) { return root * root % p == p - 1; }));
    }
    set_limbs(made.decoding.product, product);
    made.decoding.per_top_limb = std::ldexp(1, (LIMBS - 1) * LIMB_BITS) / static_cast<double>(product);

    // The margin covers the rounding of the lines and of their norms, and the limbs that the estimate of a
    // quotient leaves out.
    constexpr double MARGIN = 0x1p-16;
    made.largest_norm = std::sqrt(static_cast<double>(product) / 2) * (1 - MARGIN);
    return made;
}

} // namespace

// Each list is the largest coprime numbers that will do, and multiplies to about 2^117.7.
const NumberSystem &number_system(bool is_complex) {
    static const NumberSystem real =
        system_of({256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197}, false);
    static const NumberSystem complex =
        system_of({241, 233, 229, 221, 205, 197, 193, 181, 173, 157, 149, 137, 113, 109, 101, 97}, true);
    return is_complex ? complex : real;
}

} // namespace tilemark::residue
