// Seeded random cases through every variant in the registry, so that a new variant needs no test of its own.
#include "support.h"

#include "random.h"
#include "variants/registry.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct dice {
    uint64_t key, rolls;
} dice;

static int roll(dice *with, int sides) {
    return (int)(random_bits(with->key, with->rolls++) % (uint64_t)sides);
}

// A tile multiple, its neighbour, a size of next to nothing, or any size.
static int64_t random_size(dice *with, int most, bool whole_tiles) {
    const int multiple = 32 * (1 + roll(with, most / 32));
    if (whole_tiles)
        return multiple;
    const int choices[] = {multiple - 1, multiple + 1, roll(with, 4), 1 + roll(with, most),
                           1 + roll(with, most)};
    return choices[roll(with, 5)];
}

static tilemark_scalar random_scalar(dice *with, tilemark_precision type) {
    const double choices[] = {1, 1, 0, -1, 0.7, -2.5, 1.3, 1e-3};
    const double real = choices[roll(with, 8)];
    if (is_integer(&precisions[type]))
        return (tilemark_scalar){rint(real), 0};
    return (tilemark_scalar){real, precisions[type].parts > 1 && roll(with, 2) ? choices[roll(with, 8)] : 0};
}

// What a group of cases has in common.
typedef struct kind {
    tilemark_op op;
    tilemark_precision precision;
    bool batched;
} kind;

// Half of the batches are many tiny matrices, which get kernels of their own.
static test_case random_shape(dice *with, kind of, int most, bool plain) {
    const bool tiny = of.batched && roll(with, 2);
    int64_t sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = tiny ? (plain ? 4 << roll(with, 3) : 1 + roll(with, most / 16 + 8))
                        : random_size(with, of.batched ? most * 2 / 3 : most, plain);
    test_case test =
        of.op == TILEMARK_GEMM ? gemm_case(sizes[0], sizes[1], sizes[2]) : trsm_case(sizes[0], sizes[1]);
    test.problem.precision = of.precision;
    test.problem.batch = of.batched ? 2 + roll(with, tiny ? most / 2 : 3) : 1;
    return test;
}

static void add_extras(dice *with, tilemark_problem *problem) {
    const precision *type = &precisions[problem->precision];
    problem->stride_a *= roll(with, 2);
    if (problem->op != TILEMARK_GEMM)
        return;
    problem->stride_b *= roll(with, 2);
    problem->has_bias = roll(with, 2);
    problem->scale = type->has_scales ? roll(with, 3) : TILEMARK_SCALE_TENSOR;
    problem->output = roll(with, 3);
    if (!can_give(type, result_precision(problem)) || result_precision(problem) == &precisions[type->result])
        problem->output = TILEMARK_OUTPUT_DEFAULT;
}

// A quarter of the cases are plain, since some variants take nothing else.
static test_case random_case(dice *with, kind of, int most) {
    const tilemark_op op = of.op;
    const bool plain = roll(with, 4) == 0;
    test_case test = random_shape(with, of, most, plain);
    tilemark_problem *problem = &test.problem;
    do
        test.data = roll(with, pattern_count);
    while (op == TILEMARK_GEMM ? patterns[test.data].trsm_only : patterns[test.data].gemm_only);
    problem->layout = roll(with, 2);
    if (!plain || roll(with, 2)) {
        problem->transa = roll(with, 3);
        problem->alpha = random_scalar(with, of.precision);
        if (op == TILEMARK_GEMM) {
            problem->transb = roll(with, 3);
            if (roll(with, 3))
                problem->beta = random_scalar(with, of.precision);
        } else {
            problem->side = roll(with, 2);
            problem->uplo = roll(with, 2);
            problem->diag = roll(with, 2);
        }
    }
    pad_case(&test, plain ? 0 : roll(with, 5));
    if (!plain && roll(with, 2))
        add_extras(with, problem);
    for (int which = 0; which < operations[op].operands && !plain; which++)
        test.offset[which] = roll(with, 2) * roll(with, 5);
    return test;
}

static void print_failure(const test_case *test, const char *variant, const char *reason) {
    const tilemark_problem *p = &test->problem;
    print_error("%s: %s %s %" PRId64 " x %" PRId64 " x %" PRId64 ", batch %" PRId64
                ", %s data, layout %d, trans %d %d, side %d, uplo %d, diag %d, alpha %g%+gi, beta %g%+gi, "
                "lda %" PRId64 ", strides %" PRId64 " %" PRId64 ", output %d, scale %d, bias %d: %s\n",
                variant, operations[p->op].name, precisions[p->precision].name, p->m, p->n, p->k, p->batch,
                patterns[test->data].name, p->layout, p->transa, p->transb, p->side, p->uplo, p->diag,
                p->alpha.real, p->alpha.imag, p->beta.real, p->beta.imag, p->lda, p->stride_a, p->stride_b,
                p->output, p->scale, p->has_bias, reason);
}

enum { MOST_VARIANTS = 256 };

static size_t variants_for(kind of, tilemark_device_kind device, const tilemark_variant **chosen) {
    const variant_list all = registry_variants();
    size_t count = 0;
    for (const tilemark_variant *row = all.rows; row < all.rows + all.count; row++)
        if (row->op == of.op && row->device == device && row->precisions >> of.precision & 1) {
            assert_true(count < MOST_VARIANTS);
            chosen[count++] = row;
        }
    return count;
}

// Single FP32 matrices have the most kernels, and get the most cases.
static int case_count(kind of) {
    const bool is_main_kind = of.precision == TILEMARK_F32 && !of.batched;
    if (tested_device == DEVICE_HOST)
        return is_main_kind ? 48 : 12;
    return is_main_kind ? 200 : 30;
}

// A GPU may lack what a variant needs, and the emulator lacks nothing. Any variant but these may decline
// batches. The libraries take few shapes of bytes.
static bool must_take_some(const tilemark_variant *variant, kind of) {
    return (variant->flags & TILEMARK_PEER && precisions[of.precision].bytes > 1) ||
           strcmp(variant->name, "auto") == 0 || (tested_device == DEVICE_HOST && !of.batched);
}

// Returns the number of failures.
static int check_kind(runner *device, kind of, uint64_t seed) {
    const tilemark_variant *variants[MOST_VARIANTS];
    static outcome outcomes[MOST_VARIANTS];
    int passes[MOST_VARIANTS] = {0}, failures = 0;
    const size_t count = variants_for(of, runner_device(device)->kind, variants);
    assert_int_equal(count == 0, of.op == TILEMARK_TRSM && precisions[of.precision].on_tensor_cores);
    dice with = {random_bits(seed, of.op + 2 * (of.batched + 2 * of.precision)), 0};
    for (int i = 0; i < case_count(of); i++) {
        const test_case test = random_case(&with, of, tested_device == DEVICE_HOST ? 96 : 640);
        error err;
        assert_int_equal(runner_run(device, &(job){&test, variants, count, NULL}, outcomes, &err),
                         EXIT_PASSED);
        for (size_t v = 0; v < count; v++) {
            passes[v] += outcomes[v].status == ROW_PASS;
            if (outcomes[v].status != ROW_PASS && outcomes[v].status != ROW_SKIPPED) {
                print_failure(&test, variants[v]->name, outcomes[v].reason);
                failures++;
            }
        }
    }
    for (size_t v = 0; v < count; v++)
        if (passes[v] == 0 && must_take_some(variants[v], of)) {
            print_error("%s passed no %s %s: %s\n", variants[v]->name, precisions[of.precision].name,
                        of.batched ? "batch" : "case", outcomes[v].reason);
            failures++;
        }
    return failures;
}

// TILEMARK_SEED tries other cases.
static void check_random_cases(tilemark_op op) {
    run_settings settings = test_settings();
    const char *seed = getenv("TILEMARK_SEED");
    settings.seed = seed ? strtoull(seed, NULL, 10) : 1;
    // As sm_90, the emulator runs the Hopper kernels too.
    settings.as_architecture = tested_device == DEVICE_HOST ? 90 : 0;
    runner *device = open_runner(settings);
    int failures = 0;
    for (int type = 0; type < precision_count; type++)
        for (int batched = 0; batched < 2; batched++)
            failures += check_kind(device, (kind){op, type, batched}, settings.seed);
    runner_close(device);
    assert_int_equal(failures, 0);
}

static void every_gemm_variant_passes_random_cases(void **state) {
    (void)state;
    check_random_cases(TILEMARK_GEMM);
}

static void every_trsm_variant_passes_random_cases(void **state) {
    (void)state;
    check_random_cases(TILEMARK_TRSM);
}

int run_property_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_gemm_variant_passes_random_cases),
                                       cmocka_unit_test(every_trsm_variant_passes_random_cases)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
