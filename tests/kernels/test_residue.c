// `residue` against sums in more than double precision: its accuracy, its guard's bound, and the ends of its
// number systems. Usage: test_residue host|cuda
#include "direct.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

_Static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 11, "the sums here must be better than any under test");

// What the docs promise on any data that the guard accepts.
static const double PROMISED_RATIO = 14;

typedef struct subject {
    const char *variant;
    tilemark_precision precision;
    int architecture;
} subject;

// C = A^H B, with the operands by line. A real precision sees only the real parts.
typedef struct product {
    int m, n, k;
    double complex (*a)(int line, int k), (*b)(int line, int k);
} product;

static int gpu = DIRECT_HOST;
static double knob; // What a test varies in its data.

static double *drawn(const subject *tested, int lines, int depth, double complex (*value)(int line, int k)) {
    const size_t parts = tested->precision == TILEMARK_C64 ? 2 : 1;
    double *made = malloc(parts * lines * depth * sizeof *made);
    for (size_t i = 0; i < (size_t)lines * depth; i++) {
        const double complex number = value((int)(i / depth), (int)(i % depth));
        memcpy(made + parts * i, &number, parts * sizeof *made);
    }
    return made;
}

static long double complex at(const subject *tested, const double *values, size_t i) {
    return tested->precision == TILEMARK_C64 ? CMPLXL(values[2 * i], values[2 * i + 1]) : values[i];
}

static long double size_of(long double complex z) { return fabsl(creall(z)) + fabsl(cimagl(z)); }

static double complex not_a_number(int line, int k) { return CMPLX(NAN, line + k); }

// The sum is compensated, since terms that all round one way would spoil even a long double.
static double ratio_of(const subject *tested, const double *a, const double *b, int depth,
                       long double complex got) {
    long double complex sum = 0, lost = 0;
    long double bound = 0;
    for (int k = 0; k < depth; k++) {
        const long double complex x = conjl(at(tested, a, k)), y = at(tested, b, k);
        const long double complex term = x * y - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
        bound += size_of(x) * size_of(y);
    }
    if (!isfinite(bound))
        return isfinite(size_of(got)) ? INFINITY : 0;
    return got == sum            ? 0
           : isnan(size_of(got)) ? INFINITY
                                 : (double)(size_of(got - sum) / (DBL_EPSILON * bound));
}

// Netlib's test ratio, over the rows from that one on.
static double worst_ratio_from(int first_row, const subject *tested, product of) {
    srand48(1);
    double *a = drawn(tested, of.m, of.k, of.a), *b = drawn(tested, of.n, of.k, of.b);
    double *c = drawn(tested, of.n, of.m, not_a_number);
    const tilemark_problem problem = {.op = TILEMARK_GEMM,
                                      .precision = tested->precision,
                                      .transa = TILEMARK_CONJ_TRANS,
                                      .m = of.m,
                                      .n = of.n,
                                      .k = of.k,
                                      .alpha = {1, 0},
                                      .lda = of.k,
                                      .ldb = of.k,
                                      .ldc = of.m,
                                      .batch = 1,
                                      .a = a,
                                      .b = b,
                                      .c = c};
    direct variant;
    assert_null(direct_open(&variant, tested->variant, TILEMARK_GEMM, gpu));
    if (gpu == DIRECT_HOST) {
        variant.device.architecture = tested->architecture;
        variant.device.shared_bytes = (tested->architecture == 90 ? 227 : 64) << 10;
    }
    if (gpu != DIRECT_HOST && tested->architecture == 90 && variant.device.architecture != 90)
        skip();
    tilemark_choice choice;
    assert_null(direct_run(&variant, &problem, &choice));
    direct_close(&variant);

    const size_t line = (size_t)of.k * (tested->precision == TILEMARK_C64 ? 2 : 1);
    double worst = 0;
    for (int column = 0; column < of.n; column++)
        for (int row = first_row; row < of.m; row++)
            worst = fmax(worst, ratio_of(tested, a + row * line, b + column * line, of.k,
                                         at(tested, c, (size_t)column * of.m + row)));
    free(a);
    free(b);
    free(c);
    return worst;
}

static double worst_ratio(const subject *tested, product of) { return worst_ratio_from(0, tested, of); }

static void expect_at_most(double ratio, double limit) {
    if (!(ratio <= limit))
        fail_msg("the ratio is %g, above %g, with the knob at %a", ratio, limit, knob);
}

// ---- Data ----

static double fraction(void) { return drand48() + 0x1p-48 * drand48(); }

static double complex uniform(int line __attribute__((unused)), int k __attribute__((unused))) {
    return CMPLX(fraction() - fraction(), fraction() - fraction());
}
static double complex scaled_by_line(int line, int k) {
    return ldexp(1, line % 7 * 120 - 360) * uniform(line, k);
}
static double complex scaled_by_knob(int line, int k) { return knob * uniform(line, k); }
static double complex growing(int line, int k) { return ldexp(1, k - 60) * uniform(line, k); }
static double complex shrinking(int line, int k) { return ldexp(1, 60 - k) * uniform(line, k); }
// The guard would refuse many zeros within a line. Most of these lines' products cancel.
static double complex whole(int line, int k) {
    return line == 3 ? 0 : CMPLX(k >> line % 3 & 1 ? 3 : -3, (k + line) % 4 < 2 ? 1 : -1);
}
static double complex spoilt_at_first(int line, int k) {
    return line < 2 && k == 5 ? (line ? NAN : INFINITY) : uniform(line, k);
}
static double complex all_the_knob(int line, int k __attribute__((unused))) {
    return line % 2 ? knob : CMPLX(-knob, 0);
}

// One value sets the line's scale. All the others are equal, and so round the same way.
static double complex peaked(int line, int k) {
    return k == 0 ? knob : CMPLX(1 + line / 37.0, 1 + line / 41.0);
}
static double complex missing_the_peak(int line, int k) { return k == 0 ? 0 : 1 + line / 43.0; }

// ---- Tests ----

// Rounding the exact sum gives about 0.5 |sum| / bound, and any sum in FP64 several times that.
static void sums_are_nearly_exact(void **state) {
    expect_at_most(worst_ratio(*state, (product){35, 9, 300, uniform, uniform}), 0.15);
    expect_at_most(worst_ratio(*state, (product){35, 9, 300, scaled_by_line, scaled_by_line}), 0.15);
}

static void whole_numbers_are_exact(void **state) {
    expect_at_most(worst_ratio(*state, (product){9, 7, 96, whole, whole}), 0);
}

// From data that the guard accepts with room to spare, through the last that it accepts, to what it refuses.
static void the_bound_holds_where_every_rounding_falls_one_way(void **state) {
    double worst = 0;
    for (int exponent = 5; exponent <= 15; exponent++) {
        knob = ldexp(1, exponent);
        const double ratio = worst_ratio(*state, (product){12, 1, 64, peaked, missing_the_peak});
        expect_at_most(ratio, PROMISED_RATIO);
        worst = fmax(worst, ratio);
    }
    assert_true(worst > 1);
}

static void large_values_that_never_meet_keep_their_precision(void **state) {
    expect_at_most(worst_ratio(*state, (product){5, 3, 120, growing, shrinking}), PROMISED_RATIO);
}

static void values_at_the_ends_of_the_range_keep_their_precision(void **state) {
    const int exponents[] = {-1000, -540, -401, -390, 390, 401, 520, 1000};
    for (size_t i = 0; i < sizeof exponents / sizeof *exponents; i++) {
        knob = ldexp(1, exponents[i]);
        expect_at_most(worst_ratio(*state, (product){3, 2, 20, scaled_by_knob, uniform}), PROMISED_RATIO);
    }
}

static void an_infinity_or_a_nan_costs_only_its_own_tiles(void **state) {
    const product spoilt = {280, 2, 250, spoilt_at_first, uniform};
    expect_at_most(worst_ratio(*state, spoilt), PROMISED_RATIO);
    expect_at_most(worst_ratio_from(256, *state, spoilt), 0.15);
}

// Parallel lines have the largest sums that their norms allow. The real system's product is 2^117.78 and the
// complex one's 2^117.68, so these norms lie on both sides of where each must halve its scale.
static void the_largest_sums_do_not_wrap_round(void **state) {
    const double products[] = {
        256.0 * 255 * 253 * 251 * 247 * 241 * 239 * 233 * 229 * 227 * 223 * 217 * 211 * 199 * 197,
        241.0 * 233 * 229 * 221 * 205 * 197 * 193 * 181 * 173 * 157 * 149 * 137 * 113 * 109 * 101 * 97};
    const double edge = sqrt(products[((const subject *)*state)->precision == TILEMARK_C64] / 2);
    const double offsets[] = {-0x1p-14, -0x1.01p-16, -0x1p-40, 0x1p-40};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        knob = edge * (1 + offsets[i]);
        expect_at_most(worst_ratio(*state, (product){2, 2, 16, all_the_knob, all_the_knob}), 0.51);
    }
}

// Equal values have equal residues, so some of these lines bring the INT32 sums near their limit.
static double complex equal_along_k(int line, int k __attribute__((unused))) { return 1 + line / 251.0; }

static void the_longest_sums_are_reduced_rightly(void **state) {
    if (gpu == DIRECT_HOST)
        skip();
    expect_at_most(worst_ratio(*state, (product){48, 8, 32768, equal_along_k, equal_along_k}), 2);
    expect_at_most(worst_ratio(*state, (product){9, 5, 70001, uniform, uniform}), 0.15);
}

static void it_is_more_accurate_than_cublas(void **state) {
    if (gpu == DIRECT_HOST)
        skip();
    const subject *tested = *state, peer = {"cublas", tested->precision, 0};
    const product deep = {40, 40, 4096, uniform, uniform};
    const double ours = worst_ratio(tested, deep), theirs = worst_ratio(&peer, deep);
    print_message("test ratio %.3f, cuBLAS's %.3f\n", ours, theirs);
    expect_at_most(ours, theirs);
}

static subject subjects[] = {{"residue.f64.wgmma.256x256x128", TILEMARK_F64, 90},
                             {"residue.c64.wgmma.256x256x128", TILEMARK_C64, 90},
                             {"residue.f64.mma.128x128x128", TILEMARK_F64, 75},
                             {"residue.c64.mma.128x128x128", TILEMARK_C64, 75}};

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "cuda") == 0)
        gpu = 0;
    int failures = 0;
    for (subject *tested = subjects; tested < subjects + sizeof subjects / sizeof *subjects; tested++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(sums_are_nearly_exact, tested),
            cmocka_unit_test_prestate(whole_numbers_are_exact, tested),
            cmocka_unit_test_prestate(the_bound_holds_where_every_rounding_falls_one_way, tested),
            cmocka_unit_test_prestate(large_values_that_never_meet_keep_their_precision, tested),
            cmocka_unit_test_prestate(values_at_the_ends_of_the_range_keep_their_precision, tested),
            cmocka_unit_test_prestate(an_infinity_or_a_nan_costs_only_its_own_tiles, tested),
            cmocka_unit_test_prestate(the_largest_sums_do_not_wrap_round, tested),
            cmocka_unit_test_prestate(the_longest_sums_are_reduced_rightly, tested),
            cmocka_unit_test_prestate(it_is_more_accurate_than_cublas, tested),
        };
        print_message("%s\n", tested->variant);
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures != 0;
}
