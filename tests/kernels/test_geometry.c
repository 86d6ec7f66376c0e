// Properties of the sub-problem geometry, on problems drawn from a fixed seed.
#include "core/formats.h"
#include "core/geometry.h"
#include "operation.h"
#include "precision.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SEED = 2008, TRIALS = 2000, MAX_SIZE = 12, MAX_PAD = 3 };

// Only addresses in these are compared; nothing is read.
static char memory[OPERAND_COUNT][MAX_SIZE * (MAX_SIZE + MAX_PAD) * 16];

static int64_t between(int64_t low, int64_t high) { return low + lrand48() % (high - low + 1); }

static tilemark_problem random_problem(void) {
    tilemark_problem p = {.batch = 1, .a = memory[OPERAND_A], .b = memory[OPERAND_B], .c = memory[OPERAND_C]};
    p.op = between(TILEMARK_GEMM, TILEMARK_TRSM);
    p.precision = between(0, precision_count - 1);
    p.layout = between(0, 1);
    p.transa = between(0, 2);
    p.transb = between(0, 2);
    p.side = between(0, 1);
    p.uplo = between(0, 1);
    p.m = between(1, MAX_SIZE);
    p.n = between(1, MAX_SIZE);
    p.k = p.op == TILEMARK_GEMM ? between(1, MAX_SIZE) : 0;
    p.lda = tight_leading_dimension(&p, OPERAND_A) + between(0, MAX_PAD);
    p.ldb = tight_leading_dimension(&p, OPERAND_B) + between(0, MAX_PAD);
    p.ldc = p.op == TILEMARK_GEMM ? tight_leading_dimension(&p, OPERAND_C) + between(0, MAX_PAD) : 0;
    return p;
}

// A TRSM's window lies on the diagonal.
static window random_region(tilemark_op op, extent whole) {
    window r = {{between(0, whole.y - 1), between(0, whole.x - 1), between(0, whole.depth - 1)}, {0}};
    r.size = (extent){between(1, whole.y - r.offset.y), between(1, whole.x - r.offset.x),
                      between(1, whole.depth - r.offset.depth)};
    if (op == TILEMARK_TRSM) {
        r.offset.depth = r.offset.y;
        r.size.depth = r.size.y;
    }
    return r;
}

// The three elements that meet in one multiply-add.
typedef struct term {
    const char *a, *b, *c;
} term;

static int64_t element_bytes(const tilemark_problem *p, const void *base) {
    return (int64_t)FORMATS[base == p->c ? result_format(p) : p->precision].bytes;
}

static const char *placed(const tilemark_problem *p, const void *base, placement where, int64_t i,
                          int64_t j) {
    const int64_t index = where.offset + i * where.row_stride + j * where.column_stride;
    return (const char *)base + index * element_bytes(p, base);
}

static term term_by_geometry(const tilemark_problem *p, const geometry *g, extent at) {
    const bool gemm = p->op == TILEMARK_GEMM, traded = gemm && g->swapped;
    const char *first = placed(p, traded ? p->b : p->a, g->a, at.y, at.depth);
    const char *second = placed(p, traded ? p->a : p->b, g->b, at.depth, at.x);
    return (term){traded ? second : first, traded ? first : second,
                  placed(p, gemm ? p->c : p->b, g->c, at.y, at.x)};
}

// Element (i, j) of op(M), as BLAS defines it.
static const char *element(const tilemark_problem *p, const void *base, int64_t ld, tilemark_trans trans,
                           int64_t i, int64_t j) {
    const bool by_rows = (p->layout == TILEMARK_ROW_MAJOR) != (trans != TILEMARK_NO_TRANS);
    return (const char *)base + (by_rows ? i * ld + j : i + j * ld) * element_bytes(p, base);
}

static term term_by_definition(const tilemark_problem *p, int64_t i, int64_t j, int64_t l) {
    const tilemark_trans plain = TILEMARK_NO_TRANS;
    if (p->op == TILEMARK_GEMM)
        return (term){element(p, p->a, p->lda, p->transa, i, l), element(p, p->b, p->ldb, p->transb, l, j),
                      element(p, p->c, p->ldc, plain, i, j)};
    const char *result = element(p, p->b, p->ldb, plain, i, j);
    if (p->side == TILEMARK_LEFT)
        return (term){element(p, p->a, p->lda, p->transa, i, l), element(p, p->b, p->ldb, plain, l, j),
                      result};
    return (term){element(p, p->a, p->lda, p->transa, l, j), element(p, p->b, p->ldb, plain, i, l), result};
}

static void assert_same_term(term got, term expected) { assert_memory_equal(&got, &expected, sizeof got); }

static void a_geometry_has_the_terms_of_its_problem(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const tilemark_problem p = random_problem();
        const geometry g = geometry_of(&p);
        const extent at = random_region(TILEMARK_GEMM, g.size).offset;
        assert_int_equal(g.swapped ? g.size.x : g.size.y, p.m);
        assert_int_equal(g.swapped ? g.size.y : g.size.x, p.n);
        assert_int_equal(g.size.depth, operations[p.op].depth(&p));
        assert_same_term(term_by_geometry(&p, &g, at),
                         term_by_definition(&p, g.swapped ? at.x : at.y, g.swapped ? at.y : at.x, at.depth));
    }
}

static void lower_names_the_triangle_that_is_stored(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const tilemark_problem p = random_problem();
        const geometry g = geometry_of(&p);
        if (p.op != TILEMARK_TRSM || g.size.y < 2)
            continue;
        const bool lower = p.uplo == TILEMARK_LOWER;
        assert_ptr_equal(placed(&p, p.a, g.a, g.lower, !g.lower),
                         element(&p, p.a, p.lda, TILEMARK_NO_TRANS, lower, !lower));
    }
}

static void a_whole_geometry_gives_its_problem_back(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const tilemark_problem p = random_problem();
        const geometry g = geometry_of(&p);
        const tilemark_problem back = geometry_problem(&p, &g);
        assert_memory_equal(&back, &p, sizeof p);
    }
}

static void the_problem_of_a_part_has_the_terms_of_that_region(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const tilemark_problem p = random_problem();
        const geometry whole = geometry_of(&p);
        const window r = random_region(p.op, whole.size);
        const geometry part = geometry_part(&whole, r);
        const tilemark_problem sub = geometry_problem(&p, &part);
        const geometry again = geometry_of(&sub);
        assert_memory_equal(&again.size, &r.size, sizeof r.size);
        const extent at = random_region(TILEMARK_GEMM, r.size).offset;
        const extent in_whole = {r.offset.y + at.y, r.offset.x + at.x, r.offset.depth + at.depth};
        assert_same_term(term_by_geometry(&sub, &again, at), term_by_geometry(&p, &whole, in_whole));
    }
}

static void the_column_major_form_has_the_same_geometry(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const tilemark_problem p = random_problem(), q = geometry_column_major(&p);
        const geometry before = geometry_of(&p), after = geometry_of(&q);
        assert_int_equal(q.layout, TILEMARK_COL_MAJOR);
        assert_memory_equal(&after.size, &before.size, sizeof after.size);
        assert_int_equal(after.lower, before.lower);
        const extent at = random_region(TILEMARK_GEMM, before.size).offset;
        const term t = term_by_geometry(&q, &after, at);
        assert_same_term(q.a == p.a ? t : (term){t.b, t.a, t.c}, term_by_geometry(&p, &before, at));
    }
}

static void mark(int visits[MAX_SIZE][MAX_SIZE][MAX_SIZE], window r, int step) {
    for (int64_t y = r.offset.y; y < r.offset.y + r.size.y; y++)
        for (int64_t x = r.offset.x; x < r.offset.x + r.size.x; x++)
            for (int64_t depth = r.offset.depth; depth < r.offset.depth + r.size.depth; depth++)
                visits[y][x][depth] += step;
}

static void the_pieces_of_a_cut_cover_it_exactly_once(void **state) {
    (void)state;
    static const int none[MAX_SIZE][MAX_SIZE][MAX_SIZE];
    for (int trial = 0; trial < TRIALS; trial++) {
        const extent whole = {between(0, MAX_SIZE), between(0, MAX_SIZE), between(1, MAX_SIZE)};
        const extent piece = {between(1, MAX_SIZE + 1), between(1, MAX_SIZE + 1), between(1, MAX_SIZE + 1)};
        const cut pieces = geometry_cut(whole, piece);
        int visits[MAX_SIZE][MAX_SIZE][MAX_SIZE] = {0};
        mark(visits, (window){{0}, whole}, -1);
        for (int64_t i = 0; i < geometry_piece_count(&pieces); i++) {
            const window r = geometry_piece(&pieces, i);
            assert_in_range(r.size.y, 1, piece.y);
            assert_in_range(r.size.x, 1, piece.x);
            assert_in_range(r.size.depth, 1, piece.depth);
            mark(visits, r, 1);
        }
        assert_memory_equal(visits, none, sizeof none);
    }
}

static void an_empty_sum_still_has_pieces_to_scale(void **state) {
    (void)state;
    const cut pieces = geometry_cut((extent){5, 7, 0}, (extent){INT64_MAX, 4, INT64_MAX});
    const window last = geometry_piece(&pieces, 1), expected = {{0, 4, 0}, {5, 3, 0}};
    assert_int_equal(geometry_piece_count(&pieces), 2);
    assert_memory_equal(&last, &expected, sizeof last);
}

static void assert_tile(tile_shape tile, size_t line_bytes, size_t lines) {
    assert_int_equal(tile.pitch_bytes % 16, 0);
    assert_in_range(tile.pitch_bytes, line_bytes, line_bytes + 15);
    assert_int_equal(tile.height, lines);
    assert_int_equal(tile.bytes, tile.pitch_bytes * lines);
}

static void a_tile_has_the_least_aligned_pitch_and_turns_with_the_side(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const extent step = {between(1, 256), between(1, 256), between(1, 256)};
        const tilemark_precision type = between(0, precision_count - 1);
        const int padding = (int)between(0, 4);
        const size_t bytes = precisions[type].bytes;
        const tile_set left = geometry_tiles(step, type, TILEMARK_LEFT, padding);
        assert_tile(left.a, (step.y + padding) * bytes, step.depth);
        assert_tile(left.b, (step.depth + padding) * bytes, step.x);
        assert_tile(left.c, (step.y + padding) * bytes, step.x);
        const tile_set right = geometry_tiles(step, type, TILEMARK_RIGHT, padding);
        assert_tile(right.a, (step.depth + padding) * bytes, step.y);
        assert_tile(right.b, (step.x + padding) * bytes, step.depth);
        assert_tile(right.c, (step.x + padding) * bytes, step.y);
    }
}

int main(void) {
    srand48(SEED);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_geometry_has_the_terms_of_its_problem),
        cmocka_unit_test(lower_names_the_triangle_that_is_stored),
        cmocka_unit_test(a_whole_geometry_gives_its_problem_back),
        cmocka_unit_test(the_problem_of_a_part_has_the_terms_of_that_region),
        cmocka_unit_test(the_column_major_form_has_the_same_geometry),
        cmocka_unit_test(the_pieces_of_a_cut_cover_it_exactly_once),
        cmocka_unit_test(an_empty_sum_still_has_pieces_to_scale),
        cmocka_unit_test(a_tile_has_the_least_aligned_pitch_and_turns_with_the_side)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
