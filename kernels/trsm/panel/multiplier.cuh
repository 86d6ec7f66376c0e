// The multipliers of `chain.tensor`. A warpgroup takes a link, and sums the products of its rows of the
// triangle with each solution above it, as that appears. The rows go straight to registers.
//
// The links below wait for the last of these steps, so a step has as few instructions as it can. A row's two
// pieces are two of the instruction's rows, and a right-hand side's are two of its columns, so one product
// gives all their combinations.
#pragma once

#include "trsm/panel/shared.cuh"

namespace tilemark::panel {

// A thread's values of the triangle: in each step, two runs of four along k in one row. They are loaded in
// vectors of that width.
template <int WIDTH>
class RowReader {
public:
    using Values = Vector<WIDTH>[8 / WIDTH];

    // Rows past the triangle repeat its last, and their sums are never used.
    __device__ RowReader(const Trsm<float> &trsm, int row, int t)
        : backwards(WIDTH > 1 && trsm.a.column_stride < 0),
          source(&trsm.a(least(row, trsm.order - 1), k_of(0, t)) - (backwards ? WIDTH - 1 : 0)),
          stride(trsm.a.column_stride) {}

    __device__ __forceinline__ void read_next(Values &values) {
#pragma unroll
        for (int chunk = 0; chunk < 8; chunk += WIDTH) {
            values[chunk / WIDTH] = load_vector<WIDTH>(source);
            source += (k_of(chunk + WIDTH, 0) - k_of(chunk, 0)) * stride;
        }
    }

    __device__ __forceinline__ void split(const Values &values, float (&fragments)[ROWS / 8][4]) const {
#pragma unroll
        for (int chunk = 0; chunk < 8; chunk++) {
            const Vector<WIDTH> &run = values[chunk / WIDTH];
            Pieces<1> pieces;
            pieces.set(0, backwards ? run[WIDTH - 1 - chunk % WIDTH] : run[chunk % WIDTH]);
            fragments[chunk / 2][chunk % 2 * 2] = pieces.high[0];
            fragments[chunk / 2][chunk % 2 * 2 + 1] = pieces.low[0];
        }
#pragma unroll
        for (auto &fragment : fragments)
            pin_registers(fragment);
    }

private:
    bool backwards;
    const float *source;
    int64_t stride;
};

// Whether the triangle's rows can be read in aligned vectors of four.
inline bool has_vector_rows(const Trsm<float> &trsm) {
    View<const float> rows = trsm.a.transposed();
    if (rows.row_stride == -1) {
        rows.data -= 3;
        rows.row_stride = 1;
    }
    return rows.has_aligned_columns();
}

// Tensor cores truncate as they add, so their sums span one step.
template <int WIDTH>
__device__ __forceinline__ void add_step(const float (&fragments)[ROWS / 8][4],
                                         const Solution<WIDTH> &solution, float (&part)[WIDTH],
                                         float (&sums)[WIDTH / 4]) {
    constexpr int CHUNK_BYTES = sizeof solution[0];
    const SharedOperand pieces(solution, CHUNK_BYTES);
    pin_registers(part);
    wgmma_fence();
#pragma unroll
    for (int i = 0; i < ROWS / 8; i++)
        wgmma_tf32<2 * WIDTH>(part, fragments[i], pieces + 2 * i * CHUNK_BYTES, i != 0);
    wgmma_commit();
    wgmma_wait<0>();
    pin_registers(part);
#pragma unroll
    for (int i = 0; i < WIDTH / 4; i++) {
        const int leading = i / 2 * 4 + i % 2;
        sums[i] =
            fmaf(part[leading] + (part[leading + 2] + part[leading + WIDTH / 2]), UNLIFT_PRODUCT, sums[i]);
    }
}

// By a warpgroup, for any link but the first.
template <class Reader, int WIDTH>
__device__ __forceinline__ void multiply_link(const Trsm<float> &trsm, Shared<WIDTH> &shared, int link) {
    const int row = static_cast<int>(threadIdx.x % WARPGROUP / 4), t = static_cast<int>(threadIdx.x % 4);
    Reader reader(trsm, link * ROWS + row, t);
    typename Reader::Values ahead;
    reader.read_next(ahead);

    float sums[WIDTH / 4] = {}, part[WIDTH] = {};
#pragma unroll 1
    for (int step = 0; step < link; step++) {
        float fragments[ROWS / 8][4];
        reader.split(ahead, fragments);
        if (step + 1 < link)
            reader.read_next(ahead);
        // The link that is next has the tensor cores to itself.
        (step + 1 < link ? shared.barriers[step + 1].summed : shared.barriers[step].solved).wait(0);
        add_step(fragments, shared.links[step].solution, part, sums);
    }
#pragma unroll
    for (int i = 0; i < WIDTH / 4; i++)
        shared.links[link].sums[i / 2 * 8 + 2 * t + i % 2][row] = sums[i];
    shared.barriers[link].summed.arrive();
}

// The links are dealt to the multipliers in turn.
template <class Reader, int WIDTH>
__device__ __forceinline__ void multiply_links(const Trsm<float> &trsm, Shared<WIDTH> &shared,
                                               int multiplier) {
#pragma unroll 1
    for (int link = 1 + multiplier; link * ROWS < trsm.order; link += MULTIPLIERS)
        multiply_link<Reader>(trsm, shared, link);
}

} // namespace tilemark::panel
