// Square tiles in shared memory: how a block moves them and multiplies them.
#pragma once

#include "ladder/classic/axes.cuh"
#include "ladder/square_tiles.cuh"

namespace tilemark::classic {

// One spare element in each column, which the pitch rounds up to four, starts each in a different bank.
constexpr int PADDING = 1;

template <unsigned SIZE>
struct alignas(GEOMETRY_PITCH_ALIGNMENT) Tile {
    static constexpr unsigned PITCH =
        round_up<unsigned>(SIZE + PADDING, GEOMETRY_PITCH_ALIGNMENT / sizeof(float));
    float columns[SIZE][PITCH];

    __device__ float &operator()(unsigned row, unsigned column) { return columns[column][row]; }
};

template <unsigned SIZE>
struct OperandTiles {
    Tile<SIZE> a, b;
};

// How many tiles cover a result, down and across.
inline dim3 tiles_over(unsigned rows, unsigned columns, unsigned tile) {
    return {ceil_div(rows, tile), ceil_div(columns, tile)};
}

inline LaunchShape launch_shape(const tilemark_call &call, Axes axes, dim3 tiles) {
    const dim3 grid = (axes.sw ? SoftwareGrid::grid : HardwareGrid::grid)(tiles, *call.device);
    return {grid, THREADS, operand_tile_bytes(static_cast<int>(axes.tile()), PADDING)};
}

// A thread's share of a tile of results: COUNT neighbours in one row.
template <unsigned SIZE>
struct Share {
    static constexpr unsigned COUNT = SIZE * SIZE / THREADS;
    float values[COUNT] = {};

    static __device__ unsigned row() { return threadIdx.x % SIZE; }
    static __device__ unsigned column(unsigned i) { return threadIdx.x / SIZE * COUNT + i; }

    // Waits for the tiles to be loaded, adds their product, and waits until they may be overwritten.
    __device__ void add_product(OperandTiles<SIZE> &tiles) {
        __syncthreads();
#pragma unroll 4
        for (unsigned depth = 0; depth < SIZE; depth++)
            for (unsigned i = 0; i < COUNT; i++)
                values[i] = fmaf(tiles.a(row(), depth), tiles.b(depth, column(i)), values[i]);
        __syncthreads();
    }
};

struct Place {
    unsigned row, column;
};

// A matrix in global memory, as a kernel with these policies reaches it.
template <class T, class Tier, class Boundary, class Order, class Reader = GlobalLoads>
struct Matrix {
    static constexpr unsigned SIZE = Tier::TILE;
    View<T> view;
    unsigned rows, columns;
    Texture texture = {};

    __device__ bool holds(unsigned row, unsigned column) const {
        return Boundary::within(row, rows) && Boundary::within(column, columns);
    }
    __device__ auto index(unsigned row, unsigned column) const {
        return Order::BY_ROWS ? Tier::index(row, view.row_stride, column)
                              : Tier::index(column, view.column_stride, row);
    }
    __device__ T &operator()(unsigned row, unsigned column) const { return view.data[index(row, column)]; }

    // The thread's nth place in a tile, such that neighbouring threads touch neighbouring addresses. A matrix
    // that lies by rows is turned on its way: a warp takes 8 floats, one memory sector, from each of 4 rows,
    // and those fall in 32 different banks of the padded tile.
    static __device__ Place place(unsigned nth) {
        if (!Order::BY_ROWS)
            return {Share<SIZE>::row(), Share<SIZE>::column(nth)};
        constexpr unsigned SECTOR = 8, SECTORS_ACROSS = THREADS / SECTOR / SIZE;
        const unsigned sector = threadIdx.x / SECTOR;
        return {sector % SIZE, (sector / SIZE + nth * SECTORS_ACROSS) * SECTOR + threadIdx.x % SECTOR};
    }

    // Loads the tile with that corner. Places beyond the edge, and those not `wanted`, are zero and not read.
    template <class Wanted>
    __device__ void load(Tile<SIZE> &tile, unsigned top, unsigned left, Wanted wanted) const {
        for (unsigned nth = 0; nth < Share<SIZE>::COUNT; nth++) {
            const auto [i, j] = place(nth);
            const bool is_read = holds(top + i, left + j) && wanted(i, j);
            tile(i, j) = is_read ? Reader::read(view.data, texture, index(top + i, left + j)) : 0;
        }
    }
    __device__ void load(Tile<SIZE> &tile, unsigned top, unsigned left) const {
        load(tile, top, left, [](unsigned, unsigned) { return true; });
    }

    // Writes value(i, j) to each place of the tile with that corner.
    template <class Value>
    __device__ void store(unsigned top, unsigned left, Value &&value) const {
#pragma unroll 1
        for (unsigned nth = 0; nth < Share<SIZE>::COUNT; nth++) {
            const auto [i, j] = place(nth);
            if (holds(top + i, left + j))
                (*this)(top + i, left + j) = value(i, j);
        }
    }
};

} // namespace tilemark::classic
