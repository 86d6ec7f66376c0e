// Reads an operand of any strides and alignment straight into registers, four values at a time.
#pragma once

#include "core/problem.cuh"
#include "ptx.cuh"

namespace tilemark {

// Each read gives a thread QUADS runs of four values along k, QUAD_STEP apart, in each of LINES lines,
// LINE_STEP apart. What lies outside the operand arrives as zero.
template <int LINES, int LINE_STEP, int QUADS, int QUAD_STEP>
class QuadReader {
public:
    struct Values {
        Vector<4> at[LINES][QUADS];
    };

    // The view is indexed by (line, k). The thread starts at that line and that k, a multiple of four.
    __device__ QuadReader(View<const float> operand, int lines, int depth, int line, int k, bool read_once)
        : source(&operand(line, k)), line_stride(operand.row_stride), k_stride(operand.column_stride),
          lines_left(lines - line), depth_left(depth - k),
          aligned(operand.transposed().has_aligned_columns()), policy(read_once) {}

    // Reads, then moves on along k.
    __device__ __forceinline__ void read(Values &values, int advance) {
        const bool inside = depth_left >= (QUADS - 1) * QUAD_STEP + 4 && lines_left > (LINES - 1) * LINE_STEP;
        if (inside && aligned)
            for_each_quad([&](int i, int j, const float *line) {
                values.at[i][j] = load_four(line + j * QUAD_STEP, policy);
            });
        else if (inside)
            read_singly(values, [](int, int) { return true; });
        else
            read_singly(values, [&](int line, int k) { return k < (line < lines_left ? depth_left : 0); });
        source += advance * k_stride;
        depth_left -= advance;
    }

private:
    template <class Visit>
    __device__ __forceinline__ void for_each_quad(Visit visit) const {
        const float *line = source;
        const int64_t line_step = opaque(LINE_STEP * line_stride);
#pragma unroll
        for (int i = 0; i < LINES; i++, line += line_step)
#pragma unroll
            for (int j = 0; j < QUADS; j++)
                visit(i, j, line);
    }

    template <class Present>
    __device__ __forceinline__ void read_singly(Values &values, Present present) const {
        const int64_t k_step = opaque(k_stride);
        for_each_quad([&](int i, int j, const float *line) {
            const float *from = line + j * QUAD_STEP * k_step;
#pragma unroll
            for (int k = j * QUAD_STEP; k < j * QUAD_STEP + 4; k++, from += k_step)
                values.at[i][j][k % 4] = load_if(present(i * LINE_STEP, k), from, policy);
        });
    }

    const float *source;
    int64_t line_stride, k_stride;
    int lines_left, depth_left;
    bool aligned;
    CachePolicy policy;
};

} // namespace tilemark
