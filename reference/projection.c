// Folds the rows of an equation.
#include "projection.h"

#include "random.h"

matrix folded_shape(const matrix *of) {
    return (matrix){.type = oracle_precision(of->type),
                    .rows = (of->rows + TILE - 1) / TILE,
                    .columns = of->columns,
                    .batch = of->batch};
}

// Of magnitude 1..2, so that no row is overlooked, and in few digits, so that integer data stay exact.
static double weight(uint64_t key, int64_t row) {
    const uint64_t bits = random_bits(key, (uint64_t)row);
    return random_sign(bits) * (1 + (double)(bits >> 54) / 1024);
}

typedef struct folding {
    uint64_t key;
    const matrix *from, *to;
} folding;

static void fold_submatrix(void *context, submatrix part, desk *at) {
    const folding *work = context;
    double weights[TILE];
    for (int64_t i = 0; i < part.rows; i++)
        weights[i] = weight(work->key, part.row + i);
    read_submatrix(work->from, part, at->tiles[0]);
    for (int p = 0; p < work->from->type->parts; p++)
        for (int64_t j = 0; j < part.columns; j++) {
            long double sum = 0; // Or its own rounding would be as large as that of f64 answers.
            for (int64_t i = 0; i < part.rows; i++)
                sum += (long double)weights[i] * at->tiles[0][p][j][i];
            at->tiles[1][p][j][0] = (double)sum;
        }
    write_submatrix(work->to, (submatrix){part.entry, part.row / TILE, part.column, 1, part.columns},
                    at->tiles[1]);
}

static void fold(uint64_t key, const matrix *from, const matrix *to) {
    folding work = {key, from, to};
    for_each_tile(whole(from), from->batch, fold_submatrix, &work);
}

equation project(projection *self, const equation *of) {
    if (!self->inputs_folded && !is_zero(of->alpha))
        fold(self->key, &of->left, &self->left);
    if (!self->inputs_folded && !is_zero(of->beta))
        fold(self->key, &of->addend, &self->addend);
    if (!self->inputs_folded && of->has_bias)
        fold(self->key, &of->bias, &self->bias);
    self->inputs_folded = true;
    fold(self->key, &of->target, &self->target);

    equation folded = *of;
    folded.left = self->left;
    folded.addend = self->addend;
    folded.bias = self->bias;
    folded.target = self->target;
    folded.solution = NULL;
    folded.type = unrounded_precision(of->type);
    return folded;
}

// An element's rounding to a narrow result can be told from an error, but a sum of many such cannot. They add
// up as the bounds do, and a few units in the last place cover the largest of millions of sums.
double projected_limit(const precision *type, double limit) {
    enum { LAST_PLACES = 4 };
    return limit +
           (has_narrow_result(type) ? LAST_PLACES * epsilon(type->stored) / epsilon(type->accumulator) : 0);
}

submatrix unfolded(const equation *original, const deviation *at) {
    const int64_t row = at->row * TILE;
    return (submatrix){at->entry, row, at->column, tile_extent(row, original->target.rows), 1};
}
