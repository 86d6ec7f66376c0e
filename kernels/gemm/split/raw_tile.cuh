// One step along k of an operand, as it lies in memory: how it gets to shared memory, and how it is read
// there.
//
// TMA loads an aligned operand. Threads copy any other, value by value, to the same places.
#pragma once

#include "gemm/split/slots.cuh"
#include "tma.cuh"

namespace tilemark::split::tma {

constexpr int DEPTH = 32;

// Values in one column of a box.
template <class T>
constexpr int BOX_ROWS = SWIZZLE_BYTES / sizeof(T);

// An operand by (line, k). It must reach a kernel as a __grid_constant__ parameter.
template <class T>
struct Source {
    TensorMap map;
    View<const T> stored; // By (k, line) if along_k, so that its columns are always those of the boxes.
    int rows, columns;
    bool along_k, by_tma;

    const char *describe(View<const T> operand, int lines, int depth, int batch, int tile_lines) {
        constexpr int LARGEST_SIDE = 1 << 29; // TMA's coordinates are 32-bit, and run a little past the ends.
        along_k = operand.column_stride == 1;
        stored = along_k ? operand.transposed() : operand;
        rows = along_k ? depth : lines;
        columns = along_k ? lines : depth;
        by_tma = stored.has_aligned_columns() && stored.column_stride > 0 && stored.entry_stride >= 0 &&
                 depth > 0 && greatest(lines, depth) <= LARGEST_SIDE;
        if (!by_tma)
            return nullptr;
        const TmaCoordinates size{PARTS<T> * rows, columns, stored.entry_stride == 0 ? 1 : batch};
        const int64_t column_stride = PARTS<T> * stored.column_stride;
        const int64_t entry_stride = PARTS<T> * stored.entry_stride;
        const TmaMatrix matrix{stored.data, size, column_stride, entry_stride, sizeof(float), false};
        const TmaBox box{SWIZZLE_BYTES, along_k ? tile_lines : DEPTH};
        return map.describe(matrix, box);
    }
};

template <class T, int LINES>
class alignas(1024) RawTile {
public:
    static __device__ int tma_bytes(const Source<T> &source) {
        return !source.by_tma ? 0
                              : (source.along_k ? LINES : WHOLE_LINES) * DEPTH * static_cast<int>(sizeof(T));
    }

    // By one thread.
    __device__ __forceinline__ void load(const Source<T> &source, int line, int k, int entry,
                                         Mbarrier &filled) {
        const int row = source.along_k ? k : line, column = source.along_k ? line : k;
        const int rows = source.along_k ? DEPTH : LINES, columns = source.along_k ? LINES : DEPTH;
#pragma unroll 1
        for (int first = 0; first < rows; first += BOX_ROWS<T>)
            source.map.load_async(
                &values[first * columns],
                {PARTS<T> * (row + first), column, source.stored.entry_stride == 0 ? 0 : entry}, filled, 1);
    }

    // By a warpgroup, in which each warp copies every fourth column.
    __device__ __forceinline__ void copy(const Source<T> &source, int line, int k, int entry) {
        const int warp = static_cast<int>(threadIdx.x % WARPGROUP / 32),
                  lane = static_cast<int>(threadIdx.x % 32);
        const int row = source.along_k ? k : line, column = source.along_k ? line : k;
        const int rows = source.along_k ? DEPTH : LINES, columns = source.along_k ? LINES : DEPTH;
        const int64_t step = 4 * source.stored.column_stride;
#pragma unroll 1
        for (int own = lane; own < rows; own += 32) {
            const T *from = &source.stored.entry(entry)(int64_t{row} + own, int64_t{column} + warp);
            const int present = own < source.rows - row ? source.columns - column - warp : 0;
            T *even = &values[place(own, warp, columns)], *odd = &values[place(own, warp + 4, columns)];
#pragma unroll 2
            for (int first = 0; first < columns; first += 8, from += 2 * step) {
                copy_one_async(even + first * BOX_ROWS<T>, from, first < present);
                copy_one_async(odd + first * BOX_ROWS<T>, from + step, first + 4 < present);
            }
        }
    }

    // Reads round one place. The swizzle is linear in the bits of a line and of k, so the way to each other
    // place is a constant, provided that its distances have no bit in common with the start's line and k.
    template <bool ALONG_K>
    class Reader {
    public:
        __device__ Reader(const RawTile &tile, int line, int k)
            : start(static_cast<unsigned>(reinterpret_cast<const char *>(&tile) - &shared_memory<char>()) +
                    bytes_to(line, k)) {}

        // A run of values along k, from those distances on.
        template <int COUNT>
        __device__ __forceinline__ void read(int line, int k, T (&run)[COUNT]) const {
            constexpr int WIDTH = ALONG_K ? least(COUNT, PER_VECTOR<T>) : 1;
            constexpr unsigned SWIZZLED_BITS = 0x70;
#pragma unroll
            for (int i = 0; i < COUNT; i += WIDTH) {
                const unsigned way = bytes_to(line, k + i);
                const char *from =
                    &shared_memory<char>() + (start ^ (way & SWIZZLED_BITS)) + (way & ~SWIZZLED_BITS);
                const Vector<WIDTH, T> some = load_vector<WIDTH>(reinterpret_cast<const T *>(from));
#pragma unroll
                for (int e = 0; e < WIDTH; e++)
                    run[i + e] = some[e];
            }
        }

    private:
        static __device__ unsigned bytes_to(int line, int k) {
            return sizeof(T) * (ALONG_K ? place(k, line, LINES) : place(line, k, DEPTH));
        }
        unsigned start;
    };

    template <bool ALONG_K>
    __device__ Reader<ALONG_K> reader_at(int line, int k) const {
        return {*this, line, k};
    }

private:
    static constexpr int WHOLE_LINES = round_up(LINES, 32);
    static_assert(LINES % 8 == 0 && WHOLE_LINES == round_up(LINES, BOX_ROWS<T>));

    // In boxes of that many columns, one after another.
    static __device__ unsigned place(unsigned row, unsigned column, unsigned columns) {
        return (row / BOX_ROWS<T> * columns + column) * BOX_ROWS<T> +
               ((row % BOX_ROWS<T>)^(column % 8 * PER_VECTOR<T>));
    }

    T values[WHOLE_LINES * DEPTH];
};

} // namespace tilemark::split::tma
