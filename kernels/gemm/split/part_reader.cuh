// Reads a complex operand straight into registers, as QuadReader reads a real one.
#pragma once

#include "core/quad_reader.cuh"

namespace tilemark::split {

// Each line arrives as two: its real parts, then its imaginary parts.
template <int LINES, int LINE_STEP, int QUADS, int QUAD_STEP>
class PartReader {
public:
    using Value = Complex<float>;
    struct Values {
        Vector<4> at[2 * LINES][QUADS];
    };

    __device__ PartReader(View<const Value> operand, int lines, int depth, int line, int k,
                          bool /*read_once*/)
        : source(&operand(line, k)), line_stride(operand.row_stride), k_stride(operand.column_stride),
          lines_left(lines - line), depth_left(depth - k),
          aligned(operand.transposed().has_aligned_columns()) {}

    __device__ __forceinline__ void read(Values &values, int advance) {
        const bool inside = depth_left >= (QUADS - 1) * QUAD_STEP + 4 && lines_left > (LINES - 1) * LINE_STEP;
        if (inside && aligned)
            read_runs<2>(values, 1, [](const Value *from, int, int) { return load_vector<2>(from); });
        else
            read_runs<1>(values, opaque(k_stride), [&](const Value *from, int line, int k) {
                return Vector<1, Value>{{load_if(k < (line < lines_left ? depth_left : 0), from)}};
            });
        source += advance * k_stride;
        depth_left -= advance;
    }

private:
    template <int RUN, class Load>
    __device__ __forceinline__ void read_runs(Values &values, int64_t k_step, Load load) const {
        const Value *line = source;
        const int64_t line_step = opaque(LINE_STEP * line_stride);
#pragma unroll
        for (int i = 0; i < LINES; i++, line += line_step)
#pragma unroll
            for (int j = 0; j < QUADS; j++) {
                const Value *from = line + j * QUAD_STEP * k_step;
#pragma unroll
                for (int k = 0; k < 4; k += RUN, from += RUN * k_step) {
                    const Vector<RUN, Value> run = load(from, i * LINE_STEP, j * QUAD_STEP + k);
#pragma unroll
                    for (int e = 0; e < RUN; e++) {
                        values.at[2 * i][j][k + e] = run[e].real;
                        values.at[2 * i + 1][j][k + e] = run[e].imag;
                    }
                }
            }
    }

    const Value *source;
    int64_t line_stride, k_stride;
    int lines_left, depth_left;
    bool aligned;
};

template <class T, int LINES, int LINE_STEP, int QUADS, int QUAD_STEP>
using ReaderOf = std::conditional_t<IS_COMPLEX<T>, PartReader<LINES, LINE_STEP, QUADS, QUAD_STEP>,
                                    QuadReader<LINES, LINE_STEP, QUADS, QUAD_STEP>>;

} // namespace tilemark::split
