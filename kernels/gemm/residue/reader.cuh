// How a block reads an operand, whichever way it lies: 16 lines at a time, in steps along k.
#pragma once

#include "gemm/residue/guard.cuh"

namespace tilemark::residue {

constexpr int STEP = 128; // Values of k.
constexpr int READER_LINES = 16, LINE_READERS = 16, READER_THREADS = READER_LINES * LINE_READERS;
constexpr int READER_VALUES = STEP / LINE_READERS;

// A or B, indexed by (line, k).
template <class T>
struct Lines {
    View<const T> values;
    int count, depth;
    Survey survey;

    __host__ __device__ int groups() const { return ceil_div(count, GROUP); }
    Lines part(int first, int most) const {
        return {values.from(first, 0), least(count - first, most), depth, survey.from(first)};
    }
};

// A block's lines, and its stretch of k. A group's blocks are numbered together, so that those in progress
// read and write long runs whichever way the operand lies.
struct ReaderBlock {
    static constexpr int PER_GROUP = GROUP / READER_LINES;
    int first_line, stretch;

    static dim3 grid(int groups, int stretches) { return dim3(groups * stretches * PER_GROUP); }

    __device__ explicit ReaderBlock(int stretches) {
        const int block = static_cast<int>(blockIdx.x);
        first_line = block / PER_GROUP / stretches * GROUP + block % PER_GROUP * READER_LINES;
        stretch = block / PER_GROUP % stretches;
    }
};

// A thread reads one line, and of each step every 16th value from its own place on.
template <class T>
class LineReader {
public:
    int line, place;

    __device__ LineReader(const Lines<T> &own, int first_line) : lines(own) {
        const int thread = static_cast<int>(threadIdx.x);
        const bool along_k = lines.values.column_stride == 1;
        line = first_line + (along_k ? thread / LINE_READERS : thread % 8 + thread / (8 * LINE_READERS) * 8);
        place = (along_k ? thread : thread / 8) % LINE_READERS;
    }

    // What lies outside the operand is zero.
    __device__ __forceinline__ void read(int step, T (&values)[READER_VALUES]) const {
#pragma unroll
        for (int i = 0; i < READER_VALUES; i++) {
            const int k = step * STEP + i * LINE_READERS + place;
            values[i] = load_if(line < lines.count && k < lines.depth, &lines.values(line, k));
        }
    }

private:
    const Lines<T> &lines;
};

} // namespace tilemark::residue
