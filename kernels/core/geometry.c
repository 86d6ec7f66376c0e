// Sub-problem geometry.
#include "core/geometry.h"

#include "core/formats.h"

static placement place(int64_t leading_dimension, bool by_rows) {
    return by_rows ? (placement){0, leading_dimension, 1} : (placement){0, 1, leading_dimension};
}

// (A B)^T = B^T A^T, and X A = B is A^T X^T = B^T: both swaps transpose every operand.
geometry geometry_of(const tilemark_problem *problem) {
    const bool row_major = problem->layout == TILEMARK_ROW_MAJOR;
    const bool swapped = problem->op == TILEMARK_GEMM ? row_major : problem->side == TILEMARK_RIGHT;
    const bool by_rows = row_major != swapped;
    const bool transa = problem->transa != TILEMARK_NO_TRANS, transb = problem->transb != TILEMARK_NO_TRANS;
    const int64_t y = swapped ? problem->n : problem->m, x = swapped ? problem->m : problem->n;
    const placement a = place(problem->lda, by_rows != transa);

    if (problem->op == TILEMARK_TRSM) {
        const placement b = place(problem->ldb, by_rows);
        const bool lower = (problem->uplo == TILEMARK_LOWER) != (transa != swapped);
        return (geometry){{y, x, y}, a, b, b, swapped, lower};
    }
    const placement b = place(problem->ldb, by_rows != transb), c = place(problem->ldc, by_rows);
    return (geometry){{y, x, problem->k}, swapped ? b : a, swapped ? a : b, c, swapped, false};
}

static placement moved(placement matrix, int64_t row, int64_t column) {
    matrix.offset += row * matrix.row_stride + column * matrix.column_stride;
    return matrix;
}

geometry geometry_part(const geometry *whole, window part) {
    geometry result = *whole;
    result.size = part.size;
    result.a = moved(whole->a, part.offset.y, part.offset.depth);
    result.b = moved(whole->b, part.offset.depth, part.offset.x);
    result.c = moved(whole->c, part.offset.y, part.offset.x);
    return result;
}

static void *advanced(const void *pointer, placement to, tilemark_precision precision) {
    return pointer ? (char *)pointer + to.offset * (int64_t)FORMATS[precision].bytes : NULL;
}

tilemark_problem geometry_problem(const tilemark_problem *whole, const geometry *part) {
    const bool traded = whole->op == TILEMARK_GEMM && part->swapped;
    tilemark_problem problem = *whole;
    problem.m = part->swapped ? part->size.x : part->size.y;
    problem.n = part->swapped ? part->size.y : part->size.x;
    problem.a = advanced(whole->a, traded ? part->b : part->a, whole->precision);
    problem.b = advanced(whole->b, traded ? part->a : part->b, whole->precision);
    if (whole->op == TILEMARK_GEMM) {
        problem.k = part->size.depth;
        problem.c = advanced(whole->c, part->c, result_format(whole));
        problem.bias =
            advanced(whole->bias, (placement){part->c.offset % whole->ldc, 1, 0}, result_format(whole));
    }
    return problem;
}

// A row-major matrix is its own transpose in column-major order.
tilemark_problem geometry_column_major(const tilemark_problem *problem) {
    tilemark_problem result = *problem;
    if (problem->layout == TILEMARK_COL_MAJOR)
        return result;
    result.layout = TILEMARK_COL_MAJOR;
    result.m = problem->n;
    result.n = problem->m;
    if (problem->op == TILEMARK_TRSM) {
        result.side = problem->side == TILEMARK_LEFT ? TILEMARK_RIGHT : TILEMARK_LEFT;
        result.uplo = problem->uplo == TILEMARK_LOWER ? TILEMARK_UPPER : TILEMARK_LOWER;
        return result;
    }
    result.a = problem->b;
    result.transa = problem->transb;
    result.lda = problem->ldb;
    result.stride_a = problem->stride_b;
    result.b = (void *)problem->a;
    result.transb = problem->transa;
    result.ldb = problem->lda;
    result.stride_b = problem->stride_a;
    result.scale_a = problem->scale_b;
    result.scale_b = problem->scale_a;
    return result;
}

static int64_t steps(int64_t length, int64_t step) { return length / step + (length % step != 0); }
static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

cut geometry_cut(extent whole, extent piece) {
    const int64_t layers = whole.depth == 0 ? 1 : steps(whole.depth, piece.depth);
    return (cut){whole, piece, {steps(whole.y, piece.y), steps(whole.x, piece.x), layers}};
}

int64_t geometry_piece_count(const cut *pieces) {
    return pieces->counts.y * pieces->counts.x * pieces->counts.depth;
}

window geometry_piece(const cut *pieces, int64_t index) {
    const extent whole = pieces->whole, piece = pieces->piece, counts = pieces->counts;
    const extent offset = {index % counts.y * piece.y, index / counts.y % counts.x * piece.x,
                           index / counts.y / counts.x * piece.depth};
    const extent size = {smaller(piece.y, whole.y - offset.y), smaller(piece.x, whole.x - offset.x),
                         smaller(piece.depth, whole.depth - offset.depth)};
    return (window){offset, size};
}

static tile_shape tile_of(int64_t rows, int64_t columns, tilemark_precision precision, tilemark_side side,
                          int padding) {
    const int64_t length = side == TILEMARK_LEFT ? rows : columns;
    const size_t height = side == TILEMARK_LEFT ? columns : rows;
    const int64_t line_bytes = (length + padding) * (int64_t)FORMATS[precision].bytes;
    const size_t pitch_bytes = steps(line_bytes, GEOMETRY_PITCH_ALIGNMENT) * GEOMETRY_PITCH_ALIGNMENT;
    return (tile_shape){pitch_bytes, height, pitch_bytes * height};
}

tile_set geometry_tiles(extent step, tilemark_precision precision, tilemark_side side, int padding) {
    return (tile_set){tile_of(step.y, step.depth, precision, side, padding),
                      tile_of(step.depth, step.x, precision, side, padding),
                      tile_of(step.y, step.x, precision, side, padding)};
}
