// Changes the inputs for the last call, and maps its answer back.
#include "last_call.h"

#include "oracle.h"
#include "random.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef struct copying {
    matrix from, to;
    rescaling by;
} copying;

static void rescale_plane(plane values, submatrix part, rescaling by) {
    for (int64_t j = 0; j < part.columns; j++) {
        const double factor = by.alternate_columns && (part.column + j) % 2 ? -by.factor : by.factor;
        const double by_parity[2] = {factor, by.alternate_rows ? -factor : factor};
        for (int64_t i = 0; i < part.rows; i++)
            values[j][i] *= by_parity[(part.row + i) & 1];
    }
}

static void rescale_submatrix(void *context, submatrix part, desk *at) {
    const copying *work = context;
    read_submatrix(&work->from, part, at->tiles[0]);
    for (int p = 0; p < work->from.type->parts; p++)
        rescale_plane(at->tiles[0][p], part, work->by);
    write_submatrix(&work->to, part, at->tiles[0]);
}

static void rescale(const dataset *data, operand which, void *from, void *to, rescaling by) {
    copying work = {.from = oracles[data->problem.op]->view(&data->problem, which, from), .by = by};
    // Without its structure, the poison outside a triangle is copied too.
    work.from.structure = GENERAL;
    work.to = work.from;
    work.to.data = to;
    for_each_tile(whole(&work.from), work.from.batch, rescale_submatrix, &work);
}

void change_operand(const dataset *data, operand which, void *to) {
    const input_change change = oracles[data->problem.op]->change(&data->problem);
    rescale(data, which, data->operands[which], to, change.operands[which]);
}

void undo_change(const dataset *data, void *answer) {
    const operation *op = &operations[data->problem.op];
    rescale(data, op->output, answer, answer, oracles[data->problem.op]->change(&data->problem).undo_answer);
}

typedef struct hashing {
    matrix of;
    atomic_uint_fast64_t total;
} hashing;

static uint64_t hash_plane(plane values, submatrix part, int which) {
    uint64_t total = 0;
    for (int64_t j = 0; j < part.columns; j++) {
        const uint64_t key = random_bits((uint64_t)part.entry << 32 | which, (uint64_t)(part.column + j));
        for (int64_t i = 0; i < part.rows; i++) {
            const double value = isfinite(values[j][i]) ? values[j][i] + 0.0 : INFINITY;
            uint64_t bits;
            memcpy(&bits, &value, sizeof bits);
            total += random_bits(key ^ bits, (uint64_t)(part.row + i));
        }
    }
    return total;
}

static void hash_submatrix(void *context, submatrix part, desk *at) {
    hashing *work = context;
    read_submatrix(&work->of, part, at->tiles[0]);
    for (int p = 0; p < work->of.type->parts; p++)
        work->total += hash_plane(at->tiles[0][p], part, p);
}

uint64_t answer_fingerprint(const dataset *data, void *answer) {
    hashing work = {.of = stored_matrix(&data->problem, operations[data->problem.op].output, answer)};
    for_each_tile(whole(&work.of), work.of.batch, hash_submatrix, &work);
    return work.total;
}
