// TileStream's work without its branches, so that the compiler can slip the copies between a main loop's
// products. The price is that each copy moves one value, which is cheap only for values of 8 bytes or more.
#pragma once

#include "core/tile_stream.cuh"

namespace tilemark {

template <class T, int LINES, int DEPTH, int THREADS>
class SteadyStream {
public:
    // The view is indexed by (line, k). Neighbouring threads read neighbouring addresses.
    __device__ SteadyStream(View<const T> operand, int lines, int depth, int thread)
        : along_k(operand.column_stride == 1) {
        const int line = along_k ? thread / RUN % LINE_STEP : thread % LINES;
        const int k = along_k ? thread % RUN + thread / (RUN * LINE_STEP) * RUN : thread / LINES;
        source = &operand(line, k);
        copy_stride = along_k ? LINE_STEP * operand.row_stride : K_STEP * operand.column_stride;
        tile_stride = DEPTH * operand.column_stride - COPIES * copy_stride;
        place = k * PITCH + line;
        place_step = along_k ? LINE_STEP : K_STEP * PITCH;
        within_lines = line >= lines ? 0 : along_k ? ceil_div(lines - line, LINE_STEP) : COPIES;
        depth_left = depth - k;
    }

    __device__ __forceinline__ void copy_next(OperandTile<T, LINES, DEPTH> &tile) {
        const int within_depth = along_k ? COPIES : (least(depth_left, DEPTH) + K_STEP - 1) / K_STEP;
        const int present = depth_left > 0 ? least(within_lines, within_depth) : 0;
#pragma unroll
        for (int copy = 0; copy < COPIES; copy++, source += copy_stride)
            copy_one_async(&tile.at[0][0] + place + copy * place_step, source, copy < present);
        source += tile_stride;
        depth_left -= DEPTH;
    }

private:
    static constexpr int COPIES = LINES * DEPTH / THREADS, PITCH = LINES + PER_VECTOR<T>;
    static constexpr int RUN = 8; // Threads that share a line when walking along k.
    static constexpr int LINE_STEP = THREADS / DEPTH, K_STEP = THREADS / LINES; // From one copy to the next.
    static_assert(THREADS % LINES == 0 && THREADS % DEPTH == 0 && DEPTH % RUN == 0 &&
                  LINES * DEPTH % THREADS == 0);

    bool along_k;
    const T *source;
    int64_t copy_stride, tile_stride;
    int place, place_step, depth_left;
    int within_lines; // How many of the thread's copies lie in a line that the operand has.
};

} // namespace tilemark
