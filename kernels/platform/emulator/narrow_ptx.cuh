// Models of the instructions in cuda/narrow_ptx.cuh, which documents them.
#pragma once

#include "ptx.cuh"

namespace tilemark {

template <class T>
void store_if(bool present, T *to, T value) {
    if (present)
        *to = value;
}

template <class T, class Sum>
void mma_narrow(Sum *d, uint32_t upper, uint32_t lower, uint32_t b) {
    constexpr int PER_WORD = 4 / sizeof(T);
    using Fragments = T[3][PER_WORD];
    if constexpr (std::is_same_v<T, BFloat> || std::is_same_v<T, Tf32>)
        emulator::require_sm_80();
    const uint32_t own[] = {upper, lower, b};
    const emulator::Offer *lanes = emulator::exchange(own);
    const int g = emulator::lane() / 4, t = emulator::lane() % 4;
    for (int i = 0; i < 4; i++) {
        double sum = d[i];
        for (int word = 0; word < 4; word++) {
            const auto &rows = reinterpret_cast<const Fragments &>(lanes[4 * g + word]);
            const auto &column = reinterpret_cast<const Fragments &>(lanes[4 * (2 * t + i % 2) + word]);
            for (int k = 0; k < PER_WORD; k++)
                sum += double{emulator::factor_of(rows[i / 2][k])} * emulator::factor_of(column[2][k]);
        }
        emulator::keep(d[i], sum);
    }
}

} // namespace tilemark
