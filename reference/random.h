// Counter-based random numbers: each is a function of a key and an index, so any thread can draw any of them.
#pragma once

#include "portable.h"

#include <stdint.h>

// Output number `index` of the SplitMix64 generator that starts at `key`. It also serves to derive keys.
PORTABLE uint64_t random_bits(uint64_t key, uint64_t index) {
    uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// In [0, 1), from the top 53 bits. The low 11 stay free for another choice.
PORTABLE double random_fraction(uint64_t bits) { return (double)(int64_t)(bits >> 11) * 0x1p-53; }

PORTABLE double random_sign(uint64_t bits) { return bits & 1 ? -1 : 1; }
