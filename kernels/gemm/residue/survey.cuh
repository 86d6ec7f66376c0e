// The first pass over an operand, which finds each line's scale and each group's roughness.
#pragma once

#include "gemm/residue/reader.cuh"

namespace tilemark::residue {

constexpr int STRETCH_STEPS = 8; // What one block sums.

inline __host__ __device__ int stretches_in(int depth) { return ceil_div(depth, STRETCH_STEPS * STEP); }

// Sums over a line's magnitudes, to the powers 1/2, 1 and 2.
struct Moments {
    double roots, magnitudes, squares;

    __device__ void operator+=(const Moments &more) {
        roots += more.roots;
        magnitudes += more.magnitudes;
        squares += more.squares;
    }
};

// A complex magnitude that would underflow is too small to matter, but must not pass for zero.
__device__ __forceinline__ double magnitude_of(double value) { return fabs(value); }
__device__ __forceinline__ double magnitude_of(Complex<double> value) {
    return greatest(sqrt(value.real * value.real + value.imag * value.imag),
                    greatest(fabs(value.real), fabs(value.imag)));
}

template <class T>
__global__ void __launch_bounds__(READER_THREADS) residue_moments(Lines<T> lines, Moments *by_stretch) {
    const ReaderBlock block(stretches_in(lines.depth));
    const LineReader<T> reader(lines, block.first_line);
    follow_earlier_work();

    Moments own{};
    const int end = least((block.stretch + 1) * STRETCH_STEPS, ceil_div(lines.depth, STEP));
#pragma unroll 1
    for (int step = block.stretch * STRETCH_STEPS; step < end; step++) {
        T values[READER_VALUES];
        reader.read(step, values);
#pragma unroll
        for (const T value : values) {
            const double magnitude = magnitude_of(value);
            own += {sqrt(magnitude), magnitude, magnitude * magnitude};
        }
    }
    auto &shared = shared_memory<Moments[LINE_READERS][READER_LINES]>();
    shared[reader.place][reader.line - block.first_line] = own;
    __syncthreads();
    if (reader.place == 0) {
        for (int other = 1; other < LINE_READERS; other++)
            own += shared[other][reader.line - block.first_line];
        by_stretch[int64_t{block.stretch} * lines.groups() * GROUP + reader.line] = own;
    }
}

// Returns the line's roughness. Within these norms no square that matters underflows, and nor do two scales
// together. An Inf or a NaN fails the test too.
__device__ __forceinline__ Roughness judge_line(const Moments &line, int depth, double largest_norm,
                                                double &scale) {
    constexpr double SMALLEST_SQUARES = 0x1p-800, LARGEST_SQUARES = 0x1p800;
    scale = 1;
    if (line.magnitudes == 0)
        return {0, 0};
    if (!(line.squares >= SMALLEST_SQUARES && line.squares <= LARGEST_SQUARES))
        return {0, INFINITY};
    scale = ldexp(1.0, ilogb(largest_norm / sqrt(line.squares)));
    const double mean = line.roots / depth, typical = mean * mean;
    return {1 / (typical * scale), sqrt(greatest(line.magnitudes / depth / typical - 1, 0.0))};
}

// A block for each group, and a thread for each line.
template <class T>
__global__ void __launch_bounds__(GROUP)
    residue_scales(Lines<T> lines, const Moments *by_stretch, double largest_norm) {
    const int thread = static_cast<int>(threadIdx.x), line = static_cast<int>(blockIdx.x) * GROUP + thread;
    follow_earlier_work();

    Moments whole{};
    for (int stretch = 0; stretch < stretches_in(lines.depth); stretch++)
        whole += by_stretch[int64_t{stretch} * lines.groups() * GROUP + line];
    auto &worst = shared_memory<Roughness[GROUP]>();
    worst[thread] = judge_line(whole, lines.depth, largest_norm, lines.survey.scales[line]);
    for (int half = GROUP / 2; half > 0; half /= 2) {
        __syncthreads();
        if (thread < half)
            worst[thread] = {greatest(worst[thread].step, worst[thread + half].step),
                             greatest(worst[thread].variation, worst[thread + half].variation)};
    }
    if (thread == 0)
        lines.survey.roughness[blockIdx.x] = worst[0];
}

// `scratch` has room for the moments of each stretch of each line of whole groups.
template <class T>
const char *survey(const tilemark_call &call, const Lines<T> &lines, Moments *scratch, double largest_norm) {
    const char *failure = launch(call, residue_moments<T>,
                                 {ReaderBlock::grid(lines.groups(), stretches_in(lines.depth)),
                                  dim3(READER_THREADS), READER_THREADS * sizeof(Moments), Start::EARLY},
                                 lines, scratch);
    return failure ? failure
                   : launch(call, residue_scales<T>,
                            {dim3(lines.groups()), dim3(GROUP), GROUP * sizeof(Roughness), Start::EARLY},
                            lines, scratch, largest_norm);
}

} // namespace tilemark::residue
