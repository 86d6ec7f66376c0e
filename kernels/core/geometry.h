// Sub-problem geometry: every problem as strided matrices over three extents, and the parts of it.
#pragma once

#include "tilemark.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// The result is y by x, and depth is summed over. For TRSM, y and depth both run along the triangle.
typedef struct extent {
    int64_t y, x, depth;
} extent;

typedef struct window {
    extent offset, size;
} window;

// Element (i, j) lies at offset + i row_stride + j column_stride, counted from the operand's pointer.
typedef struct placement {
    int64_t offset, row_stride, column_stride;
} placement;

// C (y by x) is formed from A (y by depth) and B (depth by x), with transposes folded into the strides.
// For TRSM, A is the triangle, on the left, and B and C are both the right-hand sides.
typedef struct geometry {
    extent size;
    placement a, b, c;
    bool swapped; // This is the transpose of the problem as asked: a GEMM's A and B have traded places.
    bool lower;   // TRSM: which triangle of A, as placed, holds the entries.
} geometry;

// Reduces a GEMM to one whose C is column-major, and a TRSM to one whose triangle is on the left.
geometry geometry_of(const tilemark_problem *problem);

// The sub-problem over a window. Off a TRSM's diagonal, that is the GEMM which updates the window's rows.
geometry geometry_part(const geometry *whole, window part);

// The way back: the BLAS call, in the whole problem's layout, that does the work of one of its parts.
// A TRSM's part must lie on the diagonal, and FP8's scales must be the whole tensors'.
tilemark_problem geometry_problem(const tilemark_problem *whole, const geometry *part);

// The same work on the same memory as a column-major call, for libraries that know no other layout.
// Blocks of scales trade places with their operands, which `scale` cannot say.
tilemark_problem geometry_column_major(const tilemark_problem *problem);

// ---- Cuts ----

// An extent cut into a grid of pieces. Only the last piece in each direction can be smaller than `piece`.
typedef struct cut {
    extent whole, piece, counts;
} cut;

// Every size in `piece` must be positive. An empty y or x gives no pieces; an empty depth gives one layer of
// them, because C must still be scaled.
cut geometry_cut(extent whole, extent piece);
int64_t geometry_piece_count(const cut *pieces);

// Pieces are numbered along y first, then x, then depth.
window geometry_piece(const cut *pieces, int64_t index);

// ---- Tiles ----

// Every line of a tile starts at a multiple of this many bytes, so that it can move in the widest loads.
enum { GEOMETRY_PITCH_ALIGNMENT = 16 };

// A tile in shared memory is `height` lines, each `pitch_bytes` after the last.
typedef struct tile_shape {
    size_t pitch_bytes, height, bytes;
} tile_shape;

typedef struct tile_set {
    tile_shape a, b, c;
} tile_set;

// The tiles of one step of that extent, with `padding` spare elements in each line. A line is a column of the
// problem as asked: on the right side, which the geometry transposes, that is a row of the extent.
tile_set geometry_tiles(extent step, tilemark_precision precision, tilemark_side side, int padding);

#ifdef __cplusplus
}
#endif
