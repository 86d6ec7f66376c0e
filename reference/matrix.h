// Matrices of any precision on the host, read and written a tile of doubles at a time, on every core.
#pragma once

#include "precision.h"
#include "scaling.h"

typedef enum structure { GENERAL, LOWER_TRIANGLE, UPPER_TRIANGLE } structure;

// How many elements lie from one line to the next, and from one entry to the next.
typedef struct steps {
    int64_t line, entry;
} steps;

// A batch of matrices with no padding, one after another, unless they share memory.
typedef struct matrix {
    void *data;
    const precision *type;
    int64_t rows, columns, batch;
    bool by_rows; // Neighbours in a row are neighbours in memory.
    structure structure;
    bool unit_diagonal;
    bool conjugated;    // Memory holds the conjugates of its elements.
    bool shares_memory; // Its lines or entries overlap or are all the same, as `shared` says.
    steps shared;
    scaling scales; // Reading multiplies by them.
} matrix;

// A rectangle in one matrix of a batch.
typedef struct submatrix {
    int64_t entry, row, column, rows, columns;
} submatrix;

// A tile fits in a core's own cache. Its pitch is no power of two, so that walking along a row is quick too.
enum { TILE = 256, TILE_PITCH = TILE + 8, SCRATCH_TILES = 4 };
typedef double plane[TILE][TILE_PITCH]; // Indexed by column, then row.

// A real matrix leaves the imaginary plane alone.
enum { REAL, IMAGINARY };
typedef plane tile[2];

static inline tilemark_scalar tile_element(tile from, int parts, int64_t row, int64_t column) {
    return (tilemark_scalar){from[REAL][column][row], parts > 1 ? from[IMAGINARY][column][row] : 0};
}

static inline void set_tile_element(tile to, int parts, int64_t row, int64_t column, tilemark_scalar value) {
    to[REAL][column][row] = value.real;
    if (parts > 1)
        to[IMAGINARY][column][row] = value.imag;
}

matrix transposed(matrix from);
// op(A), in BLAS's words.
matrix with_op(matrix from, tilemark_trans op);
steps steps_of(const matrix *of);
double matrix_bytes(const matrix *of);
submatrix whole(const matrix *of);

// How much of a tile is left of `total` from `start` on.
static inline int64_t tile_extent(int64_t start, int64_t total) {
    return total - start < TILE ? total - start : TILE;
}

// Whether the element is part of the matrix, rather than implied by its structure.
static inline bool is_stored(const matrix *in, int64_t row, int64_t column) {
    if (row == column)
        return !in->unit_diagonal;
    return in->structure != (row < column ? LOWER_TRIANGLE : UPPER_TRIANGLE);
}

// Reading gives the zeros and ones that the structure implies. Writing stores every element as it is given.
void read_submatrix(const matrix *from, submatrix part, tile to);
void write_submatrix(const matrix *to, submatrix part, tile from);
tilemark_scalar read_element(const matrix *from, int64_t entry, int64_t row, int64_t column);
void write_element(const matrix *to, int64_t entry, int64_t row, int64_t column, tilemark_scalar value);

// OpenBLAS has buffers for only so many callers at once.
enum { MAX_THREADS = 32 };

// What a thread has to itself.
typedef struct desk {
    _Alignas(64) tile tiles[SCRATCH_TILES];
    int thread;
} desk;

// Cuts `area` of `entries` consecutive matrices into tiles and visits them in parallel, in no fixed order.
// A visitor's calls to OpenBLAS stay on its thread.
typedef void tile_visitor(void *context, submatrix part, desk *at);
void for_each_tile(submatrix area, int64_t entries, tile_visitor *visit, void *context);
