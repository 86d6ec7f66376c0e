// One step of an FP32 product as three TF32 products by wgmma, with one operand's pieces in registers.
#pragma once

#include "core/tf32.cuh"
#include "hopper.cuh"

namespace tilemark {

constexpr int PIECES_DEPTH = 32;

// The other operand's pieces, in shared memory. Chunks 2i and 2i + 1 meet the i-th pieces in registers.
template <int LINES>
struct PieceTile {
    Vector<4> high[PIECES_DEPTH / 4][LINES], low[PIECES_DEPTH / 4][LINES];
};

// By a warpgroup. The small cross terms go first, while the sum is still small enough to keep their bits.
template <int LINES>
__device__ __forceinline__ void start_three_products(const Pieces<4> (&own)[PIECES_DEPTH / 8],
                                                     const PieceTile<LINES> &tile, float (&part)[LINES / 2]) {
    constexpr int CHUNK_BYTES = sizeof tile.high[0], LOW = sizeof tile.high;
    const SharedOperand other(&tile, CHUNK_BYTES);
    pin_registers(part);
    wgmma_fence();
#pragma unroll
    for (int i = 0; i < PIECES_DEPTH / 8; i++) {
        wgmma_tf32<LINES>(part, own[i].low, other + 2 * i * CHUNK_BYTES, i != 0);
        wgmma_tf32<LINES>(part, own[i].high, other + (LOW + 2 * i * CHUNK_BYTES), true);
    }
#pragma unroll
    for (int i = 0; i < PIECES_DEPTH / 8; i++)
        wgmma_tf32<LINES>(part, own[i].high, other + 2 * i * CHUNK_BYTES, true);
    wgmma_commit();
}

} // namespace tilemark
