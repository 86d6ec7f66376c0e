// Models of the instructions in cuda/narrow_ptx.cuh, which documents them.
#pragma once

#include "ptx.cuh"

namespace tilemark {

template <class T>
void store_if(bool present, T *to, T value) {
    if (present)
        *to = value;
}

template <class T>
void mma_narrow(float *d, uint32_t upper, uint32_t lower, uint32_t b) {
    constexpr int PER_WORD = 4 / sizeof(T);
    using Widened = float[3][PER_WORD];
    const uint32_t words[] = {upper, lower, b};
    Widened own;
    for (int i = 0; i < 3 * PER_WORD; i++)
        own[i / PER_WORD][i % PER_WORD] = emulator::factor_of(reinterpret_cast<const T *>(words)[i]);
    const emulator::Offer *lanes = emulator::exchange(own);
    const int g = emulator::lane() / 4, t = emulator::lane() % 4;
    for (int i = 0; i < 4; i++) {
        double sum = d[i];
        for (int word = 0; word < 4; word++) {
            const auto &rows = reinterpret_cast<const Widened &>(lanes[4 * g + word]);
            const auto &column = reinterpret_cast<const Widened &>(lanes[4 * (2 * t + i % 2) + word]);
            for (int k = 0; k < PER_WORD; k++)
                sum += double{rows[i / 2][k]} * column[2][k];
        }
        d[i] = emulator::truncated(sum);
    }
}

} // namespace tilemark
