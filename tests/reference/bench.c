// Plain FP32 GEMM and TRSM, written from BLAS's definitions.
#include "bench.h"

#include <stdlib.h>

tilemark_problem gemm(int64_t m, int64_t n, int64_t k) {
    return (tilemark_problem){.op = TILEMARK_GEMM, .m = m, .n = n, .k = k, .alpha = {1, 0}, .batch = 1};
}

tilemark_problem trsm(int64_t m, int64_t n) {
    tilemark_problem problem = gemm(m, n, 0);
    problem.op = TILEMARK_TRSM;
    return problem;
}

size_t element_count(const tilemark_problem *problem, operand which) {
    const shape size = operations[problem->op].shape_of(problem, which);
    return (size_t)(size.rows * size.columns * problem->batch);
}

typedef struct view {
    float *data;
    int64_t row_step, column_step;
} view;

static view view_of(const tilemark_problem *p, operand which, void *memory, int64_t entry, bool transpose) {
    const shape size = operations[p->op].shape_of(p, which);
    const int64_t down = p->layout == TILEMARK_COL_MAJOR ? 1 : size.columns;
    const int64_t across = p->layout == TILEMARK_COL_MAJOR ? size.rows : 1;
    float *first = memory ? (float *)memory + entry * size.rows * size.columns : NULL;
    return transpose ? (view){first, across, down} : (view){first, down, across};
}

static float *at(view of, int64_t row, int64_t column) {
    return &of.data[row * of.row_step + column * of.column_step];
}

float *element_of(const tilemark_problem *problem, operand which, void *memory, int64_t entry, int64_t row,
                  int64_t column) {
    return at(view_of(problem, which, memory, entry, false), row, column);
}

static void multiply(const tilemark_problem *p, void *const *operands, int64_t entry, float *answer) {
    const view a = view_of(p, OPERAND_A, operands[OPERAND_A], entry, p->transa != TILEMARK_NO_TRANS);
    const view b = view_of(p, OPERAND_B, operands[OPERAND_B], entry, p->transb != TILEMARK_NO_TRANS);
    const view old = view_of(p, OPERAND_C, operands[OPERAND_C], entry, false),
               c = view_of(p, OPERAND_C, answer, entry, false);
    for (int64_t j = 0; j < p->n; j++)
        for (int64_t i = 0; i < p->m; i++) {
            float sum = 0;
            for (int64_t l = 0; l < p->k && a.data && b.data; l++)
                sum += *at(a, i, l) * *at(b, l, j);
            *at(c, i, j) = (float)p->alpha.real * sum + (old.data ? (float)p->beta.real * *at(old, i, j) : 0);
        }
}

static void solve(const tilemark_problem *p, void *const *operands, int64_t entry, float *answer) {
    const bool right = p->side == TILEMARK_RIGHT, flipped = right != (p->transa != TILEMARK_NO_TRANS);
    const bool forwards = flipped != (p->uplo == TILEMARK_LOWER);
    const view a = view_of(p, OPERAND_A, operands[OPERAND_A], entry, flipped);
    const view b = view_of(p, OPERAND_B, operands[OPERAND_B], entry, right),
               x = view_of(p, OPERAND_B, answer, entry, right);
    const int64_t order = right ? p->n : p->m, sides = right ? p->m : p->n;
    for (int64_t j = 0; j < sides && a.data && b.data; j++)
        for (int64_t step = 0; step < order; step++) {
            const int64_t i = forwards ? step : order - 1 - step;
            float rest = (float)p->alpha.real * *at(b, i, j);
            for (int64_t l = forwards ? 0 : i + 1; l < (forwards ? i : order); l++)
                rest -= *at(a, i, l) * *at(x, l, j);
            *at(x, i, j) = p->diag == TILEMARK_UNIT ? rest : rest / *at(a, i, i);
        }
}

void compute(const tilemark_problem *problem, void *const *operands, float *answer) {
    for (int64_t entry = 0; entry < problem->batch; entry++)
        (problem->op == TILEMARK_GEMM ? multiply : solve)(problem, operands, entry, answer);
}

dataset tight_dataset(tilemark_problem problem, pattern_id data, uint64_t seed) {
    problem.lda = tight_leading_dimension(&problem, OPERAND_A);
    problem.ldb = tight_leading_dimension(&problem, OPERAND_B);
    problem.ldc = tight_leading_dimension(&problem, OPERAND_C);
    problem = with_usual_strides(problem);
    return dataset_for(&problem, data, seed);
}

bench open_bench(tilemark_problem problem, pattern_id data, bool fast) {
    const dataset wanted = tight_dataset(problem, data, 1);
    bench made = {.memory = aligned_alloc(64, (size_t)checker_bytes(&wanted, fast)),
                  .answer =
                      calloc(element_count(&problem, operations[problem.op].output) + 1, sizeof(float))};
    checker_open(&made.checker, &wanted, fast, made.memory);
    compute(&problem, made.checker.data.operands, made.answer);
    return made;
}

void close_bench(bench *self) {
    free(self->memory);
    free(self->answer);
}

assessment judge(bench *self) { return checker_assess(&self->checker, self->answer); }
