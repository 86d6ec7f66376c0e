// Moves submatrices between matrices and tiles, and shares the tiles of a matrix among threads.
#include "matrix.h"

#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>

matrix transposed(matrix from) {
    matrix to = from;
    to.rows = from.columns;
    to.columns = from.rows;
    to.by_rows = !from.by_rows;
    if (from.structure != GENERAL)
        to.structure = from.structure == LOWER_TRIANGLE ? UPPER_TRIANGLE : LOWER_TRIANGLE;
    return to;
}

matrix with_op(matrix from, tilemark_trans op) {
    from.conjugated ^= op == TILEMARK_CONJ_TRANS;
    return op == TILEMARK_NO_TRANS ? from : transposed(from);
}

steps steps_of(const matrix *of) {
    return of->shares_memory ? of->shared
                             : (steps){of->by_rows ? of->columns : of->rows, of->rows * of->columns};
}

double matrix_bytes(const matrix *of) {
    const steps apart = steps_of(of);
    const double lines = (double)(of->by_rows ? of->rows : of->columns),
                 length = (double)(of->by_rows ? of->columns : of->rows);
    const double span =
        length + (lines - 1) * (double)apart.line + (double)(of->batch - 1) * (double)apart.entry;
    return lines * length > 0 ? span * (double)of->type->bytes : 0;
}

submatrix whole(const matrix *of) { return (submatrix){.rows = of->rows, .columns = of->columns}; }

static void *element(const matrix *in, int64_t entry, int64_t row, int64_t column) {
    const steps apart = steps_of(in);
    const int64_t within = in->by_rows ? row * apart.line + column : column * apart.line + row;
    return (char *)in->data + (size_t)(entry * apart.entry + within) * in->type->bytes;
}

// An FP8 number times a float is exact in a double.
static void apply_scales(const scaling *by, submatrix part, plane to) {
    for (int64_t j = 0; j < part.columns; j++)
        for (int64_t i = 0; i < part.rows; i++)
            to[j][i] *= scale_at(by, part.row + i, part.column + j);
}

static void apply_structure(const matrix *from, submatrix part, tile to) {
    const bool below = part.row >= part.column + part.columns, above = part.column >= part.row + part.rows;
    if (from->structure == GENERAL || (from->structure == LOWER_TRIANGLE ? below : above))
        return;
    for (int64_t j = 0; j < part.columns; j++)
        for (int64_t i = 0; i < part.rows; i++)
            if (!is_stored(from, part.row + i, part.column + j))
                set_tile_element(to, from->type->parts, i, j,
                                 (tilemark_scalar){part.row + i == part.column + j, 0});
}

// The elements of a submatrix that are consecutive in memory, and where they lie in a plane.
typedef struct line {
    void *memory;
    int64_t length, first, step;
} line;

static line line_of(const matrix *in, submatrix part, int64_t index) {
    if (in->by_rows)
        return (line){element(in, part.entry, part.row + index, part.column), part.columns, index,
                      TILE_PITCH};
    return (line){element(in, part.entry, part.row, part.column + index), part.rows, index * TILE_PITCH, 1};
}

static double sign_of_part(const matrix *in, int which) {
    return which == IMAGINARY && in->conjugated ? -1 : 1;
}

static void read_line(const matrix *from, line at, tile to) {
    const int parts = from->type->parts;
    if (parts == 1 && at.step == 1) {
        from->type->stored->load((double *)to + at.first, at.memory, (size_t)at.length);
        return;
    }
    double numbers[2 * TILE];
    from->type->stored->load(numbers, at.memory, (size_t)(at.length * parts));
    for (int p = 0; p < parts; p++)
        for (int64_t i = 0; i < at.length; i++)
            ((double *)to[p])[at.first + i * at.step] = sign_of_part(from, p) * numbers[i * parts + p];
}

static void write_line(const matrix *to, line at, tile from) {
    const int parts = to->type->parts;
    if (parts == 1 && at.step == 1) {
        to->type->stored->store(at.memory, (double *)from + at.first, (size_t)at.length);
        return;
    }
    double numbers[2 * TILE];
    for (int p = 0; p < parts; p++)
        for (int64_t i = 0; i < at.length; i++)
            numbers[i * parts + p] = sign_of_part(to, p) * ((double *)from[p])[at.first + i * at.step];
    to->type->stored->store(at.memory, numbers, (size_t)(at.length * parts));
}

void read_submatrix(const matrix *from, submatrix part, tile to) {
    for (int64_t i = 0; i < (from->by_rows ? part.rows : part.columns); i++)
        read_line(from, line_of(from, part, i), to);
    apply_structure(from, part, to);
    if (from->scales.data)
        apply_scales(&from->scales, part, to[REAL]);
}

void write_submatrix(const matrix *to, submatrix part, tile from) {
    for (int64_t i = 0; i < (to->by_rows ? part.rows : part.columns); i++)
        write_line(to, line_of(to, part, i), from);
}

tilemark_scalar read_element(const matrix *from, int64_t entry, int64_t row, int64_t column) {
    double numbers[2] = {row == column, 0};
    if (is_stored(from, row, column))
        from->type->stored->load(numbers, element(from, entry, row, column), (size_t)from->type->parts);
    if (from->scales.data)
        numbers[REAL] *= scale_at(&from->scales, row, column);
    return (tilemark_scalar){numbers[REAL], sign_of_part(from, IMAGINARY) * numbers[IMAGINARY]};
}

void write_element(const matrix *to, int64_t entry, int64_t row, int64_t column, tilemark_scalar value) {
    const double numbers[2] = {value.real, sign_of_part(to, IMAGINARY) * value.imag};
    to->type->stored->store(element(to, entry, row, column), numbers, (size_t)to->type->parts);
}

// ---- Threads ----

typedef struct sweep {
    submatrix area;
    int64_t down, across, count; // Tiles in each direction, and in all.
    int64_t run;                 // How many a thread takes at once.
    tile_visitor *visit;
    void *context;
    atomic_int_fast64_t next_tile;
    atomic_int next_thread;
} sweep;

static submatrix tile_at(const sweep *work, int64_t index) {
    const int64_t row = index % work->down * TILE, column = index / work->down % work->across * TILE;
    const submatrix area = work->area;
    return (submatrix){area.entry + index / work->down / work->across, area.row + row, area.column + column,
                       tile_extent(row, area.rows), tile_extent(column, area.columns)};
}

static void *take_tiles(void *argument) {
    // Kept from sweep to sweep, so that its pages are faulted in once. Only one sweep runs at a time.
    static desk desks[MAX_THREADS];
    sweep *work = argument;
    const int thread = work->next_thread++;
    desk *mine = &desks[thread];
    mine->thread = thread;
    for (int64_t first; (first = atomic_fetch_add(&work->next_tile, work->run)) < work->count;)
        for (int64_t index = first; index < first + work->run && index < work->count; index++)
            work->visit(work->context, tile_at(work, index), mine);
    return NULL;
}

void for_each_tile(submatrix area, int64_t entries, tile_visitor *visit, void *context) {
    sweep work = {.area = area,
                  .down = (area.rows + TILE - 1) / TILE,
                  .across = (area.columns + TILE - 1) / TILE,
                  .visit = visit,
                  .context = context};
    work.count = work.down * work.across * entries;
    // Small matrices are taken in runs, or threads would spend their time contending for the next.
    enum { ELEMENTS_IN_A_RUN = 4096 };
    work.run = work.down * work.across == 1 ? ELEMENTS_IN_A_RUN / (area.rows * area.columns) + 1 : 1;

    const int cores = openblas_get_num_threads();
    openblas_set_num_threads(1);
    pthread_t helpers[MAX_THREADS - 1];
    int started = 0;
    while (started + 1 < cores && started + 1 < MAX_THREADS && (started + 1) * work.run < work.count &&
           pthread_create(&helpers[started], NULL, take_tiles, &work) == 0)
        started++;
    take_tiles(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    openblas_set_num_threads(cores);
}
