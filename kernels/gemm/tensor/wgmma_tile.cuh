// The tile of `tensor`'s Hopper kernel, and how a warpgroup's sums leave by TMA.
#pragma once

#include "core/epilogue.cuh"
#include "tma.cuh"

namespace tilemark::tensor {

constexpr int STRIP_LINES = 64;

// Values in one column of a box, and so in one step along k.
template <class T>
constexpr int DEPTH = SWIZZLE_BYTES / sizeof(T);

// 64 lines of an operand for one step, or 64 rows of DEPTH columns of C.
struct alignas(1024) Strip {
    unsigned char bytes[STRIP_LINES * SWIZZLE_BYTES];

    // For square boxes whose columns run across the lines.
    template <class T>
    __device__ __forceinline__ T &at(int line, int column) {
        const int byte = line % DEPTH<T> * static_cast<int>(sizeof(T));
        return *reinterpret_cast<T *>(
            &bytes[(line / DEPTH<T> * DEPTH<T> + column) * SWIZZLE_BYTES + (byte ^ column % 8 * 16)]);
    }
};

// A thread's share of its warpgroup's 64 rows of the tile: two rows, in pairs of columns 8 apart.
struct Accumulators {
    static constexpr int COUNT = 128;
    float at[COUNT];
    int first_row, row_step;

    // Where A passes through registers, rows are dealt so that a thread reads its two as one vector and a
    // warp meets no bank twice.
    __device__ explicit Accumulators(bool dealt) : at{}, row_step(dealt ? 1 : 8) {
        const int warp = static_cast<int>(threadIdx.x % WARPGROUP / 32), g = lane() / 4;
        first_row = dealt ? warp / 2 * 32 + (g & 2) * 8 + warp % 2 * 8 + (g & 4) + g % 2 * 2 : 16 * warp + g;
    }
    static __device__ int lane() { return static_cast<int>(threadIdx.x % 32); }
    static __device__ int first_column() { return lane() % 4 * 2; }

    // The place of at[i], from the thread's first row and column.
    __device__ int row(int i) const { return i / 2 % 2 * row_step; }
    static __device__ constexpr int column(int i) { return i / 4 * 8 + i % 2; }
};

// For an aligned C that is only written. The sums leave through two strips in turn, and TMA
// finishes the last two while the next tile is multiplied.
template <class T>
__device__ __forceinline__ void store_by_tma(const Accumulators &sums, Epilogue<float> epilogue,
                                             const TensorMap<T> &c, TmaCoordinates corner,
                                             Strip (&outgoing)[2]) {
    constexpr int PER_STRIP = DEPTH<T> / 2;
    const bool copies = threadIdx.x % WARPGROUP == 0;
#pragma unroll
    for (int part = 0; part < Accumulators::COUNT / PER_STRIP; part++) {
        Strip &strip = outgoing[part % 2];
        if (copies)
            wait_for_tma_stores<1>();
        sync_warpgroup();
#pragma unroll
        for (int i = 0; i < PER_STRIP; i++) {
            T *first = &strip.at<T>(sums.first_row + sums.row(i), Accumulators::first_column() + i % 2);
            first[Accumulators::column(i / 4 * 4) * DEPTH<T>] =
                narrow<T>(epilogue.scaled(sums.at[part * PER_STRIP + i]));
        }
        fence_async_proxy();
        sync_warpgroup();
        if (copies) {
#pragma unroll
            for (int row = 0; row < STRIP_LINES; row += DEPTH<T>)
                c.store_async({corner.row + row, corner.column + part * DEPTH<T>, corner.entry},
                              &strip.at<T>(row, 0));
            commit_tma_stores();
        }
    }
}

} // namespace tilemark::tensor
