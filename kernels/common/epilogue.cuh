// How a GEMM's tiles are numbered, and how a thread's results reach C.
#pragma once

#include "common/problem.cuh"

namespace tilemark {

struct TilePosition {
    int row, column;
};

// Tiles are numbered down bands of a few rows, so that those in progress together share operands in L2.
__device__ inline TilePosition tile_position(int index, int tile_rows, int tile_columns) {
    constexpr int BAND = 12;
    const int first_row = index / tile_columns / BAND * BAND, height = least(BAND, tile_rows - first_row);
    const int in_band = index - first_row * tile_columns;
    return {first_row + in_band % height, in_band / height};
}

// The results that one thread holds: runs of four rows, ROW_STEP apart, in columns that come in runs of RUN,
// COLUMN_STEP apart. Every offset is a constant, so a column needs one address and the rest are immediates.
template <int ROWS_, int ROW_STEP, int COLUMNS_, int RUN, int COLUMN_STEP>
struct Patch {
    static constexpr int ROWS = ROWS_, COLUMNS = COLUMNS_;
    float at[ROWS][COLUMNS];

    static __device__ constexpr int row(int i) { return i / 4 * ROW_STEP + i % 4; }
    static __device__ constexpr int column(int j) { return j / RUN * COLUMN_STEP + j % RUN; }

    template <class Visit>
    __device__ __forceinline__ void for_each(Visit visit) {
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                visit(at[i][j], i, j);
    }

    // The lanes of a warp interleave their patches: ROW_STEP / 4 of them down the rows, by ACROSS.
    static constexpr int ACROSS = 32 / (ROW_STEP / 4), WARP_ROWS = ROWS / 4 * ROW_STEP;
    struct alignas(16) Turntable {
        float at[ACROSS][32 + 4];
    };

    // A warp blends its patches into the top left of a column-major C, as far as C reaches.
    __device__ __forceinline__ void store(const Gemm<float> &gemm, int down, int across,
                                          Turntable &turntable) {
        if (gemm.c.has_aligned_columns() && (gemm.m % 4 == 0 || gemm.m >= WARP_ROWS))
            blend<4>(gemm.from(4 * down, RUN * across, 0), [](int, int) { return true; });
        else
            blend_turned(gemm, down, across, turntable);
    }

    // One thread blends its patch into the top left of a C with any strides.
    __device__ __forceinline__ void store_strided(const Gemm<float> &gemm) {
        blend<1, true>(gemm, [](int, int) { return true; });
    }

    // The same, WIDTH rows at a time, for the results that are wanted(i, j). Each batch of columns is loaded
    // before any of it is stored, so that the latencies overlap.
    template <int WIDTH, bool STRIDED = false, class Wanted>
    __device__ __forceinline__ void blend(const Gemm<float> &gemm, Wanted wanted) {
        for_each([&](float &value, int, int) { value *= gemm.alpha; });
#pragma unroll
        for (int first = 0; first < COLUMNS; first += BATCH) {
            if (gemm.beta != 0)
                for_each_place<WIDTH, STRIDED>(
                    gemm, first, wanted, [&](const float *place, bool present, int i, int j) {
                        const Floats<WIDTH> old = present ? load_floats<WIDTH>(place) : Floats<WIDTH>{};
#pragma unroll
                        for (int e = 0; e < WIDTH; e++)
                            at[i + e][j] = fmaf(gemm.beta, old[e], at[i + e][j]);
                    });
            for_each_place<WIDTH, STRIDED>(gemm, first, wanted,
                                           [&](float *place, bool present, int i, int j) {
                                               Floats<WIDTH> values;
#pragma unroll
                                               for (int e = 0; e < WIDTH; e++)
                                                   values[e] = at[i + e][j];
                                               if (present)
                                                   store_floats(place, values);
                                           });
        }
    }

private:
    static constexpr int BATCH = COLUMNS > 4 ? least(32 / ROWS, COLUMNS)
                                             : COLUMNS; // What the registers allow.
    static_assert(COLUMNS % BATCH == 0);

    template <int WIDTH, bool STRIDED, class Wanted, class Visit>
    static __device__ __forceinline__ void for_each_place(const Gemm<float> &gemm, int first, Wanted wanted,
                                                          Visit visit) {
#pragma unroll
        for (int j = first; j < first + BATCH; j++) {
            float *top = gemm.c.data + column(j) * gemm.c.column_stride;
            const int rows = column(j) < gemm.n ? gemm.m : 0;
#pragma unroll
            for (int i = 0; i < ROWS; i += WIDTH)
                visit(top + row(i) * (STRIDED ? gemm.c.row_stride : 1), row(i) < rows && wanted(i, j), i, j);
        }
    }

    // Where vectors cannot be used, a lane's four rows would make four scattered stores. So the warp trades
    // results through shared memory until each lane has one row of every 32, and stores whole lines.
    __device__ __forceinline__ void blend_turned(const Gemm<float> &gemm, int down, int across,
                                                 Turntable &turntable) {
        constexpr int LINES = ceil_div(WARP_ROWS, 32), ROWS_PER_LINE = 4 * 32 / ROW_STEP;
        // Scaling on the way in spares the sums from lying in vector order, which slows a main loop by 5%.
        const float alpha = gemm.alpha;
        const int lane = static_cast<int>(threadIdx.x % 32), rows = least(gemm.m, WARP_ROWS) - lane;
#pragma unroll
        for (int j = 0; j < COLUMNS; j++) {
            float turned[ACROSS][LINES];
#pragma unroll
            for (int line = 0; line < LINES; line++) {
                __syncwarp();
#pragma unroll
                for (int i = line * ROWS_PER_LINE; i < least((line + 1) * ROWS_PER_LINE, ROWS); i += 4)
                    store_floats<4>(&turntable.at[across][row(i) % 32 + 4 * down],
                                    {{alpha * at[i][j], alpha * at[i + 1][j], alpha * at[i + 2][j],
                                      alpha * at[i + 3][j]}});
                __syncwarp();
#pragma unroll
                for (int other = 0; other < ACROSS; other++)
                    turned[other][line] = turntable.at[other][lane];
            }
            const auto for_each_turned = [&](auto visit) {
                float *top = gemm.c.data + column(j) * gemm.c.column_stride + lane;
#pragma unroll
                for (int other = 0; other < ACROSS; other++, top += RUN * gemm.c.column_stride)
#pragma unroll
                    for (int line = 0; line < LINES; line++)
                        visit(turned[other][line], top + 32 * line,
                              32 * line < (column(j) + RUN * other < gemm.n ? rows : 0));
            };
            if (gemm.beta != 0)
                for_each_turned([&](float &value, const float *place, bool present) {
                    value = fmaf(gemm.beta, present ? *place : 0, value);
                });
            for_each_turned([&](const float &value, float *place, bool present) {
                if (present)
                    *place = value;
            });
        }
    }
};

} // namespace tilemark
