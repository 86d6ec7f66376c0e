// Which generations each device can pose as, and what kernels then see of it.
#include "device/posing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const tilemark_device T4 = {TILEMARK_CUDA, 75, 40, 64 << 10, 4 << 20},
                             A100 = {TILEMARK_CUDA, 80, 108, 163 << 10, 40 << 20},
                             A40 = {TILEMARK_CUDA, 86, 84, 99 << 10, 6 << 20},
                             H100 = {TILEMARK_CUDA, 90, 132, 227 << 10, 50 << 20},
                             B200 = {TILEMARK_CUDA, 100, 148, 227 << 10, 126 << 20},
                             EMULATOR = {TILEMARK_HOST, 80, 4, 163 << 10, 1 << 20};

static size_t shared_kib_as(tilemark_device real, int architecture) {
    tilemark_device posing = real;
    error err = {0};
    if (pose_as(&posing, architecture, &err))
        fail_msg("%s", err.message);
    assert_int_equal(posing.architecture, architecture);
    assert_int_equal(posing.multiprocessors, real.multiprocessors);
    return posing.shared_bytes >> 10;
}

static void assert_refused(tilemark_device real, int architecture, exit_code code, const char *cause) {
    tilemark_device posing = real;
    error err = {0};
    assert_int_equal(pose_as(&posing, architecture, &err), code);
    if (!strstr(err.message, cause))
        fail_msg("no \"%s\" in \"%s\"", cause, err.message);
    assert_true(posing.architecture == real.architecture && posing.shared_bytes == real.shared_bytes);
}

static void hopper_and_the_emulator_take_each_generations_limit(void **state) {
    (void)state;
    const int limits_kib[][2] = {{75, 64}, {80, 163}, {86, 99}, {89, 99}, {90, 227}, {100, 227}, {120, 99}};
    for (size_t i = 0; i < sizeof limits_kib / sizeof *limits_kib; i++) {
        assert_int_equal(shared_kib_as(H100, limits_kib[i][0]), limits_kib[i][1]);
        assert_int_equal(shared_kib_as(EMULATOR, limits_kib[i][0]), limits_kib[i][1]);
    }
}

static void a_newer_generation_needs_the_instructions_of_its_kernels(void **state) {
    (void)state;
    assert_int_equal(shared_kib_as(A100, 89), 99);
    assert_int_equal(shared_kib_as(B200, 120), 99);
    assert_refused(T4, 86, EXIT_UNMEASURED, "instructions of sm_80, and this GPU is sm_75");
    assert_refused(A100, 120, EXIT_UNMEASURED, "instructions of sm_90, and this GPU is sm_80");
}

static void a_newer_generation_needs_its_shared_memory_and_an_older_one_gets_what_there_is(void **state) {
    (void)state;
    assert_refused(A40, 87, EXIT_UNMEASURED, "163 KiB of shared memory for a block, and this GPU has 99");
    assert_int_equal(shared_kib_as(A40, 80), 99);
}

static void only_hopper_is_hopper(void **state) {
    (void)state;
    assert_refused(A100, 90, EXIT_UNMEASURED, "needs an sm_90 GPU");
    assert_refused(B200, 90, EXIT_UNMEASURED, "needs an sm_90 GPU");
}

static void an_unknown_generation_is_told_the_known_ones(void **state) {
    (void)state;
    assert_refused(H100, 77, EXIT_BAD_INPUT, "those are 75, 80, 86,");
    assert_refused(EMULATOR, 999, EXIT_BAD_INPUT, ", 120");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hopper_and_the_emulator_take_each_generations_limit),
        cmocka_unit_test(a_newer_generation_needs_the_instructions_of_its_kernels),
        cmocka_unit_test(a_newer_generation_needs_its_shared_memory_and_an_older_one_gets_what_there_is),
        cmocka_unit_test(only_hopper_is_hopper),
        cmocka_unit_test(an_unknown_generation_is_told_the_known_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
