// Random calls of the library, with operands placed as the harness never places them: shared by a batch, or
// interleaved. The data keep the arithmetic exact. Usage: test_placements host|cuda
#include "device/backend.h"
#include "precision.h"

#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const backend *device = &host_backend;
static void *stream;
static int trials = 70;

static int pick(int choices) { return (int)(lrand48() % choices); }
static int pick_size(void) { return pick(3) ? 1 + pick(pick(2) ? 12 : 140) : 8 * pick(10); }

// An operand after its transpose, in a buffer that holds NaN wherever a call may not read.
typedef struct operand {
    const precision *type;
    int64_t rows, columns, ld, stride, offset;
    bool by_rows, conjugated;
    size_t count;
    double complex *values;
    char *on_device;
} operand;

static operand place(const tilemark_problem *p, tilemark_trans trans, int64_t rows, int64_t columns,
                     bool is_input) {
    operand made = {&precisions[p->precision],
                    rows,
                    columns,
                    .offset = pick(4) == 0,
                    .by_rows = (p->layout == TILEMARK_ROW_MAJOR) == (trans == TILEMARK_NO_TRANS),
                    .conjugated = trans == TILEMARK_CONJ_TRANS};
    const int64_t length = made.by_rows ? columns : rows, lines = made.by_rows ? rows : columns;
    const int64_t pitch = pick(2) ? length / 8 * 8 + 8 : length + (length == 0 || pick(2));
    const bool interleaved = pick(3) == 0;
    made.ld = interleaved ? pitch * p->batch : pitch;
    made.stride = is_input && pick(3) == 0 ? 0 : interleaved ? pitch : pitch * lines + (pick(4) == 0);
    made.count = made.offset + made.stride * p->batch + made.ld * lines + 1;
    made.values = calloc(made.count, sizeof *made.values);
    assert_non_null(made.values);
    for (size_t i = 0; made.values && i < made.count; i++)
        made.values[i] = NAN;
    return made;
}

static double complex *at(const operand *self, int64_t entry, int64_t i, int64_t j) {
    return &self->values[self->offset + entry * self->stride +
                         (self->by_rows ? i * self->ld + j : i + j * self->ld)];
}

static double complex value_at(const operand *self, int64_t entry, int64_t i, int64_t j) {
    return self->conjugated ? conj(*at(self, entry, i, j)) : *at(self, entry, i, j);
}

#define FOR_EACH_ELEMENT(self, problem)                                                                      \
    for (int64_t entry = 0; entry < (problem).batch; entry++)                                                \
        for (int64_t j = 0; j < (self).columns; j++)                                                         \
            for (int64_t i = 0; i < (self).rows; i++)

static double complex pick_value(const precision *type) {
    const double real = pick(3) - 1;
    return type->parts == 2 ? real + (pick(3) - 1) * I : real;
}

static char *stored_copy(const operand *self) {
    char *stored = malloc(self->count * self->type->bytes);
    assert_non_null(stored);
    for (size_t i = 0; i < self->count; i++)
        self->type->stored->store(stored + i * self->type->bytes, (double *)&self->values[i],
                                  self->type->parts);
    return stored;
}

// Returns the pointer for the call.
static void *upload(operand *self) {
    char *stored = stored_copy(self);
    self->on_device = device->allocate(self->count * self->type->bytes);
    assert_non_null(self->on_device);
    device->copy(self->on_device, stored, self->count * self->type->bytes);
    free(stored);
    return self->on_device + self->offset * self->type->bytes;
}

// The whole buffer on the device must equal the values, once they are rounded to its type.
static void expect_and_release(operand self, int trial) {
    const precision *type = self.type;
    char *expected = stored_copy(&self), *found = stored_copy(&self);
    device->copy(found, self.on_device, self.count * type->bytes);
    for (size_t i = 0; i < self.count * type->parts; i++) {
        double want, got;
        type->stored->load(&want, expected + i * type->bytes / type->parts, 1);
        type->stored->load(&got, found + i * type->bytes / type->parts, 1);
        if (got != want && !(isnan(got) && isnan(want)))
            fail_msg("trial %d, %s: number %zu is %g, not %g", trial, type->name, i, got, want);
    }
    device->release(self.on_device, self.count * type->bytes);
    free(self.values), free(expected), free(found);
}

// With no more workspace than it asks for.
static void call(const tilemark_problem *problem) {
    tilemark_context context = {.stream = stream};
    assert_int_equal(tilemark_workspace(&context, problem), TILEMARK_SUCCESS);
    const size_t bytes = context.workspace_bytes = context.needed_bytes;
    context.workspace = bytes ? device->allocate(bytes) : NULL;
    if (tilemark_run(&context, problem))
        fail_msg("%s", context.message);
    assert_null(device->finish());
    if (bytes)
        device->release(context.workspace, bytes);
}

static tilemark_problem pick_problem(tilemark_op op, tilemark_precision type) {
    tilemark_problem p = {.op = op, .precision = type};
    p.layout = pick(2), p.transa = pick(3), p.transb = pick(3);
    p.side = pick(2), p.uplo = pick(2), p.diag = pick(2);
    p.m = pick_size(), p.n = pick_size(), p.k = pick(8) ? pick_size() : 600;
    p.batch = 1 + pick(p.m * p.n > 2000 ? 2 : 9);
    p.alpha.real = pick(8) ? 2 : 0, p.beta.real = -pick(2);
    return p;
}

static void expect_product(tilemark_problem p, int trial) {
    operand a = place(&p, p.transa, p.m, p.k, true), b = place(&p, p.transb, p.k, p.n, true),
            c = place(&p, TILEMARK_NO_TRANS, p.m, p.n, false);
    FOR_EACH_ELEMENT (a, p)
        *at(&a, entry, i, j) = pick_value(a.type);
    FOR_EACH_ELEMENT (b, p)
        *at(&b, entry, i, j) = pick_value(b.type);
    FOR_EACH_ELEMENT (c, p)
        *at(&c, entry, i, j) = p.beta.real == 0 ? NAN : pick_value(c.type);
    p.a = upload(&a), p.lda = a.ld, p.stride_a = a.stride;
    p.b = upload(&b), p.ldb = b.ld, p.stride_b = b.stride;
    p.c = upload(&c), p.ldc = c.ld, p.stride_c = c.stride;
    if (p.alpha.real == 0 || p.k == 0)
        p.a = p.b = NULL;
    call(&p);

    FOR_EACH_ELEMENT (c, p) {
        double complex sum = p.beta.real == 0 ? 0 : p.beta.real * *at(&c, entry, i, j);
        for (int64_t k = 0; k < p.k; k++)
            sum += p.alpha.real * value_at(&a, entry, i, k) * value_at(&b, entry, k, j);
        *at(&c, entry, i, j) = sum;
    }
    expect_and_release(a, trial), expect_and_release(b, trial), expect_and_release(c, trial);
}

static bool is_read(const tilemark_problem *p, int64_t i, int64_t j) {
    const bool lower = (p->uplo == TILEMARK_LOWER) == (p->transa == TILEMARK_NO_TRANS);
    return i == j ? p->diag == TILEMARK_NON_UNIT : (i > j) == lower;
}

static double complex triangle_at(const tilemark_problem *p, const operand *a, int64_t entry, int64_t i,
                                  int64_t j) {
    return is_read(p, i, j) ? value_at(a, entry, i, j) : i == j;
}

// B is made from a solution that is picked first.
static void expect_solution(tilemark_problem p, int trial) {
    const bool left = p.side == TILEMARK_LEFT;
    const int64_t order = left ? p.m : p.n;
    operand a = place(&p, p.transa, order, order, true), b = place(&p, TILEMARK_NO_TRANS, p.m, p.n, false),
            x = b;
    x.values = calloc(x.count, sizeof *x.values);
    assert_non_null(x.values);
    FOR_EACH_ELEMENT (a, p)
        *at(&a, entry, i, j) = !is_read(&p, i, j) ? NAN : i == j ? 1 + pick(2) : pick_value(a.type);
    FOR_EACH_ELEMENT (x, p)
        *at(&x, entry, i, j) = pick_value(x.type);
    FOR_EACH_ELEMENT (b, p) {
        double complex sum = 0;
        for (int64_t k = 0; k < order; k++)
            sum += left ? triangle_at(&p, &a, entry, i, k) * *at(&x, entry, k, j)
                        : *at(&x, entry, i, k) * triangle_at(&p, &a, entry, k, j);
        *at(&b, entry, i, j) = sum;
    }
    p.a = upload(&a), p.lda = a.ld, p.stride_a = a.stride;
    p.b = upload(&b), p.ldb = b.ld, p.stride_b = b.stride;
    if (p.alpha.real == 0)
        p.a = NULL;
    call(&p);

    FOR_EACH_ELEMENT (b, p)
        *at(&b, entry, i, j) = p.alpha.real * *at(&x, entry, i, j);
    expect_and_release(a, trial), expect_and_release(b, trial);
    free(x.values);
}

static void products_are_exact_wherever_their_operands_lie(void **state) {
    (void)state;
    for (int trial = 0; trial < trials; trial++)
        expect_product(pick_problem(TILEMARK_GEMM, trial % (TILEMARK_C64 + 1)), trial);
}

static void solves_are_exact_wherever_their_operands_lie(void **state) {
    (void)state;
    const tilemark_precision types[] = {TILEMARK_F32, TILEMARK_F64, TILEMARK_C32, TILEMARK_C64};
    for (int trial = 0; trial < trials; trial++)
        expect_solution(pick_problem(TILEMARK_TRSM, types[trial % 4]), trial);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "cuda") == 0)
        device = &cuda_backend, trials = 1000;
    device_facts facts = {0};
    if (device->open(0, &facts, &stream))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_exact_wherever_their_operands_lie),
        cmocka_unit_test(solves_are_exact_wherever_their_operands_lie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
