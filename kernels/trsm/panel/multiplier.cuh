// The multipliers of `chain.tensor`. A warpgroup takes a band of two links, and sums the products of the
// triangle's rows with each solution above them as that appears. The rows go straight to registers.
#pragma once

#include "trsm/panel/shared.cuh"

namespace tilemark::panel {

// A thread's values of the triangle in one step: 8 of k in each of two neighbouring rows. They are loaded in
// vectors of DOWN rows, or of ALONG values of k.
template <int DOWN, int ALONG>
class BandReader {
public:
    static constexpr int RUN = DOWN * ALONG;
    using Values = Vector<RUN>[2 / DOWN][8 / ALONG];

    // Whether every vector is aligned, and has both its rows or neither.
    static bool reads(const Trsm<float> &trsm) {
        const View<const float> a = ALONG > 1 ? trsm.a.transposed() : trsm.a;
        const float *first = a.data - (a.row_stride < 0 ? RUN - 1 : 0);
        return a.column_major() && trsm.order % DOWN == 0 && (a.column_stride | a.entry_stride) % RUN == 0 &&
               reinterpret_cast<uintptr_t>(first) % sizeof(Vector<RUN>) == 0;
    }

    // Rows past the triangle repeat its last, and their sums are never used.
    __device__ BandReader(const Trsm<float> &trsm, int row, int t)
        : backwards(RUN > 1 && (ALONG > 1 ? trsm.a.column_stride : trsm.a.row_stride) < 0),
          source(&trsm.a(least(row, trsm.order - DOWN), k_of(0, t)) - (backwards ? RUN - 1 : 0)),
          row_stride(row + 1 < trsm.order ? trsm.a.row_stride : 0), k_stride(trsm.a.column_stride) {}

    __device__ __forceinline__ void read(Values &values, int step) const {
        const float *from = source + step * ROWS * k_stride;
#pragma unroll
        for (int row = 0; row < 2; row += DOWN)
#pragma unroll
            for (int chunk = 0; chunk < 8; chunk += ALONG)
                values[row / DOWN][chunk / ALONG] =
                    load_vector<RUN>(from + row * row_stride + k_of(chunk, 0) * k_stride);
    }

    __device__ __forceinline__ void split(const Values &values, Pieces<4> (&pieces)[ROWS / 8]) const {
#pragma unroll
        for (int chunk = 0; chunk < 8; chunk++)
#pragma unroll
            for (int row = 0; row < 2; row++) {
                const Vector<RUN> &run = values[row / DOWN][chunk / ALONG];
                const int place = row % DOWN + chunk % ALONG;
                pieces[chunk / 2].set(chunk % 2 * 2 + row, backwards ? run[RUN - 1 - place] : run[place]);
            }
#pragma unroll
        for (Pieces<4> &some : pieces) {
            pin_registers(some.high);
            pin_registers(some.low);
        }
    }

private:
    bool backwards;
    const float *source;
    int64_t row_stride, k_stride;
};

// By a warp, for its 16 rows of a link.
template <int WIDTH>
__device__ __forceinline__ void hand_over(const float (&sums)[WIDTH / 2], int link, int row,
                                          Shared<WIDTH> &shared) {
    const int lane = static_cast<int>(threadIdx.x % 32);
#pragma unroll
    for (int i = 0; i < WIDTH / 4; i++) {
        const int at = i / 2 * 4 + i % 2;
        store_vector<2>(&shared.links[link].sums[i / 2 * 8 + lane % 4 * 2 + i % 2][row],
                        {{sums[at], sums[at + 2]}});
    }
    shared.barriers[link].summed.arrive();
}

// By a warpgroup, for the band that starts with that link. The upper link's warps must join in the last step
// too, and do so with whatever their registers hold. Tensor cores truncate as they add, so their sums span
// one step.
template <class Reader, int WIDTH>
__device__ __forceinline__ void multiply_band(const Trsm<float> &trsm, Shared<WIDTH> &shared, int upper,
                                              int warp) {
    const int lane = static_cast<int>(threadIdx.x % 32), links = ceil_div(trsm.order, ROWS);
    const int link = upper + warp / 2, row = warp % 2 * 16 + lane / 4 * 2,
              own_steps = link < links ? link : 0;
    const Reader reader(trsm, link * ROWS + row, lane % 4);
    const auto read = [&](typename Reader::Values &values, int step) {
        if (step < own_steps)
            reader.read(values, step);
    };
    typename Reader::Values ahead[2] = {};
    read(ahead[0], 0);
    read(ahead[1], 1);

    float sums[WIDTH / 2] = {}, part[WIDTH / 2] = {};
    const int steps = least(upper + 1, links - 1);
#pragma unroll 1
    for (int first = 0; first < steps; first += 2)
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const int step = first + i;
            if (step == steps)
                return;
            Pieces<4> pieces[ROWS / 8];
            reader.split(ahead[i], pieces);
            read(ahead[i], step + 2);
            shared.barriers[step].solved.wait(0);
            start_three_products(pieces, shared.links[step].solution, part);
            wgmma_wait<0>();
            pin_registers(part);
#pragma unroll
            for (int j = 0; j < WIDTH / 2; j++)
                sums[j] = fmaf(part[j], UNLIFT_PRODUCT, sums[j]);
            if (step + 1 == own_steps)
                hand_over(sums, link, row, shared);
        }
}

// The bands are dealt to the multipliers in turn. `warp` counts from the first multiplier's first.
template <class Reader, int WIDTH>
__device__ __forceinline__ void multiply_bands(const Trsm<float> &trsm, Shared<WIDTH> &shared, int warp) {
#pragma unroll 1
    for (int upper = warp / 4 * 2; upper * ROWS < trsm.order; upper += 2 * MULTIPLIERS)
        multiply_band<Reader>(trsm, shared, upper, warp % 4);
}

} // namespace tilemark::panel
