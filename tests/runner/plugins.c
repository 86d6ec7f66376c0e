// Plug-ins load and are checked like any variant; a faulty one gets an error that names the fault.
#include "support.h"

#include "variants/catalog.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// The build names each plug-in in an environment variable.
static const char *path_of(const char *variable) {
    const char *path = getenv(variable);
    if (!path)
        fail_msg("%s is not set", variable);
    return path;
}

// Returns the plug-in's first row.
static const tilemark_variant *load(const char *path) {
    variant_list catalog;
    error err;
    if (catalog_load((string_list){&path, 1}, 0, &catalog, &err) != EXIT_PASSED)
        fail_msg("%s", err.message);
    assert_true(catalog.count > registry_variants().count);
    return &catalog.rows[registry_variants().count];
}

static void assert_refused(string_list paths, const char *part_of_message) {
    variant_list catalog;
    error err;
    assert_int_equal(catalog_load(paths, 0, &catalog, &err), EXIT_BAD_INPUT);
    if (!strstr(err.message, part_of_message) || !strstr(err.message, paths.items[0]))
        fail_msg("expected \"%s\" and the path, got \"%s\"", part_of_message, err.message);
}

static void the_example_is_checked_and_timed(void **state) {
    (void)state;
    const tilemark_variant *example =
        load(path_of(tested_device == DEVICE_HOST ? "HOST_PLUGIN" : "CUDA_PLUGIN"));
    run_settings settings = test_settings();
    settings.timing = TIMING_HOT;
    runner *device = open_runner(settings);
    for (int variation = 0; variation < (tested_device == DEVICE_HOST ? 32 : 12); variation++) {
        test_case test = gemm_case(37, 21, 45);
        tilemark_problem *p = &test.problem;
        p->alpha.real = variation & 1 ? 0 : 0.7, p->beta.real = variation & 2 ? 0 : 1.3;
        p->precision = variation % 3 ? TILEMARK_F64 : TILEMARK_F32, p->batch = 1 + variation % 5;
        if (tested_device == DEVICE_HOST)
            p->transa = variation >> 2 & 1, p->transb = variation >> 3 & 1, p->layout = variation >> 4,
            p->has_bias = variation % 7 < 3;
        pad_case(&test, 2);
        const outcome found = run_one(device, example, test);
        assert_outcome(&found, ROW_PASS, "");
        assert_true(found.time_us > 0);
    }
    runner_close(device);
}

static void a_plugin_of_version_1_still_loads_and_runs(void **state) {
    (void)state;
    const tilemark_variant *old = load(path_of("VERSION_1_PLUGIN"));
    assert_string_equal(old->name, "first");
    assert_true(old->tile_m == 2 && old->tile_n == 3 && old->tile_k == 5 && old->shared_bytes == 7);

    test_case test = gemm_case(9, 8, 7);
    test.problem.transa = TILEMARK_TRANS, test.problem.alpha.real = 0.7, test.problem.beta.real = -2,
    test.problem.batch = 3;
    pad_case(&test, 1);
    runner *host = open_runner(test_settings());
    const outcome found = run_one(host, old, test);
    assert_outcome(&found, ROW_PASS, "");
    assert_string_equal(found.choice.kernel, "inner products");
    assert_int_equal(found.choice.arithmetic.products_per_flop, 2);
    test.problem.precision = TILEMARK_F16;
    assert_runs_as(host, old, test, ROW_SKIPPED, "has no f16");
    test.problem.precision = TILEMARK_F32, test.problem.has_bias = 1;
    assert_runs_as(host, old, test, ROW_SKIPPED, "takes a bias");
    runner_close(host);
}

static const char *run_first_matrix(const tilemark_call *call, tilemark_choice *choice) {
    tilemark_problem one = *call->problem;
    one.batch = 1;
    return run_rightly(&(tilemark_call){.problem = &one}, choice);
}

static void a_plugin_that_never_looks_at_the_batch_is_told_so(void **state) {
    (void)state;
    const tilemark_variant rows[] = {host_row(TILEMARK_GEMM, run_first_matrix),
                                     host_row(TILEMARK_TRSM, run_first_matrix)};
    test_case tests[] = {gemm_case(9, 8, 7), gemm_case(9, 8, 7), trsm_case(9, 8)};
    tests[1].problem.beta.real = 1;
    runner *host = open_runner(test_settings());
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        const tilemark_variant *row = &rows[tests[i].problem.op];
        assert_runs_as(host, row, tests[i], ROW_PASS, "");
        tests[i].problem.batch = 4;
        pad_case(&tests[i], 0);
        assert_runs_as(host, row, tests[i], ROW_WRONG, "batch: wrote only the first of 4 matrices");
    }
    runner_close(host);
}

static void a_file_that_is_no_plugin_is_refused(void **state) {
    (void)state;
    assert_refused((string_list){(const char *[]){"no-such-plugin.so"}, 1}, "No such file");
    assert_refused((string_list){(const char *[]){"/dev/null"}, 1}, "cannot be loaded");
    Dl_info other_library;
    assert_true(dladdr(cJSON_Version(), &other_library));
    assert_refused((string_list){(const char *[]){other_library.dli_fname}, 1},
                   "has no tilemark_plugin_entry");
}

static void a_faulty_plugin_is_refused_with_its_fault(void **state) {
    (void)state;
    const char *path = path_of("VERSION_1_PLUGIN");
    const string_list alone = {&path, 1};
    assert_refused((string_list){(const char *[]){path, path}, 2}, "\"first\" repeats a name");

    void *library = dlopen(path, RTLD_NOW);
    tilemark_plugin *description = dlsym(library, "description");
    tilemark_variant *row = dlsym(library, "rows");
#define ASSERT_REFUSED_WITH(field, value, message)                                                           \
    do {                                                                                                     \
        __typeof__(field) kept = (field);                                                                    \
        (field) = (value);                                                                                   \
        assert_refused(alone, message);                                                                      \
        (field) = kept;                                                                                      \
    } while (0)
    ASSERT_REFUSED_WITH(description->version, TILEMARK_PLUGIN_VERSION + 1, "has interface version");
    ASSERT_REFUSED_WITH(description->version, 0, "has interface version");
    ASSERT_REFUSED_WITH(description->variant_bytes, 8, "rows of 8 bytes");
    ASSERT_REFUSED_WITH(description->variant_count, 0, "has no variants");
    ASSERT_REFUSED_WITH(row->name, NULL, "variant 1 has no name");
    ASSERT_REFUSED_WITH(row->name, "cuBLAS", "repeats a name");
    ASSERT_REFUSED_WITH(row->name, "second", "repeats a name");
    ASSERT_REFUSED_WITH(row->op, 9, "unknown `op`");
    ASSERT_REFUSED_WITH(row->device, 9, "unknown `device`");
    ASSERT_REFUSED_WITH(row->precisions, 0, "no `precisions`");
    ASSERT_REFUSED_WITH(row->flags, TILEMARK_PEER, "sets `flags`");
    ASSERT_REFUSED_WITH(row->run, NULL, "no `run`");

    // It cannot mean a precision that came after it.
    const unsigned own_precisions = row->precisions;
    row->precisions = ~0U;
    assert_int_equal(load(path)->precisions, (1U << TILEMARK_E4M3) - 1);
    row->precisions = own_precisions;

    // One name may serve both operations.
    row->name = "second", row->op = TILEMARK_TRSM;
    assert_int_equal(load(path)->op, TILEMARK_TRSM);
    row->name = "first", row->op = TILEMARK_GEMM;
}

int run_plugin_tests(void) {
    const struct CMUnitTest anywhere[] = {cmocka_unit_test(the_example_is_checked_and_timed)};
    const struct CMUnitTest on_host[] = {cmocka_unit_test(a_plugin_of_version_1_still_loads_and_runs),
                                         cmocka_unit_test(a_plugin_that_never_looks_at_the_batch_is_told_so),
                                         cmocka_unit_test(a_file_that_is_no_plugin_is_refused),
                                         cmocka_unit_test(a_faulty_plugin_is_refused_with_its_fault)};
    return cmocka_run_group_tests(anywhere, NULL, NULL) +
           (tested_device == DEVICE_HOST ? cmocka_run_group_tests(on_host, NULL, NULL) : 0);
}
