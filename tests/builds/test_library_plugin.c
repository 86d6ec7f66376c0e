// A libtilemark as a plug-in. These stand in front of OpenBLAS, so their rows are moved to the host.
#include "../runner/support.h"

#include "variants/catalog.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST, LATEST, LIBRARIES };

// Loads both at once, and gives each one's row for the operation.
static void load_rows(tilemark_op op, tilemark_variant rows[LIBRARIES]) {
    char first[PATH_MAX], latest[PATH_MAX];
    snprintf(first, sizeof first, "first=%s", getenv("BUILD_FIRST_LIBRARY"));
    snprintf(latest, sizeof latest, "latest=%s", getenv("BUILD_LIBRARY"));
    variant_list catalog;
    error err = {0};
    catalog_load((string_list){(const char *[]){first, latest}, LIBRARIES}, 0, &catalog, &err);
    assert_string_equal(err.message, "");
    for (size_t i = 0; i < LIBRARIES; i++) {
        const tilemark_variant *row = &catalog.rows[catalog.count - 2 * (LIBRARIES - i) + op];
        assert_string_equal(row->name, i == FIRST ? "first:auto" : "latest:auto");
        assert_int_equal(row->device, TILEMARK_CUDA);
        rows[i] = *as_declared(row);
        rows[i].device = TILEMARK_HOST;
    }
}

static void each_release_runs_both_operations(void **state) {
    (void)state;
    tilemark_variant gemm[LIBRARIES], trsm[LIBRARIES];
    load_rows(TILEMARK_GEMM, gemm);
    load_rows(TILEMARK_TRSM, trsm);
    runner *host = open_runner(test_settings());
    for (size_t i = 0; i < LIBRARIES; i++) {
        assert_runs_as(host, &gemm[i], gemm_case(20, 9, 11), ROW_PASS, "");
        assert_runs_as(host, &trsm[i], trsm_case(20, 9), ROW_PASS, "");
    }
    runner_close(host);
}

static void the_first_release_is_not_given_what_came_later(void **state) {
    (void)state;
    tilemark_variant rows[LIBRARIES];
    load_rows(TILEMARK_GEMM, rows);
    runner *host = open_runner(test_settings());
    test_case biased = gemm_case(20, 9, 11);
    biased.problem.has_bias = true;
    assert_runs_as(host, &rows[FIRST], biased, ROW_SKIPPED, "bias");
    assert_runs_as(host, &rows[LATEST], biased, ROW_PASS, "");
    assert_false(rows[FIRST].precisions >> TILEMARK_E4M3);
    assert_true(rows[LATEST].precisions >> TILEMARK_E4M3 & 1);
    runner_close(host);
}

static void a_problem_that_the_library_refuses_is_declined_in_its_words(void **state) {
    (void)state;
    tilemark_variant rows[LIBRARIES];
    load_rows(TILEMARK_GEMM, rows);
    tilemark_problem problem = gemm_case(20, 9, 11).problem;
    problem.lda = 1;
    const char *reason = rows[FIRST].accepts(&(tilemark_call){.variant = &rows[FIRST], .problem = &problem});
    assert_true(reason && strstr(reason, "lda"));
}

int main(void) {
    tested_device = DEVICE_HOST;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_release_runs_both_operations),
        cmocka_unit_test(the_first_release_is_not_given_what_came_later),
        cmocka_unit_test(a_problem_that_the_library_refuses_is_declined_in_its_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
